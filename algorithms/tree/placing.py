"""Where the open nodes of a tree stand, in widths of one node."""

from collections.abc import Mapping, Sequence


def tidy_layout(children: Mapping[int, Sequence[int]], top: int = 0) -> dict[int, float]:
    """Each parent is centred over its children, and subtrees are as close as their outlines allow.

    `children` lists parents before their children, starting from `top`.
    """
    offset: dict[int, float] = {}
    # By subtree: its leftmost and rightmost place at each depth, measured from its top.
    outlines: dict[int, tuple[list[float], list[float]]] = {}
    for parent in reversed(list(children)):
        left: list[float] = []
        right: list[float] = []
        for child in children[parent]:
            own_left, own_right = outlines.pop(child, ([0.0], [0.0]))
            shift = max((a - b + 1 for a, b in zip(right, own_left, strict=False)), default=0.0)
            offset[child] = shift
            left += [x + shift for x in own_left[len(left) :]]
            right[: len(own_right)] = [x + shift for x in own_right]
        middle = offset[children[parent][-1]] / 2
        for child in children[parent]:
            offset[child] -= middle
        outlines[parent] = ([0.0, *(x - middle for x in left)], [0.0, *(x - middle for x in right)])
    places = {top: 0.0}
    for parent, below in children.items():
        places.update({child: places[parent] + offset[child] for child in below})
    return places
