"""Seeded, stratified folds that do not depend on the order of the rows in the file."""

from collections.abc import Sequence

import numpy as np

from algorithms.columns import Category
from algorithms.dataset.dataset import Dataset, Rows

_MIXER = np.uint64(0x9E3779B97F4A7C15)


def alphabetical_ranks(categories: Sequence[Category]) -> np.ndarray:
    ranks = np.empty(len(categories), np.int64)
    ranks[sorted(range(len(ranks)), key=lambda code: str(categories[code]))] = range(len(ranks))
    return ranks


def in_alphabetical_codes(values: np.ndarray, categories: Sequence[Category]) -> np.ndarray:
    ranks = np.append(alphabetical_ranks(categories), np.nan)
    return ranks.take(np.fmin(values, len(categories)).astype(np.intp))


def fingerprints(dataset: Dataset, rows: Rows) -> np.ndarray:
    """A 64-bit hash of each row's cells, without its label."""
    digest = np.zeros(len(rows.indices), np.uint64)
    for index, column in enumerate(dataset.columns):
        values = dataset.values(index, rows)
        if not column.is_ordered:
            values = in_alphabetical_codes(values, column.categories)
        # One bit pattern for every NaN, and for both zeros.
        digest ^= np.where(np.isnan(values), np.inf, values + 0.0).view(np.uint64)
        digest ^= digest >> np.uint64(32)
        digest *= _MIXER
        digest ^= digest >> np.uint64(29)
        digest += _MIXER
    return digest


def deal(dataset: Dataset, rows: Rows, folds: int, seed: int, repeats: int = 1) -> np.ndarray:
    """For each repeat, the fold of each row. Every class is shared evenly among the folds."""
    labels = alphabetical_ranks(dataset.label.categories).astype(np.int16)[dataset.labels]
    labels = labels[rows.indices]
    by_content = np.argsort(fingerprints(dataset, rows) + labels.astype(np.uint64))
    generator = np.random.default_rng(seed)
    dealt = np.empty((repeats, len(labels)), np.int16)
    for fold_of_row in dealt:
        shuffled = generator.permutation(by_content)
        by_class = shuffled[np.argsort(labels[shuffled], kind="stable")]
        fold_of_row[by_class] = np.arange(len(labels)) % folds
    return dealt
