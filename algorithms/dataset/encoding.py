"""From DataFrames and arrays to floats."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from algorithms.columns import EPOCH, Category, Column, Kind
from algorithms.dataset.dataset import Cells, Dataset
from algorithms.errors import MAX_CLASSES, MAX_COLUMNS, MAX_ROWS, InputError

_NUMERIC = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_DATED = {"datetime", "datetime64", "date"}


def make_dataset(
    features: pd.DataFrame | np.ndarray,
    labels: pd.Series | np.ndarray,
    weights: np.ndarray | None = None,
) -> Dataset:
    """Every row needs a label. An array must be numeric, and its columns are x0, x1 and so on."""
    n_rows, n_columns = features.shape
    _refuse_beyond(n_rows, MAX_ROWS, "rows")
    _refuse_beyond(n_columns, MAX_COLUMNS, "columns")
    if n_rows == 0 or n_columns == 0:
        raise InputError("A tree needs at least one labelled row and one column besides the label.")
    cells: Cells
    if isinstance(features, np.ndarray):
        columns = tuple(Column(f"x{index}", "number") for index in range(n_columns))
        cells = np.asarray(features, dtype=float).T
    else:
        notes = features.attrs.get("splitscope", {})
        described = [_describe(series, notes.get(name, {})) for name, series in _series(features)]
        columns = tuple(column for column, _ in described)
        cells = [values for _, values in described]
    if len({column.name for column in columns}) < n_columns:
        raise InputError("Two columns have the same name. Give each a name of its own.")
    codes, classes = _factorize(labels)
    if (codes < 0).any():
        raise InputError("Some rows have no label. Leave them out first.")
    _refuse_beyond(len(classes), MAX_CLASSES, "classes")
    name = getattr(labels, "name", None)
    label = Column("class" if name is None else str(name), "category", classes)
    weights = np.ones(n_rows) if weights is None else weights
    return Dataset(columns, label, cells, codes.astype(np.int16), weights)


def encode_like(features: pd.DataFrame | np.ndarray, columns: Sequence[Column]) -> Cells:
    """Cells for a tree's columns, found by name. A category that it never saw becomes missing."""
    if isinstance(features, np.ndarray):
        return np.asarray(features, dtype=float).T
    by_name = {str(name): series for name, series in _series(features)}
    absent = [column.name for column in columns if column.name not in by_name]
    if absent:
        raise InputError(f"The table has no column {absent[0]!r}, which the tree needs.")
    return [encode_column(by_name[column.name], column) for column in columns]


def encode_column(series: pd.Series, column: Column) -> np.ndarray:
    if column.kind == "category":
        codes, found = _factorize(series)
        known = {category: code for code, category in enumerate(column.categories)}
        known |= {written: known[to] for written, to in column.spellings.items() if to in known}
        return np.array([*(known.get(category, np.nan) for category in found), np.nan])[codes]
    try:
        if column.kind == "date":
            moments = pd.to_datetime(series, utc=True).dt.tz_localize(None).dt.as_unit("us")
            return (moments.to_numpy() - np.datetime64(EPOCH)) / np.timedelta64(1, "s")
        if isinstance(series.dtype, np.dtype) and series.dtype.kind in "fiu":
            return np.asarray(series.array, float)
        return series.to_numpy(dtype=float, na_value=np.nan)
    except (ValueError, TypeError) as error:
        raise InputError(f"Column {column.name!r} should hold {column.kind}s only.") from error


def _series(frame: pd.DataFrame) -> Any:
    # pandas copies `attrs` deeply into every column that it hands out.
    return pd.DataFrame(frame, copy=False).items()


def _describe(series: pd.Series, notes: Mapping[str, Any]) -> tuple[Column, np.ndarray]:
    name, content = str(series.name), pd.api.types.infer_dtype(series)
    if content not in _NUMERIC | _DATED:
        codes, categories = _factorize(series)
        floats = np.append(np.arange(len(categories)), np.nan)
        return Column(name, "category", categories, **notes), floats.take(codes)
    kind: Kind = "date" if content in _DATED else "number"
    column = Column(name, kind, **notes)
    return column, encode_column(series, column)


def _factorize(values: pd.Series | np.ndarray) -> tuple[np.ndarray, tuple[Category, ...]]:
    """Codes, and the categories present: in a categorical's own order, or as they first appear."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        categorical = pd.array(values, copy=False)
        codes, found = categorical.codes, categorical.categories
        is_present = np.zeros(len(found) + 1, bool)
        is_present[codes.astype(np.intp)] = True
        if not (is_present := is_present[:-1]).all():
            codes, found = np.append(is_present.cumsum() - 1, -1)[codes], found[is_present]
    else:
        codes, found = pd.factorize(values)
    return codes, tuple(map(_plain, found.tolist()))


def _plain(value: object) -> Category:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str | int):
        return value
    if isinstance(value, Real):
        return int(float(value)) if float(value).is_integer() else float(value)
    return str(value)


def _refuse_beyond(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise InputError(f"There are {count:,} {things}, and the limit is {limit:,}.")
