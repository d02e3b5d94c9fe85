"""From a file to a table."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from algorithms.columns import Column, Kind
from algorithms.errors import InputError
from algorithms.table.cells import (
    PADDING,
    AmbiguousCell,
    BadCell,
    Cells,
    StrayCell,
    as_text,
    blanked,
)
from algorithms.table.delimited import read_delimited
from algorithms.table.kinds import ColumnReader, Reading
from algorithms.table.layout import FIGURE, name_key, tidy
from algorithms.table.options import Decimal, ReadOptions
from algorithms.table.source import Source, read_bytes
from algorithms.table.wording import listed, quoted

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
PARQUET_SIGNATURE = b"PAR1\x15"
ROWS_WORTH_THREADS = 10_000
MOST_NOTICES = 20
WORK_IT_OUT = ReadOptions()

Habit = TypeVar("Habit")


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    frame: pd.DataFrame = field(repr=False)
    columns: tuple[Column, ...] = field(repr=False)
    understood: ReadOptions
    sheets: tuple[str, ...]
    notices: tuple[str, ...]
    _cells: Mapping[str, pa.ChunkedArray] = field(repr=False)

    def as_written(self, names: Iterable[str] | None = None) -> pd.DataFrame:
        """The cells as text, spelt as in the file, and null where `frame` is missing."""
        written = {}
        for name in self._cells if names is None else names:
            missing = pa.array(self.frame[name].isna().to_numpy())
            written[name] = pd.array(blanked(as_text(self._cells[name]), missing), dtype="str")
        return pd.DataFrame(written, index=self.frame.index, copy=False)

    def verbatim(self) -> pd.DataFrame:
        """Every cell as the file's text, even a word that means missing."""
        written = {name: pd.array(as_text(each), dtype="str") for name, each in self._cells.items()}
        return pd.DataFrame(written, index=self.frame.index, copy=False)


class StrayWordError(InputError):
    """A word among numbers or dates, with what is needed to read the file in spite of it."""

    word: str
    # The column to read as categories instead, or None if a tree has fixed its kind.
    column: str | None


class _SharedNotes(dict[str, dict[str, Any]]):
    """pandas deep-copies a frame's attrs for each column taken, which is quadratic when wide."""

    def __deepcopy__(self, memo: object) -> "_SharedNotes":
        return self


def load_table(
    source: Source,
    options: ReadOptions = WORK_IT_OUT,
    *,
    name: str | None = None,
    like: Sequence[Column] = (),
) -> Table:
    """Read a file, given as a path or as its bytes.

    With `like`, a tree's columns, the file is one to predict, and is read as the tree's was.
    """
    wanted = [column.name for column in like]
    cells = tidy(_read_cells(read_bytes(source), options, wanted), wanted)
    if like:
        cells = replace(cells, names=_names_like(cells.names, like))
    elif len(cells.names) == 1:
        raise InputError(
            f"The table has only one column, {quoted(cells.names[0])}, and a tree needs a label "
            "and another column." + (" If it has more, set the separator." * _is_text(cells))
        )
    elif unknown := sorted(map(str, options.kinds.keys() - set(cells.names))):
        raise InputError(f"A kind is set for {listed(unknown)}, but there is no such column.")

    readings = _read_columns(cells, like)
    decimal = options.decimal or _shared(each.column.decimal for each in readings)
    day_first = _shared([options.day_first, *(each.column.day_first for each in readings)])
    columns = tuple(_with_habits(each.column, decimal, day_first) for each in readings)
    frame = _frame(readings)
    frame.attrs["splitscope"] = _notes(columns)
    return Table(
        name or ("table" if isinstance(source, bytes) else Path(source).name),
        frame,
        columns,
        replace(cells.understood, decimal=decimal, day_first=day_first),
        cells.sheets,
        _notices(cells, readings),
        dict(zip(cells.names, cells.columns, strict=True)),
    )


def read_table(
    source: Source,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: Decimal | None = None,
    header_line: int | None = None,
    day_first: bool | None = None,
    kinds: Mapping[str, Kind] | None = None,
    missing: Sequence[str] = (),
    merge_spellings: bool = True,
) -> pd.DataFrame:
    """A CSV, TSV, gzip, Excel or Parquet file as a DataFrame of numbers, dates and categories.

    What is left as None is worked out from the file. Where the file could be read in two ways,
    or not at all, an `InputError` names the cause.
    """
    options = ReadOptions(
        sheet=sheet,
        encoding=encoding,
        separator=separator,
        decimal=decimal,
        header_line=header_line,
        day_first=day_first,
        kinds=kinds or {},
        missing=missing,
        merge_spellings=merge_spellings,
    )
    return load_table(source, options).frame


def _read_cells(data: memoryview, options: ReadOptions, wanted: Sequence[str]) -> Cells:
    start = bytes(data[:8])
    if start.startswith(WORKBOOK_SIGNATURES):
        from algorithms.table.workbook import read_workbook

        return read_workbook(bytes(data), options, wanted)
    if start.startswith(PARQUET_SIGNATURE):
        from algorithms.table.parquet import read_parquet

        return read_parquet(data, options)
    return read_delimited(data, options, wanted)


def _is_text(cells: Cells) -> bool:
    return cells.understood.separator is not None


def _names_like(names: list[str], like: Sequence[Column]) -> list[str]:
    """The file's names, with the tree's own in place of those that match them."""
    exact = {column.name for column in like} & set(names)
    free = {name_key(name): at for at, name in enumerate(names) if name not in exact}
    names, absent = list(names), []
    for column in like:
        if column.name in exact:
            continue
        if (at := free.pop(name_key(column.name), None)) is None:
            absent.append(column.name)
        else:
            names[at] = column.name
    if absent:
        noun = "column" if len(absent) == 1 else "columns"
        raise InputError(f"The file lacks the {noun} {listed(absent)}, which the tree needs.")
    return names


def _read_columns(cells: Cells, like: Sequence[Column]) -> list[Reading]:
    options = cells.understood
    known = {column.name: column for column in like}
    readers = [
        _reader(name, column, options, known.get(name))
        for name, column in zip(cells.names, cells.columns, strict=True)
    ]
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        each: Callable[..., Iterable[Reading | BadCell]] = map
        if len(cells.columns[0]) >= ROWS_WORTH_THREADS:
            each = pool.map
        attempts = list(each(_attempt, readers))

    clear = [attempt.column for attempt in attempts if isinstance(attempt, Reading)]
    decimal = _shared(column.decimal for column in clear)
    day_first = _shared(column.day_first for column in clear)
    readings = []
    for reader, attempt in zip(readers, attempts, strict=True):
        if isinstance(attempt, AmbiguousCell):
            usual = decimal or _usual_decimal(reader, attempt.row)
            attempt = _attempt(replace(reader, usual_decimal=usual, usual_day_first=day_first))
        if isinstance(attempt, BadCell):
            if not like or reader.like:
                raise _located(attempt, reader, cells) from None
            attempt = replace(reader, kind="category").read()
        column = replace(attempt.column, missing=tuple(reader.options.missing))
        readings.append(replace(attempt, column=column))
    return readings


def _reader(
    name: str, cells: pa.ChunkedArray, options: ReadOptions, like: Column | None
) -> ColumnReader:
    if like:
        options = replace(options, missing=(*like.missing, *options.missing))
        return ColumnReader(name, cells, options, like.kind, like, like.decimal, like.day_first)
    return ColumnReader(name, cells, options, options.kinds.get(name))


def _attempt(reader: ColumnReader) -> Reading | BadCell:
    try:
        return reader.read()
    except BadCell as fault:
        return fault


def _usual_decimal(reader: ColumnReader, row: int) -> Decimal | None:
    """Between commas, 1.234 is a little over one."""
    return "." if reader.options.separator == "," and "." in _cell(reader, row) else None


def _cell(reader: ColumnReader, row: int) -> str:
    return str(as_text(reader.cells[row : row + 1])[0].as_py())


def _located(fault: BadCell, reader: ColumnReader, cells: Cells) -> InputError:
    cell = _cell(reader, fault.row)
    place = f"{cells.locate(fault.row)}, column {quoted(reader.name)}"
    message = f"{place}, holds {quoted(cell)}, {fault}."
    if not isinstance(fault, StrayCell):
        return InputError(message)
    stray = StrayWordError(message)
    stray.word, stray.column = cell.strip(PADDING), None if reader.like else reader.name
    return stray


def _shared(habits: Iterable[Habit | None]) -> Habit | None:
    """The one way in which the columns that show any write their numbers, or their dates."""
    shown = set(habits) - {None}
    return shown.pop() if len(shown) == 1 else None


def _with_habits(column: Column, decimal: Decimal | None, day_first: bool | None) -> Column:
    if column.kind == "number" and column.decimal is None:
        return replace(column, decimal=decimal)
    if column.kind == "date" and column.day_first is None:
        return replace(column, day_first=day_first)
    return column


def _frame(readings: Sequence[Reading]) -> pd.DataFrame:
    values = {each.column.name: each.values for each in readings}
    # Copying packs many short columns together, and frees Arrow's read-only arrays for editing.
    shared = any(
        isinstance(each, np.ndarray) and not each.flags.writeable for each in values.values()
    )
    return pd.DataFrame(values, copy=shared or len(readings[0].values) < ROWS_WORTH_THREADS)


def _notes(columns: Sequence[Column]) -> _SharedNotes:
    return _SharedNotes(
        (
            column.name,
            {
                "spellings": dict(column.spellings),
                "decimal": column.decimal,
                "day_first": column.day_first,
                "missing": column.missing,
            },
        )
        for column in columns
        if column.spellings
        or column.missing
        or column.decimal == ","
        or column.day_first is not None
    )


def _notices(cells: Cells, readings: Sequence[Reading]) -> tuple[str, ...]:
    notices = list(cells.notices)
    numeric = [each.column.name for each in readings if each.column.kind == "number"]
    if numeric and all(FIGURE.fullmatch(name.split(" (")[0]) for name in numeric):
        notices.append(
            f"Names such as {quoted(numeric[0])} look like data. "
            "If the file has no column names, set the header line to 0."
        )
    notices += [notice for each in readings for notice in each.notices]
    if (others := len(notices) - MOST_NOTICES) > 1:
        notices[MOST_NOTICES:] = [f"There are {others:,} more notices about other columns."]
    return tuple(notices)
