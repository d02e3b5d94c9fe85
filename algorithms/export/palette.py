"""The colour of each class, the same in the page and in every picture."""

from itertools import cycle, islice

# Neighbours differ in lightness as well as hue, and the earliest differ most under colour
# blindness. None is so pale or so deep that it is lost on a light or a dark ground.
_COLOURS = (
    "#2f6fde",
    "#f0923b",
    "#12876f",
    "#7cc7f2",
    "#b8323f",
    "#e3cf45",
    "#d98cc4",
    "#6b7280",
    "#7fd6b0",
    "#7b4bb0",
    "#96601f",
    "#b3a4f5",
    "#7a9a1e",
    "#e8577f",
    "#1fa6bd",
    "#f2b8a0",
    "#a8408f",
    "#b4bcc8",
    "#d4571c",
    "#3d6594",
)


def class_colours(n: int) -> list[str]:
    """Beyond twenty classes the colours repeat: nobody could tell more of them apart."""
    return list(islice(cycle(_COLOURS), n))
