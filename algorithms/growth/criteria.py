"""Entropy and the Gini index.

An impurity here is a total: the weight of some rows times their entropy or Gini index. Weights may
be integers, for which the compiler drops the tests for a fraction.
"""

from functools import lru_cache
from math import log2

import numpy as np

from algorithms.growth.words import unsigned
from algorithms.runtime.jit import helper, kernel

ENTROPY, GINI = 0, 1


@lru_cache(maxsize=4)
def n_log_n(bits: int) -> np.ndarray:
    """The `logs` that the criteria read: n·log2(n) for whole n."""
    whole = np.arange(1 << bits, dtype=float)
    return whole * np.log2(np.maximum(whole, 1))


@helper
def term(weight: float, impurity: int, logs: np.ndarray) -> float:
    """What the weight of one class adds to a sum that `completed` turns into an impurity."""
    if impurity == GINI:
        return float(weight * weight)
    whole = unsigned(int(weight))
    if whole == weight and whole < len(logs):
        return logs[whole]
    return weight * log2(weight) if weight > 0 else 0.0


@helper
def completed(weight: float, terms: float, impurity: int, logs: np.ndarray) -> float:
    if impurity == GINI:
        # The bounds keep rounding in a running sum from swamping a very light branch.
        return weight - min(max(terms / weight, 0.0), weight) if weight > 0 else 0.0
    return term(weight, impurity, logs) - terms


@helper
def sums(counts: np.ndarray, impurity: int, logs: np.ndarray) -> tuple[float, float]:
    """The weight and the terms."""
    weight, terms = 0.0, 0.0
    for k in range(len(counts)):
        weight += counts[k]
        terms += term(counts[k], impurity, logs)
    return weight, terms


@helper
def impurity_of(counts: np.ndarray, impurity: int, logs: np.ndarray) -> float:
    weight, terms = sums(counts, impurity, logs)
    return completed(weight, terms, impurity, logs)


@helper
def impurity_of_two(weight: float, second: float, impurity: int, logs: np.ndarray) -> float:
    """For two classes, from their total weight and the second's."""
    terms = term(weight - second, impurity, logs) + term(second, impurity, logs)
    return completed(weight, terms, impurity, logs)


@helper
def split_info(first: float, second: float, total: float, logs: np.ndarray) -> float:
    """The entropy of two branches' sizes. Rows in neither count as a third branch."""
    terms = term(first, ENTROPY, logs) + term(second, ENTROPY, logs)
    terms += term(total - first - second, ENTROPY, logs)
    return completed(total, terms, ENTROPY, logs) / total


@kernel
def total_impurities(table: np.ndarray, impurity: int, logs: np.ndarray) -> np.ndarray:
    totals = np.empty(len(table))
    for row in range(len(table)):
        totals[row] = impurity_of(table[row], impurity, logs)
    return totals
