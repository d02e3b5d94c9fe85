"""The open part of a tree, as the data that the browser draws. Its size is that of the screen."""

import heapq
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.export.palette import class_colours
from algorithms.tree import Tree, phrases
from algorithms.tree.placing import tidy_layout
from explorer.figures.markup import percent
from explorer.workspace.tree_view import BRANCHES_AT_A_TIME, LEVELS_IN_REACH, TreeView

# What opens unasked: all of a small tree, or else the largest nodes that fit in this room.
SMALL_TREE = 13
ROOM_ACROSS = 5
ROOM_DOWN = 4
LETTERS_IN_A_NODE = 21
LETTERS_IN_FULL = 600
MOST_CLASSES_IN_A_BAR = 20


@dataclass(frozen=True, eq=False)
class Flags:
    """How to mark nodes. Each array holds a boolean for every node of the tree."""

    # Cut away. A node whose branches are all faded is drawn as the leaf that it became.
    faded: np.ndarray | None = None
    different: np.ndarray | None = None
    # Reached, but not yet decided on: their tests and branches are hidden.
    waiting: np.ndarray | None = None
    next_to_grow: int | None = None
    # The node whose path from the root is lit and opened. Otherwise it is the selected node.
    lit: int | None = None
    # The nodes that open unasked, if not those of `usually_open`.
    unasked: set[int] | None = None


NO_FLAGS = Flags()


def draw_tree(view: TreeView, flags: Flags = NO_FLAGS) -> dict[str, Any]:
    tree = view.tree
    path = tree.path(view.selected if flags.lit is None else flags.lit)
    path = path[-LEVELS_IN_REACH - 1 :]
    top, on_path = path[0], set(path)
    children = _open_branches(view, flags, path)
    places = tidy_layout(children, top)
    answers = {parent: phrases.answers(tree, tree.split(parent)) for parent in children}
    nodes, waiting = [], [(top, int(tree.parent[top]))]
    while waiting:
        node, parent = waiting.pop()
        if node < 0:
            hidden = tree.n_children[parent] - len(children[parent]) + 1
            card: dict[str, Any] = {"title": f"{hidden:,} more branches", "flags": ["more"]}
        else:
            card = _card(tree, node, flags)
            card["answer"] = answers[parent][tree.branch(node)] if node != top else ""
            card["flags"] += ["below-others"] * (node == top != 0)
            card["flags"] += ["lit"] * (node in on_path) + ["open"] * (node in children)
        depth = int(tree.depth[parent]) + 1 if node else 0
        nodes.append(card | {"id": node, "parent": parent, "x": places[node], "depth": depth})
        waiting += [(child, node) for child in reversed(children.get(node, []))]
    return {
        "serial": view.serial,
        "nodes": nodes,
        "selected": view.selected,
        "followed": path[-1],
        "classes": [str(name) for name in tree.label.categories],
        "colours": class_colours(len(tree.label.categories)),
    }


def _open_branches(view: TreeView, flags: Flags, path: list[int]) -> dict[int, list[int]]:
    """The shown children of each open node, parents first. `~node` stands for its other ones."""
    tree, deepest = view.tree, view.tree.depth[path[-1]] + LEVELS_IN_REACH

    def branches(node: int) -> list[int]:
        every = tree.children(node)
        most = view.branches_shown.get(node, BRANCHES_AT_A_TIME)
        shown = sorted({*every[:most], *(each for each in path if each in every[most:])})
        return shown + [~node] * (len(shown) < len(every))

    usual = usually_open(tree, flags) if flags.unasked is None else flags.unasked
    children, queue = {}, path[:1]
    for node in queue:
        if node < 0 or tree.is_leaf[node] or _has(flags.waiting, node):
            continue
        is_open = view.chosen.get(node, node in usual or node in path[:-1])
        if is_open and tree.depth[node] < deepest:
            is_wide = tree.n_children[node] > BRANCHES_AT_A_TIME
            children[node] = branches(node) if is_wide else list(tree.children(node))
            queue += children[node]
    return children


def usually_open(tree: Tree, flags: Flags = NO_FLAGS) -> set[int]:
    if len(tree) <= SMALL_TREE:
        return set(range(len(tree)))
    children: dict[int, range] = {}
    largest_first = [(False, 0.0, 0)]
    while largest_first:
        node = heapq.heappop(largest_first)[-1]
        if tree.is_leaf[node] or tree.depth[node] >= ROOM_DOWN:
            continue
        if tree.n_children[node] > BRANCHES_AT_A_TIME:
            if node:
                continue
            return {0}
        places = tidy_layout(children | {node: tree.children(node)}).values()
        if max(places) - min(places) + 1 <= ROOM_ACROSS or not node:
            children[node] = tree.children(node)
            for child in children[node]:
                entry = (_is_cut(tree, child, flags), -float(tree.weight[child]), child)
                heapq.heappush(largest_first, entry)
    return set(children)


def _card(tree: Tree, node: int, flags: Flags) -> dict[str, Any]:
    weight, is_waiting = float(tree.weight[node]), _has(flags.waiting, node)
    is_faded = _has(flags.faded, node)
    is_leaf = tree.is_leaf[node] or (_is_cut(tree, node, flags) and not is_faded)
    card: dict[str, Any] = {
        "rows": phrases.amount(weight),
        "share": weight / float(tree.weight[0]),
        "mix": _mix(tree.counts[node]),
    }
    if is_waiting:
        card["title"] = "next to grow" if node == flags.next_to_grow else "waiting"
    elif is_leaf:
        answer = card["class"] = int(tree.answer[node])
        card["title"] = str(tree.label.categories[answer])
        card["detail"] = _purity(tree.counts[node, answer] / weight) if weight else "no rows"
    else:
        split = tree.split(node)
        card["title"] = tree.columns[split.column].name
        card["detail"] = phrases.question(tree, split, LETTERS_IN_A_NODE)
        card["full"] = phrases.title(tree, split, LETTERS_IN_FULL)
    marks = {
        "leaf": is_leaf and not is_waiting,
        "branching": not tree.is_leaf[node] and not is_waiting,
        "waiting": is_waiting,
        "faded": is_faded,
        "different": _has(flags.different, node),
        "hand": tree.by_hand[node] and not is_waiting,
    }
    return card | {"flags": [name for name, is_set in marks.items() if is_set]}


def _purity(share: float) -> str:
    """Rounding never makes a mixed leaf look pure."""
    return "over 99%" if 0.995 <= share < 1 - 1e-9 else f"{percent(share, 0)} of its rows"


def _mix(counts: np.ndarray) -> list[tuple[int, float]]:
    """The largest classes, in their usual order, each with its share of the node."""
    largest = np.sort(np.argsort(-counts, kind="stable")[:MOST_CLASSES_IN_A_BAR])
    return [(int(k), round(float(counts[k] / counts.sum()), 4)) for k in largest if counts[k] > 0]


def _is_cut(tree: Tree, node: int, flags: Flags) -> bool:
    if flags.faded is None or tree.is_leaf[node]:
        return False
    return bool(flags.faded[tree.first_child[node] : tree.first_child[node + 1]].all())


def _has(mask: np.ndarray | None, node: int) -> bool:
    return mask is not None and bool(mask[node])
