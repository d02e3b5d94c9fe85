"""Each column in order, as one 64-bit word for each row: its value's rank, its label, its entry.

An entry is a row, or later a part of one. Missing cells have the highest rank, so they come last.
"""

from dataclasses import dataclass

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
    # By column, then in order of value.
    words: np.ndarray
    # By column: 0 if it is cut at thresholds, or else how many categories or bands it has. Their
    # rank is their number, but alphabetical for subsets, so that row order cannot break a tie.
    n_groups: np.ndarray
    # The thresholds between the bands of each banded column.
    cuts: dict[int, tuple[float, ...]]

    def select(self, rows: Rows) -> np.ndarray:
        """A copy of the words of some rows, still in order."""
        wanted = np.zeros(len(self.dataset), np.int8)
        wanted[rows.indices] = 1
        chosen = np.empty((len(self.words), len(rows.indices)), np.int64)
        in_ranges(
            lambda first, last: _select(self.words[first:last], wanted, chosen[first:last]),
            len(chosen),
            self.words.size,
        )
        return chosen


def presort(dataset: Dataset, settings: Settings) -> Presorted:
    cuts = _band_cuts(dataset, settings)
    cells, n_groups = list(dataset.cells), np.zeros(len(dataset.columns), np.int64)
    for index, column in enumerate(dataset.columns):
        if index in cuts:
            n_groups[index] = len(cuts[index]) + 1
            bands = np.searchsorted(cuts[index], cells[index], side="right")
            cells[index] = np.where(np.isfinite(cells[index]), bands, cells[index])
        elif not column.is_ordered:
            n_groups[index] = max(len(column.categories), 1)
            if not settings.preset.multiway:
                cells[index] = in_alphabetical_codes(cells[index], column.categories)
    words = np.empty((len(cells), len(dataset)), np.int64)

    def copy_rows(first: int, last: int) -> None:
        # A few rows at a time, so that a table stored row by row is read from memory only once.
        step = max(_CELLS_IN_CACHE // len(cells), 2_000)
        for start in range(first, last, step):
            part = slice(start, min(start + step, last))
            for line, column in zip(words.view(float), cells, strict=True):
                line[part] = column[part]

    def sort_columns(part: slice) -> None:
        lines, values = words[part], words[part].view(float).copy()
        infinite = _to_sort_keys(values, lines, (1 << len(dataset).bit_length()) - 1)
        if infinite >= 0:
            name = dataset.columns[part.start + infinite].name
            raise InputError(f"Column {name!r} holds an infinite number (inf).")
        lines.sort(axis=1)
        lines &= (1 << len(dataset).bit_length()) - 1
        while (unsorted := _to_words(values, lines, dataset.labels, n_groups[part])) >= 0:
            lines[unsorted] = np.argsort(values[unsorted])
            values, lines = values[unsorted:], lines[unsorted:]
            part = slice(part.start + unsorted, part.stop)

    in_ranges(copy_rows, len(dataset), words.size)
    width = max(_CELLS_IN_CACHE // len(dataset), 1)
    in_parallel(
        sort_columns, [slice(i, i + width) for i in range(0, len(cells), width)], words.size
    )
    return Presorted(dataset, words, n_groups, cuts)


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
def _to_words(values: np.ndarray, rows: np.ndarray, labels: np.ndarray, groups: np.ndarray) -> int:
    """Turn nearly sorted rows into words. Returns the first column too far out of order, or -1."""
    count = values.shape[1]
    ordered = np.empty(count)
    for column in range(len(values)):
        line, moves = rows[column], 0
        for index in range(count):
            ordered[index] = values[column, line[index] & ENTRY_MASK]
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
            value, row = ordered[index], line[index] & ENTRY_MASK
            rank += int(value != previous)
            previous = value
            if value != value:
                rank = MISSING_RANK
            elif groups[column]:
                rank = int(value)
            line[index] = (rank << RANK_SHIFT) | (np.int64(labels[row]) << LABEL_SHIFT) | row
    return -1


@kernel
def _select(words: np.ndarray, wanted: np.ndarray, chosen: np.ndarray) -> None:
    for column in range(len(words)):
        read, written = 0, 0
        while written < chosen.shape[1]:
            word = words[column, read]
            chosen[column, written] = word
            written += np.int64(wanted[word & ENTRY_MASK])
            read += 1
