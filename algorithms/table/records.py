"""Delimited text a record at a time: slow, but it knows the line that it is on."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

import pyarrow as pa

from algorithms.errors import InputError
from algorithms.table.layout import HEAD_ROWS, is_blank, name_key
from algorithms.table.limits import check_shape

SEPARATORS = ("\t", ";", ",", "|")
# The first line by which a file tells Excel its separator.
DECLARATION = re.compile(rb'"?sep=([ -~\t])"?[,;\t]*[\r\n]', re.IGNORECASE)
HEAD_BYTES = 200_000
SAMPLE_BYTES = 20_000


class Record(NamedTuple):
    line: int
    cells: list[str]
    # The offset of the byte after it.
    end: int


def records(data: memoryview, separator: str, first_line: int = 1) -> Iterator[Record]:
    taken: list[str] = []
    text = io.TextIOWrapper(pa.BufferReader(data), encoding="utf-8", newline="")
    end = sum(len(line.encode()) for line in islice(text, first_line - 1))

    def lines() -> Iterator[str]:
        for line in text:
            taken.append(line)
            yield line

    parse = partial(csv.reader, delimiter=separator, skipinitialspace=is_spaced(data, separator))
    number = first_line
    try:
        for cells in parse(lines()):
            if len(taken) > 1 or taken[0].count('"') % 2:
                list(parse(taken, strict=True))
            end += len("".join(taken).encode())
            yield Record(number, cells, end)
            number += len(taken)
            taken.clear()
    except csv.Error:
        if '"' in taken[0]:
            raise InputError(f"Line {number:,} opens a quote that is not closed.") from None
        raise InputError(f"Line {number:,} has a cell that is too long to read.") from None


def is_spaced(data: memoryview, separator: str) -> bool:
    """Whether spaces stand between a separator and a quoted cell, which Arrow does not allow."""
    return separator == " " or f'{separator} "'.encode() in bytes(data[:HEAD_BYTES])


def head(data: memoryview, separator: str, first_line: int = 1) -> Iterator[Record]:
    """The first records that are not blank."""
    filled = (each for each in records(data, separator, first_line) if not is_blank(each.cells))
    for count, record in enumerate(filled, start=1):
        check_shape(columns=len(record.cells))
        yield record
        if count == HEAD_ROWS or (count > 4 and record.end > HEAD_BYTES):
            return


def find_separator(data: memoryview, first_line: int, wanted: Sequence[str]) -> str:
    """The separator that cuts the most lines into the same number of cells."""
    if declared := DECLARATION.match(data):
        return declared[1].decode()
    start = bytes(data[:HEAD_BYTES])
    present = [mark for mark in SEPARATORS if mark.encode() in start]
    if len(wanted) == 1 and _starts_with_name(start, wanted[0]):
        # One column, in which a comma is a decimal mark or punctuation.
        return next((mark for mark in SEPARATORS if mark not in present), ",")
    if len(present) < 2:
        return present[0] if present else ","
    scores = {mark: _regularity(data, mark, first_line) for mark in present}
    best = [mark for mark in present if scores[mark] == max(scores.values())]
    if len(best) == 1:
        return best[0]
    import clevercsv

    sample = start[:SAMPLE_BYTES].decode(errors="ignore")
    try:
        dialect = clevercsv.Detector().detect(sample, delimiters=best)
    except clevercsv.Error:
        dialect = None
    return dialect.delimiter if dialect and dialect.delimiter in best else best[0]


def _starts_with_name(start: bytes, name: str) -> bool:
    return name_key(start.splitlines()[0].decode(errors="ignore").strip('"')) == name_key(name)


def _regularity(data: memoryview, separator: str, first_line: int) -> float:
    widths: Counter[int] = Counter()
    # The wrong separator can make a quote look unclosed.
    with suppress(InputError):
        widths.update(len(record.cells) for record in head(data, separator, first_line))
    alike = max((count for width, count in widths.items() if width > 1), default=0)
    return alike / (widths.total() + 1)
