"""The tree as a Python module: tables of its nodes, and the few lines that walk them."""

from algorithms.columns import missing_words
from algorithms.export.templating import render
from algorithms.rules.conditions import is_hand_leaf, is_hand_test
from algorithms.rules.wording import printable
from algorithms.tree import BLEND, STAY, Split, Tree, phrases
from algorithms.tree.classes import TIE


def python_module(tree: Tree) -> str:
    inner = (~tree.is_leaf).nonzero()[0].tolist()
    ends = (tree.is_leaf | (tree.fallback == STAY)).nonzero()[0].tolist()
    blends = bool((tree.fallback == BLEND).any())
    used = [tree.columns[index] for index in tree.used_columns]
    return render(
        "module.py.jinja",
        tree=tree,
        used=used,
        missing_words=missing_words(used),
        has_dates=any(column.kind == "date" for column in used),
        tests=[_test_line(tree, node) for node in inner],
        answers=[_answer_line(tree, node) for node in ends],
        blends=blends,
        shares=_blend_shares(tree, inner) if blends else {},
        losses=_losses(tree, ends) if blends else {},
        tie=TIE,
    )


def _test_line(tree: Tree, node: int) -> str:
    first, fallback = int(tree.first_child[node]), int(tree.fallback[node])
    splits = [tree.split(node), *tree.surrogates(node)]
    tests = "".join(f"{_test(tree, split, first)!r}, " for split in splits)
    otherwise = {STAY: "stay", BLEND: "blend"}.get(fallback, first + fallback)
    remark = printable(phrases.title(tree, splits[0], room=60))
    return f"{node}: ({tests}{otherwise!r}),  # {remark}" + " [by hand]" * is_hand_test(tree, node)


def _test(tree: Tree, split: Split, first_child: int) -> tuple[object, ...]:
    column = tree.columns[split.column]
    children = tuple(first_child + branch for branch in split.branches)
    if column.is_ordered:
        return column.name, split.keys[1:], children
    categories = (column.categories[int(key)] for key in split.keys)
    return column.name, None, dict(zip(categories, children, strict=True))


def _answer_line(tree: Tree, node: int) -> str:
    answer = tree.label.categories[tree.answer[node]]
    return f"{node}: {answer!r}," + "  # [leaf made by hand]" * is_hand_leaf(tree, node)


def _blend_shares(tree: Tree, inner: list[int]) -> dict[int, tuple[tuple[int, float], ...]]:
    share = tree.branch_share.tolist()
    return {
        node: tuple((child, share[child]) for child in tree.children(node) if share[child])
        for node in inner
        if tree.fallback[node] == BLEND
    }


def _losses(tree: Tree, ends: list[int]) -> dict[int, tuple[float, ...]]:
    losses = tree.class_rule.losses(tree.probabilities[ends])
    return dict(zip(ends, map(tuple, losses.tolist()), strict=True))
