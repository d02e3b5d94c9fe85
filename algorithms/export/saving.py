"""A tree as JSON. docs/exports.md describes the format."""

import json
from dataclasses import asdict
from typing import Any

from algorithms.columns import Column
from algorithms.tree import BLEND, STAY, Mark, Split, Tree

FORMAT = "splitscope-tree"
VERSION = 1
FALLBACK_NAMES = {STAY: "stay", BLEND: "blend"}


def save_tree(tree: Tree) -> str:
    """One line for each column and node, so that the file can be read and compared."""
    # Settings may hold NumPy's numbers, as a grid search passes them.
    encode = json.JSONEncoder(
        ensure_ascii=False, allow_nan=False, default=lambda number: number.item()
    ).encode
    head = {
        "format": FORMAT,
        "version": VERSION,
        "settings": asdict(tree.settings),
        "label": _column(tree.label),
        "class_weights": tree.class_rule.weights.tolist(),
    }
    lists = {
        "columns": map(_column, tree.columns),
        "nodes": (_node(tree, node) for node in range(len(tree))),
    }
    entries = [f' "{key}": {encode(value)}' for key, value in head.items()]
    for key, items in lists.items():
        entries.append(f' "{key}": [\n  ' + ",\n  ".join(map(encode, items)) + "\n ]")
    return "{\n" + ",\n".join(entries) + "\n}\n"


def _column(column: Column) -> dict[str, Any]:
    return {key: value for key, value in asdict(column).items() if value not in (None, (), {})}


def _node(tree: Tree, node: int) -> dict[str, Any]:
    saved = {
        "counts": [int(n) if n.is_integer() else n for n in tree.counts[node].tolist()],
        "answer": int(tree.answer[node]),
        "mark": Mark(tree.mark[node]).name.lower(),
    }
    if tree.is_leaf[node]:
        return saved
    tests = [_test(tree, split) for split in (tree.split(node), *tree.surrogates(node))]
    fallback = int(tree.fallback[node])
    return saved | {"tests": tests, "otherwise": FALLBACK_NAMES.get(fallback, fallback)}


def _test(tree: Tree, split: Split) -> dict[str, Any]:
    if tree.columns[split.column].is_ordered:
        return {"column": split.column, "thresholds": split.keys[1:], "branches": split.branches}
    codes = list(map(int, split.keys))
    return {"column": split.column, "categories": codes, "branches": split.branches}
