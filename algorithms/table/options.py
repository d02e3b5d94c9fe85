"""What a user can tell the reader."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from algorithms.columns import Kind
from algorithms.errors import InputError

Decimal = Literal[".", ","]


@dataclass(frozen=True)
class ReadOptions:
    """None leaves the choice to the reader."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: Decimal | None = None
    # Counted from 1; 0 says that the file has no column names.
    header_line: int | None = None
    day_first: bool | None = None
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    # Words that mean missing, besides the usual ones.
    missing: Sequence[str] = ()
    merge_spellings: bool = True

    def __post_init__(self) -> None:
        words = [self.missing] if isinstance(self.missing, str) else self.missing or ()
        object.__setattr__(self, "missing", tuple(str(word).strip() for word in words))
        object.__setattr__(self, "kinds", dict(self.kinds or {}))
        if self.separator in ("tab", r"\t"):
            object.__setattr__(self, "separator", "\t")
        mark = self.separator
        if mark is not None and (len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0'):
            raise InputError(f"The separator must be one character such as ; or tab, not {mark!r}.")
        if self.decimal not in (None, *get_args(Decimal)):
            raise InputError(f"The decimal mark must be a point or a comma, not {self.decimal!r}.")
        if self.header_line is not None and self.header_line < 0:
            raise InputError("The header line is counted from 1, or is 0 for no column names.")
        for kind in self.kinds.values():
            if kind not in get_args(Kind):
                raise InputError(f"A column's kind is number, date or category, not {kind!r}.")
