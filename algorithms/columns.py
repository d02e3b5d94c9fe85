"""What a tree knows about a column, with or without the table that it came from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal

Kind = Literal["number", "date", "category"]
Category = str | int | float | bool

EPOCH = datetime(1970, 1, 1)
DAY = 86_400


@dataclass(frozen=True)
class Column:
    """Every cell is a float: a number, seconds since 1970, or an index into `categories`.

    NaN is a missing cell.
    """

    name: str
    kind: Kind
    categories: tuple[Category, ...] = ()
    # Other ways in which the file wrote a category: {" paris": "Paris"}.
    spellings: Mapping[str, Category] = field(default_factory=dict)
    # How the file wrote numbers and dates, so that a file to predict is read alike.
    decimal: Literal[".", ","] | None = None
    day_first: bool | None = None
    # Words that were declared to mean missing, besides the usual ones.
    missing: tuple[str, ...] = ()

    @property
    def is_ordered(self) -> bool:
        return self.kind != "category"

    def show(self, value: float) -> str:
        """A cell or threshold as text, never rounded."""
        if value != value:
            return "missing"
        if self.kind == "category":
            return str(self.categories[int(value)])
        if self.kind == "date":
            moment = EPOCH + timedelta(seconds=value)
            return moment.isoformat(" ") if value % DAY else moment.date().isoformat()
        return repr(float(value) + 0.0).removesuffix(".0")


def missing_words(columns: Iterable[Column]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word for column in columns for word in column.missing))
