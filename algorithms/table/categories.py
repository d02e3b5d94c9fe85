"""Text as categories: one for all the spellings of a word."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from algorithms.columns import Category, Column
from algorithms.table.cells import NOT_AVAILABLE, PADDING, Distinct

FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}


@dataclass(frozen=True)
class Categories:
    values: pd.Categorical
    names: tuple[Category, ...]
    spellings: dict[str, Category]
    # Spellings that joined another, as against those that only lost their padding.
    merged: dict[str, Category]


def read_categories(cells: Distinct, missing: np.ndarray, merge: bool) -> Categories:
    present = np.flatnonzero(~missing)
    names = written = cells.written.take(present).tolist()
    groups = np.arange(len(present))
    spellings: dict[str, Category] = {}
    merged: dict[str, Category] = {}
    if merge:
        names = list(map(_neat, written))
        keys = list(map(_key, names))
        if len(set(keys)) < len(keys):
            groups = pd.factorize(np.array(keys, object))[0]
            names = _commonest(names, groups, cells.counts[present])
        if names != written:
            sizes = np.bincount(groups)
            for text, group in zip(written, groups.tolist(), strict=True):
                if text != names[group]:
                    spellings[text] = names[group]
                    if sizes[group] > 1:
                        merged[text] = names[group]
    return Categories(_by_row(cells, present, groups, names), tuple(names), spellings, merged)


def _neat(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip(PADDING))


def _key(neat: str) -> str:
    """What is left of a spelling without its case, the width of its gaps and a full stop."""
    key = " ".join((neat if neat.isascii() else neat.translate(FULL_WIDTH)).lower().split())
    return key[:-1] if key.endswith(".") and key[-2:-1].isalpha() else key


def _commonest(names: list[str], groups: np.ndarray, counts: np.ndarray) -> list[str]:
    """Each group's commonest spelling; the earliest on a tie."""
    same = pd.factorize(np.array(names, object))[0]
    order = np.lexsort((-np.bincount(same, counts)[same], groups))
    return [names[at] for at in order[np.unique(groups[order], return_index=True)[1]]]


def _by_row(
    cells: Distinct, present: np.ndarray, groups: np.ndarray, names: Sequence[Category]
) -> pd.Categorical:
    codes = np.full(len(cells.written), -1, np.min_scalar_type(-len(names) - 2))
    codes[present] = groups
    types = set(map(type, names))
    # Left to itself, pandas would make 1 and 2.5 both floats.
    index = pd.Index(names, dtype="str" if types <= {str} else object if len(types) > 1 else None)
    return pd.Categorical.from_codes(codes.take(cells.codes), index, validate=False)


def match_categories(
    cells: Distinct, like: Column, missing: np.ndarray, merge: bool, decimal: str | None
) -> Categories:
    """The cells as a tree's categories. Those that it has not seen stay as they are."""
    known: dict[str, Category] = {**like.spellings, **{str(each): each for each in like.categories}}
    loose = {_key(_neat(text)): category for text, category in reversed(known.items())}
    numeric: dict[float, Category] = _numbers_among_words(like)
    numeric |= {float(each): each for each in like.categories if not isinstance(each, str)}
    has_words = any(isinstance(each, str) for each in like.categories)
    if not has_words:
        missing = missing | cells.among(NOT_AVAILABLE)
    if "?" in loose:
        # Only a tree that was fitted on a DataFrame can have this category.
        missing = missing & ~cells.among(("?",))

    present = np.flatnonzero(~missing)
    positions: dict[Category, int] = {}
    spellings: dict[str, Category] = {}
    groups = []
    for text in cells.written.take(present).tolist():
        found = known.get(text)
        if found is None and (merge or not has_words):
            found = loose.get(_key(_neat(text)))
        if found is None:
            found = _by_value(text.strip(PADDING), numeric, decimal)
        category = text if found is None else found
        groups.append(positions.setdefault(category, len(positions)))
        if text != category:
            spellings[text] = category
    names = tuple(positions)
    return Categories(_by_row(cells, present, np.array(groups, int), names), names, spellings, {})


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
