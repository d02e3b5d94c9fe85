"""Users' text and counts, made fit for a one-line message."""

from collections.abc import Sequence

LONGEST_QUOTE = 40
LONGEST_LIST = 5


def quoted(text: str) -> str:
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:LONGEST_QUOTE])
    return f'"{shown}…"' if len(text) > LONGEST_QUOTE else f'"{shown}"'


def listed(texts: Sequence[str]) -> str:
    shown = ", ".join(map(quoted, texts[:LONGEST_LIST]))
    others = len(texts) - LONGEST_LIST
    return f"{shown} and {others:,} more" if others > 0 else shown


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
