"""CSV that a spreadsheet opens without running anything in it."""

import csv

import pandas as pd

_FORMULA = r"(?s)\s*[=+\-@].|[\t\r]"
# A signed number, however its digits are grouped, is only a number.
_NUMBER = "\\s*[+-][0-9.,][0-9.,' \xa0\u202f]*(?:[eE][+-]?[0-9]+)?\\s*[%€£$]?"


def safe_csv(frame: pd.DataFrame) -> str:
    """The frame without its index. Text that would be a formula gets a leading apostrophe."""
    columns = [
        _as_text(cells) if cells.dtype.kind == "O" else cells
        for _, cells in pd.DataFrame(frame, copy=False).items()
    ]
    header = _as_text(pd.Series(list(map(str, frame.columns))))
    safe = pd.DataFrame({place: cells.array for place, cells in enumerate(columns)}, copy=False)
    text = safe.to_csv(index=False, header=header.tolist(), lineterminator="\n")
    if "\r" not in text:
        return text
    # The csv module quotes a carriage return only where it is part of the line ending.
    return safe.to_csv(
        index=False, header=header.tolist(), lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC
    )


def _as_text(cells: pd.Series) -> pd.Series:
    text = cells.astype("str")
    is_formula = text.str.match(_FORMULA) & ~text.str.fullmatch(_NUMBER)
    return text.mask(is_formula, "'" + text) if is_formula.any() else text
