"""The dataset, and weighted selections of its rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algorithms.columns import Column

# `cells[column][row]`, as 64-bit floats. Either form shares the memory of the caller's table.
Cells = np.ndarray | Sequence[np.ndarray]


class Rows(NamedTuple):
    """Row numbers in rising order, each with its weight, which may be a part of a row."""

    indices: np.ndarray
    weights: np.ndarray

    def where(self, chosen: np.ndarray) -> "Rows":
        return Rows(self.indices[chosen], self.weights[chosen])


@dataclass(frozen=True, eq=False)
class Dataset:
    columns: tuple[Column, ...]
    label: Column
    cells: Cells
    # Each row's index into `label.categories`.
    labels: np.ndarray
    weights: np.ndarray

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def n_classes(self) -> int:
        return len(self.label.categories)

    @property
    def rows(self) -> Rows:
        return Rows(np.arange(len(self)), self.weights)

    @cached_property
    def has_gaps(self) -> np.ndarray:
        """By column."""
        return np.array([np.isnan(cells).any() for cells in self.cells])

    def class_counts(self, rows: Rows) -> np.ndarray:
        return np.bincount(self.labels[rows.indices], rows.weights, self.n_classes).astype(float)

    def values(self, column: int, rows: Rows) -> np.ndarray:
        cells = self.cells[column]
        return cells if len(rows.indices) == len(cells) else cells[rows.indices]


def block_of(cells: Cells, columns: Sequence[int], rows: slice | np.ndarray) -> np.ndarray:
    """Some cells as one matrix, row by row."""
    count = len(range(len(cells[0]))[rows]) if isinstance(rows, slice) else len(rows)
    block = np.empty((count, len(columns)))
    for slot, column in enumerate(columns):
        block[:, slot] = cells[column][rows]
    return block
