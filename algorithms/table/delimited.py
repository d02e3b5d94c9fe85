"""CSV, TSV and pasted cells. Arrow reads the body; text that it may misread is checked first."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from algorithms.errors import InputError
from algorithms.table.cells import Cells
from algorithms.table.encoding import WESTERN, to_utf8
from algorithms.table.layout import find_header, is_blank, skipped_above, without_empty_rows
from algorithms.table.limits import check_shape
from algorithms.table.options import ReadOptions
from algorithms.table.records import (
    DECLARATION,
    HEAD_BYTES,
    Record,
    find_separator,
    head,
    is_spaced,
    records,
)
from algorithms.table.wording import counted

BLOCK_BYTES = 1 << 22
# Wide tables get larger blocks, or each column would come in thousands of crumbs.
BLOCK_BYTES_PER_COLUMN = 1 << 13
CONTENT = re.compile(rb"[^\s,;|]")


def read_delimited(data: memoryview, options: ReadOptions, wanted: Sequence[str]) -> Cells:
    data, encoding = to_utf8(data, options.encoding)
    lines, has_quotes = _survey(data)
    check_shape(rows=lines - 1)
    if not CONTENT.search(data):
        raise InputError("The file is empty.")
    if (options.header_line or 0) > lines:
        raise InputError(f"The header line is past the end: the file has {counted(lines, 'line')}.")
    first_line = options.header_line or (2 if DECLARATION.match(data) else 1)
    separator = options.separator or find_separator(data, first_line, wanted)
    header = _header(data, separator, first_line, options, wanted)
    body = _Body(data, separator, header)
    columns = body.read(lines - body.lines_above, has_quotes)

    notices = skipped_above(header.line - 1, "line")
    if encoding == WESTERN and not options.encoding:
        notices += ("The file was read as Windows-1252. If letters look wrong, set the encoding.",)
    understood = replace(options, encoding=encoding, separator=separator, header_line=header.line)
    cells = Cells(header.cells, columns, body.locate, understood, notices)
    return without_empty_rows(cells, body.blank_lines)


def _header(
    data: memoryview, separator: str, first_line: int, options: ReadOptions, wanted: Sequence[str]
) -> Record:
    first = list(head(data, separator, first_line))
    if not first:
        raise InputError("The file is empty.")
    if options.header_line == 0:
        return Record(0, [""] * len(first[0].cells), 0)
    return first[0 if options.header_line else find_header([each.cells for each in first], wanted)]


def _survey(data: memoryview) -> tuple[int, bool]:
    """The number of lines, and whether there is a quote, in pieces that fit the cache."""
    start = bytes(data[:HEAD_BYTES])
    line_end = b"\r" if b"\r" in start and b"\n" not in start else b"\n"
    lines, has_quotes = int(data[-1:] != line_end), False
    for at in range(0, len(data), HEAD_BYTES):
        piece = np.frombuffer(data[at : at + HEAD_BYTES], np.uint8)
        lines += int(np.count_nonzero(piece == ord(line_end)))
        has_quotes = has_quotes or bool((piece == ord('"')).any())
    return lines, has_quotes


class _Body:
    """The rows under the header."""

    def __init__(self, data: memoryview, separator: str, header: Record) -> None:
        self.data, self.separator, self.start = data, separator, header.end
        self.width = len(header.cells)
        self.lines_above = len(bytes(data[: header.end]).splitlines())
        self.blank_lines = 0

    def read(self, lines: int, has_quotes: bool) -> list[pa.ChunkedArray]:
        if lines and self.width > 1 and not is_spaced(self.data, self.separator):
            try:
                table = self._parse(pa.py_buffer(self.data)[self.start :], multiline=False)
            except pa.ArrowInvalid:
                return self._read_carefully()
            # Arrow lets an unclosed quote swallow the lines that follow it.
            if not has_quotes or self._one_row_a_line(table.num_rows, lines):
                self.blank_lines = max(lines - table.num_rows, 0)
                return list(table.columns)
        return self._read_carefully()

    def locate(self, row: int) -> str:
        rows = (each for each in self._records() if self._is_row(each.cells))
        return f"Line {next(islice(rows, row, None)).line:,}"

    def _is_row(self, cells: list[str]) -> bool:
        return self.width in (1, len(cells)) or not is_blank(cells)

    def _one_row_a_line(self, rows: int, lines: int) -> bool:
        last_lines = bytes(self.data[-HEAD_BYTES:]).splitlines()
        trailing = next((at for at, line in enumerate(reversed(last_lines)) if line), 0)
        return rows == lines - trailing and last_lines[-1 - trailing].count(b'"') % 2 == 0

    def _records(self) -> Iterator[Record]:
        return records(self.data, self.separator, self.lines_above + 1)

    def _read_carefully(self) -> list[pa.ChunkedArray]:
        """Names the first faulty line, or else hands Arrow the same rows in plain form."""
        plain = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline="")
        writer = csv.writer(plain, delimiter=self.separator, quoting=csv.QUOTE_ALL)
        rows = trailing = 0
        for line, cells, _ in self._records():
            if not self._is_row(cells):
                self.blank_lines += 1
                continue
            if len(cells or [""]) != self.width:
                raise InputError(
                    f"Line {line:,} has {counted(len(cells), 'cell')} where the header has "
                    f"{self.width:,}: correct it, or set the separator or the header line."
                )
            writer.writerow(cells or [""])
            rows += 1
            trailing = 0 if cells else trailing + 1
        if not rows:
            return [pa.chunked_array([], pa.string())] * self.width
        plain.flush()
        try:
            table = self._parse(pa.py_buffer(plain.buffer.getvalue()), multiline=True)
        except pa.ArrowInvalid:
            raise InputError("The file has a line that is too long to read.") from None
        return list(table.slice(0, rows - trailing).columns)

    def _parse(self, text: pa.Buffer, multiline: bool) -> pa.Table:
        names = [str(at) for at in range(self.width)]
        block = max(BLOCK_BYTES, self.width * BLOCK_BYTES_PER_COLUMN)
        return pyarrow.csv.read_csv(
            pa.BufferReader(text),
            pyarrow.csv.ReadOptions(
                column_names=names, block_size=block, use_threads=text.size > block
            ),
            pyarrow.csv.ParseOptions(delimiter=self.separator, newlines_in_values=multiline),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
