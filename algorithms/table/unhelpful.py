"""Columns that would only mislead a tree."""

import re

import numpy as np
import pandas as pd

from algorithms.columns import Column
from algorithms.table.load import Table

# In fewer rows, every cell can differ by chance.
FEWEST_ROWS = 5
MANY_CATEGORIES = 50
WORDS_IN_FREE_TEXT = 4
SAMPLE = 1_000
IDENTIFIER_NAME = re.compile(r"(?i:(^|[\W_])id)$|[a-z]I[dD]$")
ALL_DIFFERENT = "an identifier: different on every row"


def unhelpful_columns(table: Table, label: str) -> dict[str, str]:
    """The columns to leave out by default, each with the reason."""
    useless, misleading = {}, {}
    for position, column in enumerate(table.columns):
        if column.name == label:
            continue
        cells = table.frame[column.name]
        if reason := _tells_nothing(column, cells):
            useless[column.name] = reason
        elif reason := _tells_rows_apart(column, cells, is_first=position == 0):
            misleading[column.name] = reason
    features = [column.name for column in table.columns if column.name != label]
    reasons = useless | misleading
    if features and len(reasons) == len(features):
        del reasons[next(reversed(misleading or useless))]
    return {name: reasons[name] for name in features if name in reasons}


def _tells_nothing(column: Column, cells: pd.Series) -> str | None:
    missing = cells.isna().to_numpy()
    if missing.all():
        return "empty"
    # One value and gaps is a tick box: whether the cell is filled can tell something.
    if missing.any():
        return None
    values = (cells if column.is_ordered else cells.cat.codes).to_numpy()
    return "constant: the same value on every row" if (values == values[0]).all() else None


def _tells_rows_apart(column: Column, cells: pd.Series, is_first: bool) -> str | None:
    filled, distinct = int(cells.count()), len(column.categories)
    if filled < FEWEST_ROWS:
        return None
    if column.kind == "number":
        return _identifies_rows(column.name, cells, is_first)
    mostly_distinct = distinct > MANY_CATEGORIES and 2 * distinct > filled
    if not mostly_distinct and distinct < filled:
        return None
    words = np.mean([len(str(each).split()) for each in column.categories[:SAMPLE]])
    if words >= WORDS_IN_FREE_TEXT:
        return "free text"
    if distinct == filled:
        return ALL_DIFFERENT
    return "an identifier: different on most rows"


def _identifies_rows(name: str, cells: pd.Series, is_first: bool) -> str | None:
    """Distinct numbers are usually measurements, so it takes more than that."""
    if cells.dtype.kind != "i":
        return None
    # In any order, as after a sort.
    if is_first and cells.min() in (0, 1) and (np.diff(np.sort(cells.to_numpy())) == 1).all():
        return "an identifier: it numbers the rows"
    return ALL_DIFFERENT if IDENTIFIER_NAME.search(name) and cells.is_unique else None
