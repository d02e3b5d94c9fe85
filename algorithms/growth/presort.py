"""Each column in order, as one 64-bit word for each row: its value's rank, its label, its entry.

An entry is a row, or later a part of one. Missing cells have the highest rank, so they come last.
"""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.dataset import Dataset, Rows
from algorithms.dataset.bands import even_cuts
from algorithms.dataset.folds import in_alphabetical_codes
from algorithms.errors import InputError
from algorithms.runtime.jit import kernel
from algorithms.runtime.threads import in_parallel, in_ranges
from algorithms.tree import Settings

LABEL_SHIFT, RANK_SHIFT = 28, 38
ENTRY_MASK = (1 << LABEL_SHIFT) - 1
LABEL_MASK = (1 << (RANK_SHIFT - LABEL_SHIFT)) - 1
MISSING_RANK = (1 << (63 - RANK_SHIFT)) - 1

_CELLS_IN_CACHE = 100_000


@dataclass(frozen=True, eq=False)
class Presorted:
    dataset: Dataset
    # By column: 0 if it is cut at thresholds, or else how many categories or bands it has. Their
    # rank is their number, but alphabetical for subsets, so that row order cannot break a tie.
    n_groups: np.ndarray
    # The thresholds between the bands of each banded column.
    cuts: dict[int, tuple[float, ...]]
    multiway: bool
    # By column, then in order of value. Empty if the sort is not kept.
    words: np.ndarray

    def select(self, rows: Rows) -> np.ndarray:
        """The words of some rows, in order, for the caller to keep or overwrite."""
        if not self.words.size:
            return self._sort(rows.indices)
        wanted = np.zeros(len(self.dataset), np.int8)
        wanted[rows.indices] = 1
        chosen = np.empty((len(self.words), len(rows.indices)), np.int64)
        in_ranges(
            lambda first, last: _select(self.words[first:last], wanted, chosen[first:last]),
            len(chosen),
            self.words.size,
        )
        return chosen

    def _sort(self, rows: np.ndarray) -> np.ndarray:
        dataset, cells = self.dataset, list(self.dataset.cells)
        words = np.empty((len(cells), len(rows)), np.int64)
        tags = dataset.labels[rows].astype(np.int64) << LABEL_SHIFT | rows
        row_mask = (1 << len(rows).bit_length()) - 1

        def copy_rows(first: int, last: int) -> None:
            # A few rows at a time, so that a table stored row by row is read from memory once.
            is_strided = not cells[0].flags.contiguous
            step = max(_CELLS_IN_CACHE // len(cells), 2_000) if is_strided else len(rows)
            for start in range(first, last, step):
                part = slice(start, min(start + step, last))
                source = part if len(rows) == len(dataset) else rows[part]
                for line, column in zip(words.view(float), cells, strict=True):
                    line[part] = column[source]

        def sort_columns(part: slice) -> None:
            lines, groups = words[part], self.n_groups[part]
            values = lines.view(float)
            for index in groups.nonzero()[0]:
                values[index] = self._group_numbers(part.start + index, values[index])
            values = values.copy()
            if (infinite := _to_sort_keys(values, lines, row_mask)) >= 0:
                name = dataset.columns[part.start + infinite].name
                raise InputError(f"Column {name!r} holds an infinite number (inf).")
            lines.sort(axis=1)
            while (unsorted := _to_words(values, lines, row_mask, tags, groups)) >= 0:
                lines[unsorted] = np.argsort(values[unsorted])
                values, lines, groups = values[unsorted:], lines[unsorted:], groups[unsorted:]

        in_ranges(copy_rows, len(rows), words.size)
        width = max(_CELLS_IN_CACHE // len(rows), 1)
        parts = [slice(first, first + width) for first in range(0, len(cells), width)]
        in_parallel(sort_columns, parts, words.size)
        return words

    def _group_numbers(self, column: int, values: np.ndarray) -> np.ndarray:
        if column in self.cuts:
            bands = np.searchsorted(self.cuts[column], values, side="right")
            return np.where(np.isfinite(values), bands, values)
        if self.multiway:
            return values
        return in_alphabetical_codes(values, self.dataset.columns[column].categories)


def presort(dataset: Dataset, settings: Settings, keep: bool = True) -> Presorted:
    """Without `keep`, each selection is sorted afresh, which spares a copy of the table."""
    cuts = _band_cuts(dataset, settings)
    n_groups = np.array([0 if c.is_ordered else max(len(c.categories), 1) for c in dataset.columns])
    for index, thresholds in cuts.items():
        n_groups[index] = len(thresholds) + 1
    unsorted = Presorted(dataset, n_groups, cuts, settings.preset.multiway, np.empty(0, np.int64))
    return replace(unsorted, words=unsorted.select(dataset.rows)) if keep else unsorted


def _band_cuts(dataset: Dataset, settings: Settings) -> dict[int, tuple[float, ...]]:
    if not settings.preset.banded:
        return {}
    given = dict(settings.cuts)
    return {
        index: given.get(column.name)
        or even_cuts(dataset.cells[index], dataset.weights, settings.bands, column)
        for index, column in enumerate(dataset.columns)
        if column.is_ordered
    }


@kernel
def _to_sort_keys(values: np.ndarray, keys: np.ndarray, row_mask: int) -> int:
    """Integers that sort as the floats do, with the row in their lowest bits.

    Sorting these is several times faster than an argsort. Returns a column with an infinity, or -1.
    """
    for column in range(len(values)):
        infinite = False
        for row in range(values.shape[1]):
            value, bits = values[column, row], keys[column, row]
            infinite |= abs(value) == np.inf
            key = bits ^ ((bits >> 63) & 0x7FFFFFFFFFFFFFFF) if value != 0 else 0
            key = key if value == value else 0x7FFFFFFFFFFFFFFF
            keys[column, row] = (key & ~row_mask) | row
        if infinite:
            return column
    return -1


@kernel
def _to_words(
    values: np.ndarray, rows: np.ndarray, row_mask: int, tags: np.ndarray, groups: np.ndarray
) -> int:
    """Turn nearly sorted rows into words. Returns the first column too far out of order, or -1."""
    count = values.shape[1]
    ordered = np.empty(count)
    for column in range(len(values)):
        line, moves = rows[column], 0
        for index in range(count):
            ordered[index] = values[column, line[index] & row_mask]
        # Values that differ only in the bits given up to the row may still be out of order.
        for index in range(1, count):
            while index > 0 and ordered[index] < ordered[index - 1]:
                ordered[index], ordered[index - 1] = ordered[index - 1], ordered[index]
                line[index], line[index - 1] = line[index - 1], line[index]
                index -= 1
                moves += 1
            if moves > 4 * count:
                return column
        rank, previous = 0, ordered[0]
        for index in range(count):
            value, row = ordered[index], line[index] & row_mask
            rank += int(value != previous)
            previous = value
            if value != value:
                rank = MISSING_RANK
            elif groups[column]:
                rank = int(value)
            line[index] = (rank << RANK_SHIFT) | tags[row]
    return -1


@kernel
def _select(words: np.ndarray, wanted: np.ndarray, chosen: np.ndarray) -> None:
    for column in range(len(words)):
        read, written = 0, 0
        while written < chosen.shape[1]:
            word = words[column, read]
            chosen[column, written] = word
            written += int(wanted[word & ENTRY_MASK] != 0)
            read += 1
