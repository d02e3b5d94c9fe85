"""Deciding whether a column holds numbers, dates or categories, and reading it so."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from algorithms.columns import Column, Kind
from algorithms.table.categories import match_categories, read_categories
from algorithms.table.cells import (
    MISSING,
    NOT_AVAILABLE,
    BadCell,
    Distinct,
    StrayCell,
    flags,
    is_among,
    is_text,
    matching,
    may_hold,
)
from algorithms.table.dates import may_hold_dates, out_of_range, read_dates
from algorithms.table.numbers import (
    Numbers,
    has_leading_zeros,
    may_hold_numbers,
    read_plain,
    read_spelt,
)
from algorithms.table.options import Decimal, ReadOptions
from algorithms.table.wording import counted, quoted

# Above this, a float no longer holds every whole number.
EXACT = 2**53
FEW = 10
SAMPLE = 200


@dataclass(frozen=True)
class Reading:
    column: Column
    values: np.ndarray | pd.Categorical
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class ColumnReader:
    name: str
    cells: pa.ChunkedArray
    options: ReadOptions
    # None to work it out.
    kind: Kind | None = None
    like: Column | None = None
    # What to assume where the column's own cells leave a doubt.
    usual_decimal: Decimal | None = None
    usual_day_first: bool | None = None

    def read(self) -> Reading:
        if self.kind == "category":
            return self._categories()
        if stored := self._as_stored():
            return stored
        if self.kind is None and not self._may_hold_digits():
            return self._categories()
        if self.kind != "date" and is_text(self.cells) and not self._has_missing_numbers():
            decimal = self.options.decimal
            plain = read_plain(self.cells, self._missing_words, decimal, self.usual_decimal)
            if plain and not np.isnan(plain.values).all():
                return self._numbers(plain)
        filled = ~self._distinct.among(self._missing_words)
        if self.kind == "number":
            return self._spelt_numbers(filled) or self._categories()
        if self.kind == "date":
            return self._dates(filled) or self._categories()
        # A sample spares a long column of names or codes the search for numbers and dates.
        texts = self._distinct.trimmed.filter(filled)
        sample = texts.take(np.arange(0, len(texts), max(len(texts) // SAMPLE, 1))).tolist()
        found = self._dates(filled) if may_hold_dates(sample) else None
        if not found and may_hold_numbers(sample):
            found = self._spelt_numbers(filled)
        return found or self._categories()

    @cached_property
    def _distinct(self) -> Distinct:
        return Distinct.of(self.cells)

    @property
    def _missing_words(self) -> tuple[str, ...]:
        return (*NOT_AVAILABLE, *self.options.missing)

    def _may_hold_digits(self) -> bool:
        return any(may_hold(chunk, "0", "9") for chunk in self.cells.chunks)

    def _has_missing_numbers(self) -> bool:
        """Whether a cell such as -999 has been declared missing."""
        words = tuple(self.options.missing)
        return bool(words) and bool(flags(is_among(self.cells, words)).any())

    def _as_stored(self) -> Reading | None:
        """Numbers and dates that the file's format has typed."""
        if is_text(self.cells):
            return None
        stored: Kind = "date" if pa.types.is_timestamp(self.cells.type) else "number"
        if self.kind not in (None, stored):
            return None
        cells = self.cells
        if self.options.missing:
            absent = self._distinct.among(tuple(self.options.missing))[self._distinct.codes]
            cells = cells.take(pa.array(np.arange(len(cells)), mask=absent))
        if stored == "number":
            values = cells.cast(pa.float64(), safe=False).to_numpy()
            return self._numbers(Numbers(values, cells, None))
        moments = cells.to_numpy()
        if (beyond := out_of_range(moments)).any():
            raise BadCell(int(beyond.argmax()), "which is not between the years 1 and 9999")
        return Reading(Column(self.name, "date"), moments)

    def _spelt_numbers(self, filled: np.ndarray) -> Reading | None:
        cells, decimal = self._distinct, self.options.decimal
        found = read_spelt(cells, filled, decimal, self.usual_decimal)
        good = ~np.isnan(found.values)
        if self.kind is None and has_leading_zeros(found):
            return None
        if (bad := filled & ~good).any():
            if decimal:
                other = read_spelt(cells, filled, "," if decimal == "." else ".", None)
                if not np.isnan(other.values[filled]).any():
                    problem = f'which does not use "{decimal}" for decimals: set the decimal mark'
                    raise BadCell(cells.first_row(bad), problem)
            return self._mixed("number", good, bad)
        rows = replace(found, values=found.values[cells.codes], plain=found.plain.take(cells.codes))
        return self._numbers(rows)

    def _numbers(self, found: Numbers) -> Reading:
        if self.kind is None and is_text(found.plain) and has_leading_zeros(found):
            return self._categories()
        values, notices = found.values, []
        largest = max(np.fmax.reduce(values), -np.fmin.reduce(values))
        if np.isinf(largest):
            raise BadCell(
                int(np.isinf(values).argmax()),
                "which is infinite or too large: correct it or list it as meaning missing",
            )
        if largest < EXACT and values[0] % 1 == 0 and (values == np.floor(values)).all():
            values = values.astype(np.int64)
        elif largest >= EXACT and not found.decimal and not pa.types.is_floating(found.plain.type):
            values = _long_integers(found)
            notices.append(
                f"{quoted(self.name)} has numbers of 16 digits or more, which a tree rounds. "
                "If they are codes, set the column's kind to category."
            )
        if found.unit:
            notices.append(f"{quoted(self.name)} was read as numbers, in {quoted(found.unit)}.")
        return Reading(Column(self.name, "number", decimal=found.decimal), values, tuple(notices))

    def _dates(self, filled: np.ndarray) -> Reading | None:
        found = read_dates(self._distinct, filled, self.options.day_first, self.usual_day_first)
        good = ~np.isnat(found.values)
        if (bad := filled & ~good).any():
            return self._mixed("date", good, bad)
        notice = f"The times in {quoted(self.name)} were converted to UTC."
        return Reading(
            Column(self.name, "date", day_first=found.day_first),
            found.values[self._distinct.codes],
            (notice,) if found.had_zones else (),
        )

    def _mixed(self, kind: Kind, good: np.ndarray, bad: np.ndarray) -> Reading | None:
        """Some cells are of this kind and some are not: a fault, or categories after all."""
        cells = self._distinct
        if self.kind or _are_strays(cells, good, bad):
            # A tree's column cannot change its kind.
            other_way = "" if self.like else ", or set the column's kind to category"
            raise StrayCell(
                cells.first_row(bad),
                f"which is not a {kind}: correct it or list it as meaning missing{other_way}",
            )
        if cells.counts[good].sum() * FEW < cells.counts[bad].sum():
            return None
        word = cells.trimmed[int(bad.argmax())].as_py()
        return self._categories(
            f"{quoted(self.name)} mixes {kind}s with text such as {quoted(word)}, "
            "and was read as categories."
        )

    def _categories(self, *notices: str) -> Reading:
        cells, merge = self._distinct, self.options.merge_spellings
        missing = cells.among((*MISSING, *self.options.missing))
        if self.like:
            found = match_categories(cells, self.like, missing, merge, self.options.decimal)
        else:
            found = read_categories(cells, missing, merge)
        if found.merged:
            written, category = next(iter(found.merged.items()))
            notices += (
                f"In {quoted(self.name)}, {counted(len(found.merged), 'spelling')} joined a "
                f"commoner one, such as {quoted(written)} read as {quoted(str(category))}.",
            )
        return Reading(
            Column(self.name, "category", found.names, found.spellings), found.values, notices
        )


def _are_strays(cells: Distinct, good: np.ndarray, bad: np.ndarray) -> bool:
    """Whether the words among numbers or dates look like slips, rather than like categories."""
    if not good.any():
        return False
    if matching(cells.trimmed.filter(bad), r"^#[A-Z/0]+[!?]$").all():
        return True
    numbers, words = cells.counts[good].sum(), cells.counts[bad].sum()
    if good.sum() > FEW and bad.sum() <= 3:
        return True
    # A scale such as "1, 2, 3, more", and codes of which some happen to be all digits.
    is_scale = good.sum() <= FEW and words >= 5 and 20 * words >= numbers
    are_codes = bad.sum() > FEW and FEW * words > numbers
    return bool(numbers >= words and not is_scale and not are_codes)


def _long_integers(found: Numbers) -> np.ndarray:
    try:
        whole = found.plain.cast(pa.int64())
    except pa.ArrowInvalid:
        return found.values
    return found.values if whole.null_count else np.asarray(whole)
