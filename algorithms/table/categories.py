"""Text as categories: one for all the spellings of a word."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.columns import Category, Column
from algorithms.table.cells import MISSING, NOT_AVAILABLE, Distinct, flags, trim


@dataclass(frozen=True)
class Categories:
    values: pd.Categorical
    spellings: dict[str, Category]
    # Spellings that joined another, as against those that only lost their padding.
    merged: dict[str, Category]


def read_categories(cells: Distinct, missing: np.ndarray, merge: bool) -> Categories:
    present = np.flatnonzero(~missing)
    written = cells.written.take(present)
    names, groups = written, np.arange(len(present))
    spellings: dict[str, Category] = {}
    merged: dict[str, Category] = {}
    if merge and len(present):
        neat = _composed(cells.trimmed.take(present))
        groups = _keys(neat).dictionary_encode().indices.to_numpy()
        names = neat.take(_commonest(neat, groups, cells.counts[present]))
        chosen = names.take(groups)
        changed = flags(pc.not_equal(written, chosen))
        spellings = _pairs(written, chosen, changed)
        merged = _pairs(written, chosen, changed & (np.bincount(groups)[groups] > 1))
    codes = np.full(len(missing), -1, np.int32)
    codes[present] = groups
    values = pd.Categorical.from_codes(
        codes[cells.codes], pd.Index(names, dtype="str"), validate=False
    )
    return Categories(values, spellings, merged)


def _pairs(written: pa.Array, chosen: pa.Array, where: np.ndarray) -> dict[str, Category]:
    if not where.any():
        return {}
    return dict(zip(written.filter(where).tolist(), chosen.filter(where).tolist(), strict=True))


def _composed(text: pa.Array) -> pa.Array:
    if pc.all(pc.string_is_ascii(text)).as_py():
        return text
    return pa.array([unicodedata.normalize("NFC", each) for each in text.tolist()], text.type)


def _keys(neat: pa.Array) -> pa.Array:
    """What is left of a spelling when case and the width of gaps are set aside."""
    return pc.replace_substring_regex(pc.utf8_lower(neat), r"[\s\pZ]+", " ")


def _commonest(neat: pa.Array, groups: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """For each group, where its commonest spelling is; the earliest on a tie."""
    if groups[-1] == len(groups) - 1:
        return groups
    same = neat.dictionary_encode().indices.to_numpy()
    order = np.lexsort((-np.bincount(same, counts)[same], groups))
    return np.asarray(order[np.unique(groups[order], return_index=True)[1]])


def match_categories(
    cells: Distinct, like: Column, missing: np.ndarray, merge: bool, decimal: str | None
) -> Categories:
    """The cells as a tree's categories. Those that it has not seen stay as they are."""
    known: dict[str, Category] = {**like.spellings, **{str(each): each for each in like.categories}}
    loose: dict[str, Category] = {}
    for key, category in zip(_keys_of(list(known)), known.values(), strict=True):
        loose.setdefault(key, category)
    numeric = {float(each): each for each in like.categories if not isinstance(each, str)}
    has_words = len(numeric) < len(like.categories)
    if not any(isinstance(each, bool) for each in like.categories):
        numeric = _numbers_among_words(like) | numeric

    written = cells.written.tolist()
    absent = missing if has_words else missing | cells.among(NOT_AVAILABLE)
    positions: dict[Category, int] = {}
    spellings: dict[str, Category] = {}
    codes = np.full(len(written), -1, np.int32)
    for at, (text, key) in enumerate(zip(written, _keys_of(written), strict=True)):
        # A tree that was fitted on a DataFrame can have "?" as a category.
        if absent[at] and not (key == MISSING[1] and key in loose):
            continue
        found = known.get(text)
        if found is None and (merge or not has_words):
            found = loose.get(key)
        if found is None:
            found = _by_value(key, numeric, decimal)
        category = text if found is None else found
        codes[at] = positions.setdefault(category, len(positions))
        if text != category:
            spellings[text] = category
    mixed = len(set(map(type, positions))) > 1
    names = pd.Index(list(positions), dtype=object if mixed else None)
    return Categories(pd.Categorical.from_codes(codes[cells.codes], names), spellings, {})


def _keys_of(texts: list[str]) -> list[str]:
    return list(_keys(_composed(trim(pa.array(texts, pa.large_string())))).tolist())


def _numbers_among_words(like: Column) -> dict[float, Category]:
    """Categories such as "2", which another program may write as 2.0."""
    return {
        float(each): each
        for each in like.categories
        if isinstance(each, str) and each.isascii() and each.isdigit() and len(each) < 16
        if each == str(int(each))
    }


def _by_value(text: str, numeric: Mapping[float, Category], decimal: str | None) -> Category | None:
    try:
        found = numeric.get(float(text.replace(",", ".") if decimal != "." else text))
    except ValueError:
        return None
    # Codes are not numbers: 02 is not the category "2".
    return None if isinstance(found, str) and not text.startswith(found) else found
