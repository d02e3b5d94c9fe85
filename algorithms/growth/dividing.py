"""Giving each entry of a level its branch."""

from typing import NamedTuple

import numpy as np

from algorithms.growth.nodes import SLACK, Nodes, Scores, tally
from algorithms.growth.words import (
    ENTRY_MASK,
    MISSING_RANK,
    count_run,
    first_missing,
    label_of,
    place,
    rank_at,
)
from algorithms.runtime.jit import helper, kernel
from algorithms.tree import BLEND, STAY, Missing

_SHARE, _SURROGATES = int(Missing.SHARE), int(Missing.SURROGATES)
AS_TESTS, AS_SURROGATES, FOR_KEYS_ONLY = range(3)


class Children(NamedTuple):
    """The children of node i of a level are those from `first[i]` up to `first[i + 1]`."""

    first: np.ndarray
    counts: np.ndarray
    n_rows: np.ndarray
    # The weight that the node's own test sent to each child.
    known: np.ndarray


@helper
def _send(word: int, child: int, weight: float, children: Children) -> None:
    children.counts[child, label_of(word)] += weight
    children.n_rows[child] += 1


@helper
def _send_run(
    line: np.ndarray,
    first: int,
    last: int,
    node: int,
    branch: int,
    purpose: int,
    nodes: Nodes,
    weighted: bool,
    branch_of: np.ndarray,
    children: Children,
) -> None:
    run, child = line[place(first) : place(last)], children.first[node] + branch
    if purpose == AS_TESTS and not weighted:
        for word in run:
            branch_of[word & ENTRY_MASK] = branch
        tally(line, first, last, nodes, False, children.counts[child])
        children.n_rows[child] += last - first
    elif purpose != FOR_KEYS_ONLY:
        for word in run:
            if purpose == AS_TESTS or branch_of[word & ENTRY_MASK] < 0:
                branch_of[word & ENTRY_MASK] = branch
                _send(word, child, nodes.weights[word & ENTRY_MASK], children)


@helper
def _note_key(keys: np.ndarray, at: int, branch: int, below: int, entry: int) -> int:
    keys[at, 0], keys[at, 1], keys[at, 2] = branch, below, entry
    return at + 1


@kernel
def apply_tests(
    words: np.ndarray,
    tests: np.ndarray,
    purpose: int,
    n_groups: np.ndarray,
    multiway: bool,
    nodes: Nodes,
    weighted: bool,
    scores: Scores,
    branch_of: np.ndarray,
    children: Children,
) -> tuple[np.ndarray, np.ndarray]:
    """Give entries a branch by each (node, column, branch of low values) in turn.

    Surrogates take only the entries that are left. Returns each test's number of keys, and the
    keys as (branch, entry just below, entry at the key), with -1 for no entry.
    """
    room = 0
    for test in range(len(tests)):
        node, column = tests[test, 0], tests[test, 1]
        size = nodes.bounds[node + 1] - nodes.bounds[node]
        room += max(n_groups[column] if multiway else min(n_groups[column], size), 2)
    n_keys, keys = np.empty(len(tests), np.int64), np.empty((room, 3), np.int64)
    written = _apply_each(
        words, tests, purpose, n_groups, multiway, nodes, weighted, scores,
        branch_of, children, n_keys, keys,
    )  # fmt: skip
    return n_keys, keys[:written]


@helper
def _apply_each(
    words: np.ndarray,
    tests: np.ndarray,
    purpose: int,
    n_groups: np.ndarray,
    multiway: bool,
    nodes: Nodes,
    weighted: bool,
    scores: Scores,
    branch_of: np.ndarray,
    children: Children,
    n_keys: np.ndarray,
    keys: np.ndarray,
) -> int:
    written = 0
    for test in range(len(tests)):
        node, column, branch = tests[test, 0], tests[test, 1], tests[test, 2]
        line, first, last = words[column], nodes.bounds[node], nodes.bounds[node + 1]
        known, first_key, use = first_missing(line, first, last), written, purpose
        if purpose == AS_TESTS:
            for word in line[known:last]:
                branch_of[word & ENTRY_MASK] = STAY
        elif purpose == AS_SURROGATES:
            yes = children.first[node]
            if children.n_rows[yes] + children.n_rows[yes + 1] == last - first:
                use = FOR_KEYS_ONLY
        for key in range(n_groups[column] if multiway else 0):
            written = _note_key(keys, written, key, -1, -1)
        while first < known:
            entry = line[first] & ENTRY_MASK
            if n_groups[column] and multiway:
                stop, branch = count_run(line, first, known)[0], rank_at(line, first)
            elif n_groups[column]:
                stop, branch = count_run(line, first, known)[0], int(scores.sides[column, first])
                written = _note_key(keys, written, branch, -1, entry) - int(branch < 0)
            elif written == first_key:
                stop, written = (
                    int(scores.cut[node, column]),
                    _note_key(keys, written, branch, -1, -1),
                )
            else:
                stop, branch = known, 1 - branch
                written = _note_key(keys, written, branch, line[first - 1] & ENTRY_MASK, entry)
            if branch >= 0:
                _send_run(
                    line, first, stop, node, branch, use, nodes, weighted, branch_of, children
                )
            first = stop
        n_keys[test] = written - first_key
    return written


@kernel
def place_missing(
    words: np.ndarray,
    winners: np.ndarray,
    policy: int,
    nodes: Nodes,
    scores: Scores,
    branch_of: np.ndarray,
    children: Children,
    first_copy: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Deal with the entries that no test placed.

    Returns each node's fallback, and for every new part of a shared entry, that entry and the
    part's weight. The parts of entry e are numbered from `first_copy[e]`.
    """
    fallbacks = np.full(len(winners), STAY)
    copied, copy_weights = [0], [0.0]
    for node in range(len(winners)):
        if winners[node] < 0:
            continue
        first, last = children.first[node], children.first[node + 1]
        total, largest = 0.0, first
        for child in range(first, last):
            total += children.known[child]
            largest = child if children.known[child] > children.known[largest] else largest
        side = np.int64(scores.missing_side[node, winners[node]])
        branch = side if side >= 0 else largest - first
        if policy == _SHARE:
            branch = BLEND
            for child in range(first, last):
                share = children.known[child] / total
                children.known[child] = share if share > SLACK else 0.0
        elif policy == _SURROGATES and children.known[first] == children.known[first + 1]:
            branch = STAY

        line, index = words[winners[node]], nodes.bounds[node + 1] - 1
        while rank_at(line, index) == MISSING_RANK:
            word, entry = line[index], line[index] & ENTRY_MASK
            index -= 1
            if branch_of[entry] != STAY:
                continue
            branch_of[entry] = branch
            if branch >= 0:
                _send(word, first + branch, nodes.weights[entry], children)
            elif branch == BLEND:
                first_copy[entry] = len(nodes.weights) + len(copied) - 1
                for child in range(first, last):
                    if children.known[child] > 0:
                        copied.append(entry)
                        copy_weights.append(nodes.weights[entry] * children.known[child])
                        _send(word, child, copy_weights[-1], children)
        if policy == _SURROGATES:
            # To predict, CART takes the majority from the children's final sizes.
            lead = 0.0
            for k in range(children.counts.shape[1]):
                lead += children.counts[first + 1, k] - children.counts[first, k]
            branch = STAY if lead == 0 else int(lead > 0)
        fallbacks[node] = branch
    return fallbacks, np.array(copied)[1:], np.array(copy_weights)[1:]
