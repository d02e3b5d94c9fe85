"""C4.5's pruning: collapsing, then pessimistic estimates of error with subtree raising."""

from dataclasses import replace
from math import sqrt
from statistics import NormalDist

import numpy as np

from algorithms.dataset import Dataset, Rows, block_of
from algorithms.pruning.outcome import Pruned, nothing_weighed, protected
from algorithms.runtime.jit import helper, kernel
from algorithms.runtime.progress import Progress
from algorithms.tree import Mark, Missing, Tree, routing, walk
from algorithms.tree.classes import TIE
from algorithms.tree.surgery import answered, cut

# The simpler tree wins unless it is estimated to make this many more errors.
ALLOWANCE = 0.1


def collapse(tree: Tree) -> Pruned:
    """Make a leaf of every subtree that makes no fewer training errors than its root alone."""
    errors = tree.class_rule.risks(tree.counts, tree.answer)
    useless = (
        tree.sum_below(errors * tree.is_leaf) >= errors - 0.001 * tree.class_rule.least_mistake
    )
    return Pruned(*cut(tree, useless & ~protected(tree)), "merge")


def prune_pessimistic(
    start: Pruned, grown: Tree, dataset: Dataset, rows: Rows, progress: Progress
) -> Pruned:
    """Go on from `start`, a first cut of `grown`."""
    tree = start.tree
    routes, vote = routing.routes_of(tree, tree.used_columns), routing.votes(tree)
    block = block_of(dataset.cells, tree.used_columns, rows.indices)
    labels, confidence = dataset.labels[rows.indices], float(tree.settings.confidence)
    z = NormalDist().inv_cdf(1 - confidence)
    counts, trial = tree.counts.copy(), tree.counts.copy()
    # Under priors or costs, a row counts for more or less than one, but the total stays the same.
    rule = tree.class_rule
    unit = np.average(rule.altered_priors(), weights=dataset.class_counts(dataset.rows))
    balance = rule.altered_priors() / unit
    costs = np.empty((0, 0)) if rule.costs is None else rule.costs * rule.weights[:, None] / unit
    # Raising reshuffles rows, which the other learners' routes for missing cells do not allow for.
    may_raise = tree.settings.preset.missing == Missing.SHARE and not tree.by_hand.any()
    keep, weighed = protected(tree), nothing_weighed(tree)

    def estimate(table: np.ndarray, nodes: np.ndarray | slice) -> np.ndarray:
        return _estimates(table[nodes], balance, costs, confidence, z)

    # By place in the tree: the node that now stands there, and its subtree's estimate and leaves.
    stand_in, leaves = np.arange(len(tree)), np.ones(len(tree))
    subtree = estimate(counts, stand_in)
    is_cut = np.zeros(len(tree), bool)
    waiting = [(0, np.arange(len(labels)), rows.weights, False)] if len(tree) > 1 else []
    while waiting:
        progress("Pruning", 0.5)
        node, here, weights, children_are_pruned = waiting.pop()
        first, width = int(routes.first_child[node]), int(routes.n_children[node])
        children = slice(first, first + width)
        if not children_are_pruned:
            waiting.append((node, here, weights, True))
            inner = routes.n_children[children].nonzero()[0].tolist()
            if inner:
                bounds, below, parts = walk.divide(here, weights, block, routes, node, vote)
            for branch in inner:
                part = slice(bounds[branch], bounds[branch + 1])
                waiting.append((first + branch, below[part], parts[part], False))
            continue

        as_leaf, as_subtree = estimate(counts, slice(node, node + 1))[0], subtree[children].sum()
        largest = first + _largest(counts[children], routes.is_ordered[routes.first_split[node]])
        as_branch = as_leaf if may_raise else np.inf
        if may_raise and routes.n_children[largest]:
            reached = walk.pour(here, weights, block, routes, largest, vote, labels, trial)
            as_branch = estimate(trial, reached).sum()
        subtree[node], leaves[node] = as_subtree, leaves[children].sum()
        shown_branch = as_branch if may_raise and routes.n_children[largest] else np.nan
        weighed[stand_in[node]] = as_leaf, as_subtree, shown_branch, leaves[node]
        if keep[node]:
            continue
        if as_leaf - min(as_subtree, as_branch) - ALLOWANCE < TIE:
            routes.n_children[node], is_cut[stand_in[node]] = 0, True
            subtree[node], leaves[node] = as_leaf, 1
        elif as_branch - as_subtree - ALLOWANCE < TIE:
            for array in (stand_in, *routes[:5]):
                array[node] = array[largest]
            reached = walk.pour(here, weights, block, routes, node, vote, labels, counts)
            subtree[reached] = estimate(counts, reached)
            waiting.append((node, here, weights, False))

    # Counts were kept by place, and the nodes that stand there now take them. Higher places win.
    own_counts, taken = counts.copy(), np.unique(stand_in, return_index=True)
    own_counts[taken[0]] = counts[taken[1]]
    marks = np.where((tree.mark == Mark.EMPTY) & own_counts.any(axis=1), Mark.FEW_ROWS, tree.mark)
    was_pure = (marks == Mark.PURE) & (np.count_nonzero(own_counts > TIE, axis=1) > 1)
    marks = np.where(was_pure, Mark.PRUNED, marks).astype(np.int8)
    pruned, origin = cut(replace(tree, counts=own_counts, mark=marks), is_cut, stand_in=stand_in)
    all_weighed = nothing_weighed(grown)
    all_weighed[start.origin] = weighed
    return Pruned(answered(pruned), start.origin[origin], "pessimistic", all_weighed)


@kernel
def _largest(counts: np.ndarray, is_threshold: bool) -> int:
    """The last of the heaviest branches, in C4.5's order, which puts `<=` before `>`."""
    largest, most = 0, 0.0
    for step in range(len(counts)):
        branch, weight = len(counts) - 1 - step if is_threshold else step, 0.0
        for k in range(counts.shape[1]):
            weight += counts[branch, k]
        if most - weight < TIE:
            largest, most = branch, weight
    return largest


@helper
def _upper_limit(weight: float, errors: float, z: float) -> float:
    """The upper confidence limit on a number of errors, with a correction for continuity."""
    if errors + 0.5 >= weight:
        return max(weight, errors)
    rate, square = (errors + 0.5) / weight, z * z / weight
    spread = z * sqrt(rate * (1 - rate) / weight + square / (4 * weight))
    return weight * (rate + square / 2 + spread) / (1 + square)


@kernel
def _estimates(
    counts: np.ndarray, balance: np.ndarray, costs: np.ndarray, confidence: float, z: float
) -> np.ndarray:
    """The pessimistic number of errors of each row of class counts, as a leaf."""
    estimates = np.zeros(len(counts))
    for node in range(len(counts)):
        weight, majority = 0.0, 0.0
        for k in range(counts.shape[1]):
            weight += counts[node, k] * balance[k]
            majority = max(majority, counts[node, k] * balance[k])
        errors = np.inf if len(costs) else weight - majority
        for answer in range(len(costs)):
            cost = 0.0
            for k in range(counts.shape[1]):
                cost += counts[node, k] * costs[k, answer]
            errors = min(errors, cost)
        if weight < TIE:
            continue
        if errors >= 1:
            estimates[node] = _upper_limit(weight, errors, z)
        else:
            # The normal approximation fails here: interpolate from the exact limit for no errors.
            at_none = weight * (1 - confidence ** (1 / weight))
            estimates[node] = at_none + errors * (_upper_limit(weight, 1.0, z) - at_none)
    return estimates
