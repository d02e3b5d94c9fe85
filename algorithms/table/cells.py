"""A file's cells, before they are given a meaning."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from algorithms.errors import InputError
from algorithms.table.options import ReadOptions

# Spaces of every width, and the invisible characters that exports leave around a cell.
PADDING = " \t\r\n\0\x1a\xa0\u2007\u2009\u200b\u202f\u3000\ufeff"
MISSING = ("", "?")
# Missing among numbers and dates only: a region can be NA.
NOT_AVAILABLE = (*MISSING, "na", "n/a", "#n/a", "nan", "-nan", "nat", "null", "none", "\\n")


@dataclass(frozen=True)
class Cells:
    names: list[str]
    # Text, or numbers and dates where the format stores them as such.
    columns: list[pa.ChunkedArray]
    # Where to find a row in the file, as in "Line 12". May be slow.
    locate: Callable[[int], str]
    understood: ReadOptions
    notices: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()


class BadCell(InputError):
    """The end of a message, whose start says where the cell is and what it holds."""

    def __init__(self, row: int, problem: str) -> None:
        super().__init__(problem)
        self.row = row


class AmbiguousCell(BadCell):
    """A cell with two readings, between which the other columns may decide."""


@dataclass(frozen=True)
class Distinct:
    """A column's different texts, in order of first appearance, so that each is read once."""

    written: pa.Array
    trimmed: pa.Array
    # For each row, an index into the texts.
    codes: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, cells: pa.ChunkedArray) -> "Distinct":
        encoded = as_text(cells).fill_null("").dictionary_encode().combine_chunks()
        codes = encoded.indices.to_numpy()
        return cls(encoded.dictionary, trim(encoded.dictionary), codes, np.bincount(codes))

    def first_row(self, chosen: np.ndarray) -> int:
        return int(chosen[self.codes].argmax())

    def among(self, words: tuple[str, ...]) -> np.ndarray:
        return flags(is_among(self.trimmed, words))


def is_text(cells: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type))


def as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    text = cells.cast(pa.large_string())
    if pa.types.is_timestamp(cells.type):
        return pc.replace_substring_regex(text, r"( 00:00:00)?\.0+$", "")
    return text


def trim(text: pa.Array) -> pa.Array:
    return pc.utf8_trim(text, PADDING)


def is_among(text: pa.Array, words: tuple[str, ...]) -> pa.Array:
    return pc.is_in(pc.utf8_lower(text), pc.utf8_lower(pa.array(words, text.type)))


def blanked(text: pa.Array, where: pa.Array) -> pa.Array:
    return pc.if_else(where, pa.scalar(None, text.type), text)


def matching(text: pa.Array, pattern: str) -> np.ndarray:
    return flags(pc.match_substring_regex(text, pattern))


def flags(truths: pa.Array) -> np.ndarray:
    return np.asarray(truths.fill_null(False))
