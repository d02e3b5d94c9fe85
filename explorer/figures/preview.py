"""As much of an export as a page can show without slowing down."""

from base64 import b64encode
from typing import Literal, NamedTuple

_MOST_CHARACTERS = 40_000
_LARGEST_PAGE = 1_000_000


class Preview(NamedTuple):
    # A page that is too large is not shown: its first lines would say nothing.
    kind: Literal["text", "picture", "page", "too large"]
    content: str
    # The share of the file that is shown.
    share: float = 1.0


def preview(text: str, media_type: str) -> Preview:
    if media_type.startswith("image/"):
        return Preview("picture", f"data:{media_type};base64,{b64encode(text.encode()).decode()}")
    if media_type == "text/html":
        return Preview("page", text) if len(text) <= _LARGEST_PAGE else Preview("too large", "")
    start = text[:_MOST_CHARACTERS]
    return Preview("text", start, len(start) / len(text))
