"""Cutting numbers into bands."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from math import ceil

import numpy as np

from algorithms.columns import DAY, Column


def midpoint(low: float, high: float, column: Column) -> float:
    """The threshold t between two neighbouring values, with low < t <= high, short to write."""
    if column.kind == "date":
        unit = next((unit for unit in (DAY, 1) if low % unit == high % unit == 0), None)
        return ceil((low + high) / 2 / unit) * float(unit) if unit else high
    # In decimal, so that 0.1 and 0.2 give 0.15.
    middle = float((Decimal(repr(low)) + Decimal(repr(high))) / 2)
    return middle if low < middle <= high else high


def even_cuts(values: np.ndarray, bands: int, column: Column) -> tuple[float, ...]:
    """Thresholds that give the bands as equal a share of the rows as repeated values allow."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    gaps = np.arange(len(distinct) - 1)
    if len(distinct) > bands:
        below = np.cumsum(counts)[:-1]
        targets = counts.sum() * np.arange(1, bands) / bands
        gaps = np.unique([np.abs(below - target).argmin() for target in targets])
    return tuple(midpoint(float(distinct[gap]), float(distinct[gap + 1]), column) for gap in gaps)


def band_names(cuts: Sequence[float], column: Column) -> list[str]:
    shown = [column.show(cut) for cut in cuts]
    if not shown:
        return ["any"]
    return [f"< {shown[0]}", *(f"{a} to {b}" for a, b in pairwise(shown)), f"≥ {shown[-1]}"]
