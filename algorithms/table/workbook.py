"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import pyarrow as pa
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from algorithms.errors import InputError
from algorithms.table.cells import NOT_AVAILABLE, Cells
from algorithms.table.layout import (
    HEAD_ROWS,
    find_header,
    is_blank,
    skipped_above,
    without_empty_rows,
)
from algorithms.table.limits import check_shape, check_size
from algorithms.table.numbers import EITHER
from algorithms.table.options import ReadOptions
from algorithms.table.wording import listed, quoted

# A cell takes 32 bytes even when it is empty.
BYTES_PER_CELL = 32
NOT_TEXT = (int, float, type(None))


def read_workbook(data: bytes, options: ReadOptions, wanted: Sequence[str]) -> Cells:
    with _damage_reported():
        if zipfile.is_zipfile(io.BytesIO(data)):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                check_size(sum(member.file_size for member in archive.infolist()))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = _sheet_names(book)
        sheet, rows = _chosen_sheet(book, sheets, options.sheet)
    line = options.header_line
    if line is None:
        line = _header_line(rows, wanted)
    if line > len(rows):
        raise InputError(f"The header line is past the end of the sheet {quoted(sheet)}.")
    names = list(map(_spell, rows[line - 1])) if line else [""] * len(rows[0])
    body = rows[line:]
    columns = [_column([row[at] for row in body], options) for at in range(len(names))]

    notices = skipped_above(line - 1, "row")
    if len(sheets) > 1 and options.sheet is None:
        notices = (f"Read the sheet {quoted(sheet)}, one of {len(sheets)}.", *notices)
    understood = replace(options, sheet=sheet, header_line=line)
    return without_empty_rows(
        Cells(names, columns, lambda row: f"Row {line + row + 1:,}", understood, notices, sheets)
    )


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # Calamine's panics on damaged files are not Exceptions.
        if "limit exceeded" in str(error):
            raise InputError("The sheet's cells are spread over an area past the limit.") from None
        raise InputError(
            "The file is not a workbook that can be read: it is damaged, has a password, "
            "or is another kind of archive."
        ) from None


def _sheet_names(book: CalamineWorkbook) -> tuple[str, ...]:
    """Visible sheets first."""
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda each: each.visible != SheetVisibleEnum.Visible)
    return tuple(each.name for each in sheets)


def _chosen_sheet(
    book: CalamineWorkbook, sheets: tuple[str, ...], choice: str | None
) -> tuple[str, list[list[Any]]]:
    """The sheet asked for, or the first that is more than a cover note."""
    if choice is not None and choice not in sheets:
        raise InputError(f"There is no sheet {quoted(str(choice))}, only {listed(sheets)}.")
    filled = []
    for name in sheets if choice is None else [choice]:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.height:
            filled.append(sheet)
        if sheet.height > 1 and sheet.width > 1:
            filled = [sheet]
            break
    if not filled:
        raise InputError(
            f"The sheet {quoted(choice)} is empty." if choice else "The file is empty."
        )
    height, width = filled[0].total_height + 1, filled[0].total_width + 1
    check_shape(height - 1, width)
    check_size(height * width * BYTES_PER_CELL)
    rows = filled[0].to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    return filled[0].name, rows


def _header_line(rows: list[list[Any]], wanted: Sequence[str]) -> int:
    head: dict[int, list[str]] = {}
    for line, row in enumerate(rows, start=1):
        if not is_blank(spelt := list(map(_spell, row))):
            head[line] = spelt
        if len(head) == HEAD_ROWS:
            break
    if not head:
        raise InputError("The file is empty.")
    return list(head)[find_header(list(head.values()), wanted)]


def _column(cells: list[Any], options: ReadOptions) -> pa.ChunkedArray:
    """Cells stored as numbers stay numbers, so that no decimal mark can be misread."""
    numbers = [float(cell) if type(cell) in (int, float) else None for cell in cells]
    others = {_spell(cell).strip().lower() for cell in cells if type(cell) not in NOT_TEXT}
    missing = {*NOT_AVAILABLE, *map(str.lower, options.missing)}
    if others <= missing and numbers.count(None) < len(numbers):
        stored = pa.array(numbers, pa.float64())
        # Arrow would spell a long code such as 12345678901 with an exponent.
        with suppress(pa.ArrowInvalid):
            stored = stored.cast(pa.int64())
        return pa.chunked_array([stored])
    spelt = [_spell(cell, options.decimal or ".") or None for cell in cells]
    return pa.chunked_array([spelt], pa.large_string())


def _spell(cell: Any, decimal: str = ".") -> str:
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # Among text cells, a stored 1.234 must not pass for a thousand.
        return (f"{text}0" if re.match(EITHER, text) else text).replace(".", decimal)
    return "" if cell is None else str(cell)
