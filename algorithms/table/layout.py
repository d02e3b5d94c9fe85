"""Finding the table among what surrounds it: titles, empty rows and columns, totals."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.errors import InputError
from algorithms.table.cells import PADDING, Cells, as_text, flags, is_among, is_text, trim
from algorithms.table.wording import counted, listed, quoted

# How many rows are looked at to find the separator and the header.
HEAD_ROWS = 100
FIGURE = re.compile(r"[-+(]?[$€£]? ?\d[\d.,'\s]*(e[-+]?\d+)?[%€)]?", re.IGNORECASE)
TOTALS = ("total", "totals", "total:", "grand total", "total général", "sum", "summe", "gesamt")


def is_blank(row: Sequence[str]) -> bool:
    return not "".join(row).strip(PADDING)


def clean_name(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.strip(PADDING).split()))


def name_key(name: str) -> str:
    return clean_name(name).casefold()


def find_header(rows: Sequence[Sequence[str]], wanted: Sequence[str]) -> int:
    """Which of the first rows, none of them blank, holds the column names."""
    if wanted:
        keys = set(map(name_key, wanted))
        for index, row in enumerate(rows):
            if keys <= set(map(name_key, row)):
                return index
    filled = [[at for at, cell in enumerate(row) if cell.strip(PADDING)] for row in rows]
    usual = Counter(map(len, reversed(rows))).most_common(1)[0][0]
    used = {
        at for row, cells in zip(rows, filled, strict=True) if len(row) == usual for at in cells
    }
    for index, row in enumerate(rows):
        if len(row) <= max(used) or 2 * len(filled[index]) <= len(used):
            continue
        # A header with few names, or too few, must not be passed over as a title.
        if index and filled[index - 1] != [0] and _resembles_data(row, rows[index + 1 :]):
            return index - 1
        return index
    return 0


def _resembles_data(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    return any(FIGURE.fullmatch(cell.strip()) for cell in row) or any(
        cell and cell == other for later in below for cell, other in zip(row, later, strict=False)
    )


def skipped_above(count: int, noun: str) -> tuple[str, ...]:
    return (f"Skipped {counted(count, noun)} above the column names.",) if count > 0 else ()


def tidy(cells: Cells, wanted: Sequence[str]) -> Cells:
    """The table alone, with a distinct name for each column."""
    return _without_totals(_with_distinct_names(_without_empty_columns(cells), wanted))


def without_empty_rows(cells: Cells, already_skipped: int = 0) -> Cells:
    rows = len(cells.columns[0])
    # In a single column, an empty row is a missing cell.
    empty = np.full(rows, len(cells.columns) > 1)
    for column in cells.columns:
        if empty.any():
            empty &= _empty_cells(column)
    if skipped := already_skipped + int(empty.sum()):
        cells = _noting(cells, f"Skipped {counted(skipped, 'empty row')}.")
    if not empty.any():
        return cells
    kept, locate = np.flatnonzero(~empty), cells.locate
    columns = [column.take(kept) for column in cells.columns]
    return replace(cells, columns=columns, locate=lambda row: locate(int(kept[row])))


def _empty_cells(column: pa.ChunkedArray) -> np.ndarray:
    empty = flags(column.is_null())
    return empty | flags(pc.equal(trim(column), "")) if is_text(column) else empty


def _without_empty_columns(cells: Cells) -> Cells:
    kept = [
        at
        for at, name in enumerate(cells.names)
        if clean_name(name) or not _empty_cells(cells.columns[at]).all()
    ]
    if not kept or not len(cells.columns[0]):
        raise InputError("The file has no rows of data, only column names.")
    if skipped := len(cells.names) - len(kept):
        cells = _noting(cells, f"Skipped {counted(skipped, 'empty column')}.")
    return replace(
        cells, names=[cells.names[at] for at in kept], columns=[cells.columns[at] for at in kept]
    )


def _with_distinct_names(cells: Cells, wanted: Sequence[str]) -> Cells:
    written = list(map(clean_name, cells.names))
    # SQL does not tell names apart by their case.
    reserved = {name.casefold() for name in written}
    uses: Counter[str] = Counter()
    names: list[str] = []
    repeated: dict[str, str] = {}
    given: list[str] = []
    unclaimed = set(wanted)
    for position, name in enumerate(written, start=1):
        stem = name or f"column {position}"
        key, distinct = stem.casefold(), stem
        uses[key] += 1
        if name in unclaimed:
            unclaimed.remove(name)
        elif uses[key] > 1 or (not name and key in reserved):
            uses[key] = max(uses[key], 2)
            while (distinct := f"{stem} ({uses[key]})").casefold() in reserved:
                uses[key] += 1
        reserved.add(distinct.casefold())
        names.append(distinct)
        if not name:
            given.append(distinct)
        elif distinct != name:
            repeated[distinct] = name
    if repeated:
        old, new = listed(list(dict.fromkeys(repeated.values()))), listed(list(repeated))
        cells = _noting(cells, f"Columns that repeat a name ({old}) were renamed {new}.")
    if given:
        cells = _noting(cells, f"Columns with no name were named {listed(given)}.")
    return replace(cells, names=names)


def _without_totals(cells: Cells) -> Cells:
    """Drops a last row of figures whose only word, used nowhere above, says that it is a total."""
    words, figures = [], 0
    for column in cells.columns:
        if pa.types.is_timestamp(column.type) and column[-1].is_valid:
            return cells
        last = str(column[-1].as_py() or "").strip(PADDING)
        if FIGURE.fullmatch(last):
            figures += 1
        elif last:
            words.append((last, column))
    if not figures or len(words) != 1 or len(cells.columns[0]) < 3:
        return cells
    word, column = words[0]
    if word.lower() not in TOTALS or flags(is_among(trim(as_text(column)), (word,))).sum() > 1:
        return cells
    cells = _noting(cells, f"Skipped the last row, {quoted(word)}, as a row of totals.")
    return replace(cells, columns=[column[:-1] for column in cells.columns])


def _noting(cells: Cells, notice: str) -> Cells:
    return replace(cells, notices=(*cells.notices, notice))
