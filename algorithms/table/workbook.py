"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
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
from algorithms.table.options import ReadOptions
from algorithms.table.wording import listed, quoted

COLUMN_LETTERS = re.compile(rb' r=["\']([A-Z]{1,7})\d')
ROW_NUMBER = re.compile(rb' r=["\'][A-Z]*(\d{1,12})')
# A cell takes 32 bytes even when it is empty.
BYTES_PER_CELL = 32


def read_workbook(data: bytes, options: ReadOptions, wanted: Sequence[str]) -> Cells:
    with _damage_reported():
        if zipfile.is_zipfile(io.BytesIO(data)):
            _check_unpacked_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = _sheet_names(book)
        sheet, rows = _chosen_sheet(book, sheets, options.sheet)
    check_shape(len(rows) - 1, len(rows[0]))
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
    except BaseException:  # Calamine's panics on damaged files are not Exceptions.
        raise InputError(
            "The file is not a workbook that can be read: it is damaged, has a password, "
            "or is another kind of archive."
        ) from None


def _check_unpacked_size(data: bytes) -> None:
    """Calamine lays out the whole rectangle of a sheet, so one far cell could exhaust memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(sum(member.file_size for member in archive.infolist()))
        for member in archive.namelist():
            text = archive.read(member)
            if b"sheetData" not in text:
                continue
            width = max(map(_column_number, set(COLUMN_LETTERS.findall(text))), default=0)
            height = max(map(int, set(ROW_NUMBER.findall(text))), default=0)
            check_shape(height - 1, width)
            check_size(height * width * BYTES_PER_CELL)


def _column_number(letters: bytes) -> int:
    return sum((code - ord("A") + 1) * 26**place for place, code in enumerate(reversed(letters)))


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
        sheet = book.get_sheet_by_name(name)
        if sheet.height:
            filled.append(sheet)
        if sheet.height > 1 and sheet.width > 1:
            filled = [sheet]
            break
    if not filled:
        raise InputError(
            f"The sheet {quoted(choice)} is empty." if choice else "The file is empty."
        )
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
    numbers = [cell if type(cell) in (int, float) else None for cell in cells]
    others = {_spell(cell).strip().lower() for cell in cells if type(cell) not in (int, float)}
    missing = {*NOT_AVAILABLE, *map(str.lower, options.missing)}
    if others <= missing and numbers.count(None) < len(numbers):
        return pa.chunked_array([pa.array(numbers, pa.float64(), safe=False)])
    spelt = [_spell(cell, options.decimal or ".") or None for cell in cells]
    return pa.chunked_array([spelt], pa.large_string())


def _spell(cell: Any, decimal: str = ".") -> str:
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    return "" if cell is None else str(cell)
