"""What the loops over a level read and write."""

from typing import NamedTuple

import numpy as np

from algorithms.growth.words import ENTRY_MASK, count_ones, label_of, unsigned
from algorithms.runtime.jit import helper

HIGH = 127
UNUSABLE = -np.inf
# C4.5's tolerance on weights and scores.
SLACK = 1e-6


class Rules(NamedTuple):
    impurity: int
    # Scores closer than this are tied.
    tolerance: float
    min_leaf: float
    multiway: bool
    quinlan: bool
    # Missing cells join a side, rather than being left out of the score.
    places_missing: bool
    # Only the best gain at a node matters, so others may be too low, and split information 0.
    winner_only: bool


class Nodes(NamedTuple):
    """The nodes of one level. Node i has the words from `bounds[i]` up to `bounds[i + 1]`."""

    bounds: np.ndarray
    counts: np.ndarray
    # By entry.
    rows: np.ndarray
    weights: np.ndarray
    # Not every entry weighs 1 in the scores.
    weighted: bool
    # By class: what its weights are multiplied by, and the classes in alphabetical order.
    tilt: np.ndarray
    class_order: np.ndarray
    # See `criteria.n_log_n`.
    logs: np.ndarray


class Scores(NamedTuple):
    """By node and column."""

    gain: np.ndarray
    split_info: np.ndarray
    # The position of the first word at or above the threshold.
    cut: np.ndarray
    # The branch that scored best for missing cells, or -1.
    missing_side: np.ndarray
    # By column and position: at the first word of each category, its side of the best subset.
    sides: np.ndarray


class Found(NamedTuple):
    """One cell of `Scores`."""

    gain: float
    split_info: float
    cut: int
    missing_side: int


class Children(NamedTuple):
    """The children of node i of a level are those from `first[i]` up to `first[i + 1]`."""

    first: np.ndarray
    counts: np.ndarray
    n_rows: np.ndarray
    # The weight that the node's own test sent to each child. C4.5 turns it into a share.
    known: np.ndarray
    # By entry: its branch, in one byte so as to stay in the cache.
    branch_of: np.ndarray
    # By entry: its branch if that is HIGH or more, or if it is shared, the first of its parts.
    detail: np.ndarray


@helper
def set_branch(word: int, branch: int, children: Children) -> None:
    children.branch_of[word & ENTRY_MASK] = min(branch, HIGH)
    if branch >= HIGH:
        children.detail[word & ENTRY_MASK] = branch


@helper
def send(word: int, child: int, weight: float, children: Children) -> None:
    children.counts[child, label_of(word)] += weight
    children.n_rows[child] += 1


@helper
def weight_of(word: int, nodes: Nodes, weighted: bool) -> float:
    return nodes.weights[word & ENTRY_MASK] * nodes.tilt[label_of(word)] if weighted else 1.0


@helper
def tally(
    line: np.ndarray, first: int, last: int, nodes: Nodes, weighted: bool, counts: np.ndarray
) -> None:
    """Add the class weights of some words to `counts`."""
    if len(counts) == 2 and not weighted:
        ones = count_ones(line, first, last)
        counts[0] += last - first - ones
        counts[1] += ones
        return
    for word in line[unsigned(first) : unsigned(last)]:
        counts[label_of(word)] += weight_of(word, nodes, weighted)
