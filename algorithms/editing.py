"""Changing a tree by hand. Each edit returns a new fit, in which the node keeps its number."""

from collections.abc import Collection
from dataclasses import replace
from math import isfinite

import numpy as np

from algorithms.columns import Column
from algorithms.dataset import Rows
from algorithms.errors import InputError
from algorithms.growth import grow
from algorithms.growth.node_search import NodeSearch
from algorithms.growth.operators import Limits, terminal
from algorithms.growth.scoring import branch_table, score_split
from algorithms.learning import Fit, learn_on, prune
from algorithms.pruning.cost_complexity import Sequence
from algorithms.pruning.outcome import Pruned, merge_agreeing, protected
from algorithms.runtime.progress import Progress, silent
from algorithms.tree import BLEND, STAY, Mark, Missing, Split, Tree, routing
from algorithms.tree.surgery import graft, stump


def hand_test(
    fit: Fit,
    node: int,
    column: int,
    threshold: float | None = None,
    categories: Collection[int] | None = None,
) -> Split:
    """A test at a threshold, or on the codes that answer yes, or else the column's best here."""
    described = fit.dataset.columns[column]
    if threshold is not None and described.is_ordered:
        if not isfinite(threshold):
            raise InputError("A threshold must be a finite number.")
        return Split.at(column, threshold)
    if categories is not None and not described.is_ordered:
        if not set() < set(categories) < set(range(len(described.categories))):
            raise InputError(f"Choose some of the categories of {described.name!r}, but not all.")
        return Split.among(column, categories, range(len(described.categories)))
    search = NodeSearch(fit.presorted, fit.tree, _rows_at(fit, node), fit.rows)
    if column not in search.usable:
        raise InputError(f"No test on {described.name!r} divides the rows of this node.")
    return search.best_splits(np.array([column]))[0]


def split_by_hand(fit: Fit, node: int, split: Split) -> Fit:
    """Give the node this test. Its branches are leaves until they are grown or split in turn."""
    rows = _rows_at(fit, node)
    table, missing = branch_table(fit.tree, split, fit.dataset, rows)
    if table.any(axis=1).sum() + (split.asks_if_missing and missing.any()) < 2:
        raise InputError("That test sends every row of this node the same way.")
    return _impose(fit, node, rows, split, Mark.HAND_SPLIT)


def make_leaf(fit: Fit, node: int) -> Fit:
    return _grafted(fit, node, _leaf(fit, node, Mark.HAND_LEAF))


def bare_root(fit: Fit) -> Fit:
    """The start of a tree built by hand."""
    return _grafted(fit, 0, _leaf(fit, 0, Mark.HAND_BRANCH))


def grow_step(fit: Fit, node: int) -> Fit:
    """Give the node the learner's own test, and stop there."""
    settings, depth = fit.settings, int(fit.tree.depth[node])
    limit = depth + 1 if settings.max_depth is None else min(depth + 1, settings.max_depth)
    rows = _rows_at(fit, node)
    step = grow(
        fit.presorted, rows, replace(settings, max_depth=limit), depth=depth, training=fit.rows
    )
    if len(step) == 1:
        raise InputError("The learner stops here: with these settings, this node is a leaf.")
    return _impose(fit, node, rows, step.split(0), Mark.HAND_STEP)


def grow_subtree(fit: Fit, node: int, progress: Progress = silent) -> Fit:
    """Hand the node back to the learner, which grows and prunes it as it did the rest."""
    if node == 0:
        return learn_on(fit.presorted, fit.dataset.rows, fit.settings, progress)
    return _regrown(fit, node, progress)


def pinned_columns(edited: Tree) -> list[Column]:
    """The columns of the hand-made tests, and of the tests above any edit."""
    tested = edited.splits.column[edited.first_split[:-1][protected(edited)]]
    return [edited.columns[index] for index in np.unique(tested)]


def replay(edited: Tree, fit: Fit, progress: Progress = silent) -> Fit:
    """The edits of one tree, made again on a fit with other rows, columns or settings.

    Hand-made nodes and the tests above them stay. Everything else is learnt afresh. The fit must
    have the `pinned_columns`. Another learner keeps no edits.
    """
    if edited.settings.algorithm != fit.settings.algorithm or not edited.by_hand.any():
        return fit
    index = {column.name: at for at, column in enumerate(fit.dataset.columns)}
    pinned = protected(edited)
    for old in np.flatnonzero(np.append(True, pinned[edited.parent[1:]])).tolist():
        node = _find(fit.tree, [edited.branch(step) for step in edited.path(old)[1:]])
        if node is None or not fit.tree.weight[node]:
            continue
        if pinned[old]:
            split = edited.split(old)
            split = replace(split, column=index[edited.columns[split.column].name])
            fit = _impose(fit, node, _rows_at(fit, node), split, Mark(edited.mark[old]))
        elif edited.by_hand[old]:
            fit = _grafted(fit, node, _leaf(fit, node, Mark(edited.mark[old])))
        else:
            fit = _regrown(fit, node, progress)
    return fit


def restore(saved: Tree, fit: Fit, progress: Progress = silent) -> Fit:
    """A saved tree on its own data, exactly as it was saved. `fit` has the same settings.

    Where the learner arrives at it again, its growth and pruning can be watched too.
    """
    again = replay(saved, fit, progress)
    arrays = [(tree.n_children, tree.fallback, *tree.splits) for tree in (saved, again.tree)]
    return again if all(map(np.array_equal, *arrays)) else _grafted(fit, 0, saved)


def _find(tree: Tree, branches: list[int]) -> int | None:
    node = 0
    for branch in branches:
        if tree.is_leaf[node]:
            return None
        node = tree.children(node)[branch]
    return node


def _rows_at(fit: Fit, node: int) -> Rows:
    if not fit.tree.weight[node]:
        raise InputError("No rows reach this branch, so there is nothing to divide.")
    return routing.rows_at(fit.tree, node, fit.dataset, fit.rows)


def _leaf(fit: Fit, node: int, mark: Mark) -> Tree:
    counts, marks = fit.tree.counts[[node]], np.array([mark], np.int8)
    return replace(stump(fit.tree, [], STAY), counts=counts, mark=marks)


def _impose(fit: Fit, node: int, rows: Rows, split: Split, mark: Mark) -> Fit:
    tree, dataset = fit.tree, fit.dataset
    policy, splits = fit.settings.preset.missing, [split]
    scored = score_split(tree, split, dataset, rows)
    fallback = int(scored.tables[0].sum(axis=1).argmax())
    if policy == Missing.SHARE:
        fallback = BLEND
    elif policy == Missing.SURROGATES:
        splits += NodeSearch(fit.presorted, tree, rows, fit.rows).surrogates(split)
    elif scored.missing_side[0] >= 0 or split.asks_if_missing:
        fallback = max(int(scored.missing_side[0]), 0)

    branches = routing.divide(stump(tree, splits, fallback), 0, dataset, rows)
    counts = np.array([dataset.class_counts(part) for part in (rows, *branches)])
    if policy == Missing.SURROGATES:
        yes, no = counts[1:].sum(axis=1)
        fallback = STAY if yes == no else int(no > yes)
    limits = Limits.of(fit.settings)
    n_rows = np.array([len(part.indices) for part in (rows, *branches)])
    marks = terminal(counts, n_rows, int(tree.depth[node]) + 1, limits)
    marks[marks == Mark.SPLIT] = Mark.HAND_BRANCH
    marks[0] = mark
    return _grafted(fit, node, replace(stump(tree, splits, fallback), counts=counts, mark=marks))


def _regrown(fit: Fit, node: int, progress: Progress) -> Fit:
    tree, settings, rows = fit.tree, fit.settings, _rows_at(fit, node)
    grown = grow(
        fit.presorted, rows, settings, progress, depth=int(tree.depth[node]), training=fit.rows
    )
    if settings.pruning != "cost_complexity":
        set_aside = routing.held_out_rows_at(tree, node, fit.dataset, fit.set_aside)
        part = Fit(fit.presorted, rows, set_aside, grown, Pruned.untouched(grown))
        pruned = prune(part, progress).pruned
    elif settings.leaf_price is None and fit.is_too_small_to_validate:
        pruned = merge_agreeing(grown)
    else:
        # At the price that the rest of the tree paid.
        pruned = Sequence.of(grown).prune(fit.pruned.price)
    return _grafted(fit, node, pruned.tree)


def _grafted(fit: Fit, node: int, subtree: Tree) -> Fit:
    tree = graft(fit.tree, node, subtree)
    pruned = replace(Pruned.untouched(tree), price=fit.pruned.price)
    return replace(fit, grown=tree, pruned=pruned, validation=None)
