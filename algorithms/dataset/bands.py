"""Cutting numbers into bands."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from algorithms.columns import DAY, Column

# Those that a float holds exactly.
_POWERS_OF_TEN = np.array([float(10**power) for power in range(23)])


def midpoints(low: np.ndarray, high: np.ndarray, is_date: np.ndarray | bool) -> np.ndarray:
    """Thresholds t between neighbouring values, with low < t <= high, and short to write."""
    middle = low / 2 + high / 2
    # Undo the rounding of the sum, so that 0.1 and 0.2 give 0.15.
    size = np.maximum(np.maximum(high, -low), 1e-300)
    scale = _POWERS_OF_TEN.take(14 - np.floor(np.log10(size)).astype(int), mode="clip")
    short = np.rint(middle * scale) / scale
    middle = np.where(np.abs(short - middle) <= size * 5e-16, short, middle)
    if np.any(is_date):
        unit = np.where((low % DAY == 0) & (high % DAY == 0), DAY, 1)
        middle = np.where(is_date, np.ceil(middle / unit) * unit, middle)
    return np.where((low < middle) & (middle <= high), middle, high)


def even_cuts(
    values: np.ndarray, weights: np.ndarray, bands: int, column: Column
) -> tuple[float, ...]:
    """Thresholds that give the bands as equal a share of the rows as repeated values allow."""
    known = np.isfinite(values)
    if (weights == 1).all():
        distinct, counts = np.unique(values[known], return_counts=True)
    else:
        distinct, value_of_row = np.unique(values[known], return_inverse=True)
        counts = np.bincount(value_of_row, weights[known])
    gaps = np.arange(len(distinct) - 1)
    if len(distinct) > bands:
        below = np.cumsum(counts)[:-1]
        targets = counts.sum() * np.arange(1, bands) / bands
        gaps = np.unique([np.abs(below - target).argmin() for target in targets])
    return tuple(midpoints(distinct[gaps], distinct[gaps + 1], column.kind == "date").tolist())


def band_names(cuts: Sequence[float], column: Column) -> list[str]:
    shown = [column.show(cut) for cut in cuts]
    if not shown:
        return ["any"]
    return [f"< {shown[0]}", *(f"{a} to {b}" for a, b in pairwise(shown)), f"≥ {shown[-1]}"]
