"""The case that the visitor fills in, to see what the tree makes of it."""

import random
from itertools import count

import numpy as np

from algorithms.columns import Column
from algorithms.errors import InputError
from explorer.workspace.data import Data
from explorer.workspace.focus import typed_value

# With more categories than this, one is typed rather than chosen from a list.
MOST_CATEGORIES_LISTED = 200
_serials = count()


class Case:
    """It starts as the table's first row, or with every cell missing if there is no table."""

    def __init__(self, columns: tuple[Column, ...], data: Data | None) -> None:
        self.columns, self.data = columns, data
        self.clear()
        if data:
            self._take(data, 0)

    def clear(self) -> None:
        self.cells = np.full(len(self.columns), np.nan)
        # The dataset's row that the case was taken from.
        self.row: int | None = None
        self.is_changed = False
        # By column, or None for the row's number: what was typed and could not be used.
        self.problems: dict[int | None, str] = {}
        # Changes whenever the cells are replaced rather than typed.
        self.serial = next(_serials)

    @property
    def row_number(self) -> int | None:
        """As the table counts its rows, from 1."""
        if self.data is None or self.row is None:
            return None
        return int(self.data.prepared.table_rows[self.row]) + 1

    def pick_row(self, number: str) -> None:
        assert self.data
        rows = self.data.prepared.table_rows
        found = np.flatnonzero(rows + 1 == float(number)) if number.isdecimal() else rows[:0]
        if len(found):
            self._take(self.data, int(found[0]))
        else:
            span = f"from {rows[0] + 1:,} to {rows[-1] + 1:,}"
            self.problems[None] = f"There is no labelled row {number}. The rows go {span}."

    def pick_any_row(self) -> None:
        assert self.data
        self._take(self.data, random.randrange(len(self.data.dataset)))

    def fill(self, index: int, text: str) -> None:
        """`text` is empty for a missing cell, and the code of a category chosen from a list."""
        self.is_changed = True
        self.problems.pop(index, None)
        self.problems.pop(None, None)
        try:
            self.cells[index] = _cell(text, self.columns[index]) if text.strip() else np.nan
        except InputError:
            column = self.columns[index]
            self.cells[index] = np.nan
            wanted = {"number": "a number such as 27.5", "date": "a date such as 2024-03-31"}
            self.problems[index] = (
                f"“{text}” is not {wanted.get(column.kind, 'a category that the tree knows')}, "
                f"so {column.name} counts as missing."
            )

    def _take(self, data: Data, row: int) -> None:
        self.clear()
        self.cells, self.row = np.array([cells[row] for cells in data.dataset.cells]), row


def _cell(text: str, column: Column) -> float:
    if column.is_ordered:
        return typed_value(text, column)
    if len(column.categories) <= MOST_CATEGORIES_LISTED:
        return int(text)
    names = [str(category) for category in column.categories]
    name = str(column.spellings.get(text, text))
    if name not in names:
        raise InputError(f"{column.name!r} has no category {text!r}.")
    return names.index(name)
