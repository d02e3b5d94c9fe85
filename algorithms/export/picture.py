"""The top of a tree as an SVG picture. The template draws what is measured here."""

from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple
from unicodedata import east_asian_width

from algorithms.export.layout import Layout, lay_out
from algorithms.export.palette import class_colours
from algorithms.export.templating import render
from algorithms.rules import Wording
from algorithms.rules.conditions import is_hand_leaf, is_hand_test
from algorithms.rules.wording import printable
from algorithms.tree import Tree, phrases

_BOX_WIDTH, _BOX_HEIGHT = 168, 66
_ACROSS, _DOWN, _MARGIN = 182, 120, 20
_TEXT_ROOM, _NARROWEST, _LEGEND_LINE = 148, 480, 22
_WIDEST_EDGE = 16
_QUESTION_ROOM = 24
_MOST_IN_LEGEND = 20


class _Stretch(NamedTuple):
    """One class's part of a bar or an edge, from 0 to 1."""

    start: float
    size: float
    colour: str


@dataclass(frozen=True)
class _Box:
    x: float
    y: float
    heading: str
    detail: str
    # Thresholds are squeezed to fit, never cut.
    is_squeezed: bool
    tooltip: str
    rows: str
    mix: list[_Stretch]
    # A leaf's class colour.
    colour: str | None
    # How many leaves are folded away below it.
    folded: int
    by_hand: bool


@dataclass(frozen=True)
class _Edge:
    start: tuple[float, float]
    end: tuple[float, float]
    width: float
    mix: list[_Stretch]
    label: str
    label_at: tuple[float, float]
    label_width: float


def svg_picture(tree: Tree) -> str:
    layout = lay_out(tree)
    width = max(layout.width * _ACROSS - (_ACROSS - _BOX_WIDTH), _NARROWEST) + 2 * _MARGIN
    legend = _legend(tree, width)
    picture = _Picture(tree, layout, width, legend[-1][1] + 28)
    boxes = [picture.box(node) for node in sorted(layout.left)]
    shown = sum(bool(tree.is_leaf[node]) for node in layout.left)
    caption = f"{tree.settings.preset.title} tree · {picture.wording.rows(0)} · "
    if shown < tree.n_leaves:
        caption += f"folded to its top, showing {shown} of {tree.n_leaves:,} leaves"
    else:
        caption += "1 leaf" if shown == 1 else f"{shown} leaves"
    return render(
        "picture.svg.jinja",
        width=width,
        height=max(box.y for box in boxes) + _BOX_HEIGHT + 50,
        margin=_MARGIN,
        box_width=_BOX_WIDTH,
        box_height=_BOX_HEIGHT,
        text_room=_TEXT_ROOM,
        title=_fitted(f"Predicting {tree.label.name}", width - 2 * _MARGIN, 17),
        legend=legend,
        edges=[edge for node in layout.children for edge in picture.edges(node)],
        boxes=boxes,
        caption=caption,
    )


def class_mix(tree: Tree, node: int) -> list[_Stretch]:
    present = tree.counts[node].nonzero()[0]
    colours = class_colours(len(tree.label.categories))
    shares = (tree.counts[node, present] / tree.weight[node]).tolist()
    starts = accumulate(shares, initial=0.0)
    return list(map(_Stretch, starts, shares, (colours[code] for code in present)))


class _Picture:
    def __init__(self, tree: Tree, layout: Layout, width: float, top: float) -> None:
        self.tree, self.layout, self.top = tree, layout, top
        self.wording = Wording(tree)
        self.indent = (width - (layout.width - 1) * _ACROSS - _BOX_WIDTH) / 2
        self.leaves_below = tree.sum_below(tree.is_leaf)

    def corner(self, node: int) -> tuple[float, float]:
        x = self.indent + self.layout.left[node] * _ACROSS
        return x, self.top + int(self.tree.depth[node]) * _DOWN

    def box(self, node: int) -> _Box:
        tree, colour, folded, is_threshold = self.tree, None, 0, False
        if tree.is_leaf[node]:
            answer, weight = tree.answer[node], tree.weight[node]
            heading = title = str(tree.label.categories[answer])
            detail = "no rows reach it"
            if weight:
                detail = f"{self.wording.percent(tree.counts[node, answer] / weight)} of its rows"
            colour = class_colours(len(tree.label.categories))[answer]
        else:
            split = tree.split(node)
            heading, title = tree.columns[split.column].name, phrases.title(tree, split, 1_000)
            detail = phrases.question(tree, split, _QUESTION_ROOM)
            is_threshold = tree.columns[split.column].is_ordered
            shown = self.layout.children.get(node, [])
            folded = int(self.leaves_below[node] - self.leaves_below[shown].sum())
        return _Box(
            *self.corner(node),
            heading=_fitted(heading, _TEXT_ROOM, 14),
            detail=detail if is_threshold else _fitted(detail, _TEXT_ROOM, 12),
            is_squeezed=is_threshold and _width(detail, 12) > _TEXT_ROOM,
            tooltip=printable(f"{title} {self.wording.evidence(node)}"),
            rows=f"{tree.weight[node]:,.0f}" if tree.weight[node] >= 1e3 else _few(tree, node),
            mix=class_mix(tree, node),
            colour=colour,
            folded=folded,
            by_hand=is_hand_test(tree, node) or is_hand_leaf(tree, node),
        )

    def edges(self, node: int) -> list[_Edge]:
        tree, children = self.tree, self.layout.children[node]
        labels = phrases.answers(tree, tree.split(node))
        x, y = self.corner(node)
        edges = []
        for place, child in enumerate(children):
            start = x + _BOX_WIDTH * (0.2 + 0.6 * (place + 0.5) / len(children)), y + _BOX_HEIGHT
            left, top = self.corner(child)
            end = left + _BOX_WIDTH / 2, top
            label = _fitted(labels[tree.branch(child)], _TEXT_ROOM, 12)
            # Midway, the labels of many branches, or long ones, would run into each other.
            is_midway = labels == ["yes", "no"]
            midway = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
            edges.append(
                _Edge(
                    start,
                    end,
                    max(_WIDEST_EDGE * tree.weight[child] / tree.weight[0], 1.5),
                    class_mix(tree, child),
                    label,
                    midway if is_midway else (end[0], top - 14),
                    _width(label, 12) + 16,
                )
            )
        return edges


def _few(tree: Tree, node: int) -> str:
    return phrases.amount(float(tree.weight[node]))


def _legend(tree: Tree, width: float) -> list[tuple[float, float, str, str | None]]:
    """Each class's place, name and colour, in as many lines as they need."""
    classes = tree.label.categories[:_MOST_IN_LEGEND]
    entries: list[tuple[str, str | None]] = [
        (_fitted(str(name), 220, 13), colour)
        for name, colour in zip(classes, class_colours(len(classes)), strict=True)
    ]
    if others := len(tree.label.categories) - len(classes):
        entries.append((f"and {others:,} more", None))
    placed, x, y = [], float(_MARGIN), 56.0
    for name, colour in entries:
        room = _width(name, 13) + 34
        if x + room > width:
            x, y = _MARGIN, y + _LEGEND_LINE
        placed.append((x, y, name, colour))
        x += room
    return placed


def _width(text: str, size: float) -> float:
    """An estimate on the wide side, since the viewer chooses the font."""
    return size * sum(map(_ems, text))


def _ems(letter: str) -> float:
    if east_asian_width(letter) in "WF" or letter in "MWmw@%…":
        return 0.95
    return 0.32 if letter in " fijlrtI.,:;'-" else 0.7 if letter.isupper() else 0.58


def _fitted(text: str, room: float, size: float) -> str:
    text = printable(text)
    if _width(text, size) <= room:
        return text
    ends = accumulate(size * _ems(letter) for letter in text)
    return text[: sum(end <= room - size for end in ends)].rstrip() + "…"
