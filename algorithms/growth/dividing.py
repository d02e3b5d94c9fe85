"""Sending the entries of a level to their branches, keeping every column in order."""

from typing import NamedTuple

import numpy as np

from algorithms.growth.presort import ENTRY_MASK, LABEL_MASK, LABEL_SHIFT, MISSING_RANK, RANK_SHIFT
from algorithms.growth.search import SLACK, Nodes, Scores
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
    children.counts[child, (word >> LABEL_SHIFT) & LABEL_MASK] += weight
    children.n_rows[child] += 1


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
    are_surrogates, room = purpose == AS_SURROGATES, 0
    for node, column, _ in tests:
        size = nodes.bounds[node + 1] - nodes.bounds[node]
        room += max(n_groups[column] if multiway else min(n_groups[column], size), 2)
    n_keys, keys, written = np.empty(len(tests), np.int64), np.empty((room, 3), np.int64), 0
    for test in range(len(tests)):
        node, column, branch = tests[test, 0], tests[test, 1], tests[test, 2]
        line, first, last = words[column], nodes.bounds[node], nodes.bounds[node + 1]
        grouped, cut, first_key = n_groups[column] > 0, scores.cut[column, node], written
        for key in range((n_groups[column] if multiway else 0) if grouped else 1):
            keys[written, 0], keys[written, 1], keys[written, 2] = (
                key if grouped else branch,
                -1,
                -1,
            )
            written += 1
        if purpose == FOR_KEYS_ONLY and not grouped:
            first, last = cut, cut + 1
        rank = -1
        for index in range(first, last):
            word = line[index]
            entry, previous_rank, rank = word & ENTRY_MASK, rank, word >> RANK_SHIFT
            if rank == MISSING_RANK:
                if not are_surrogates:
                    branch_of[entry] = STAY
                continue
            if rank != previous_rank if grouped else index == cut:
                if grouped and multiway:
                    branch = rank
                else:
                    branch = np.int64(scores.sides[column, index]) if grouped else 1 - branch
                    keys[written, 0], keys[written, 2] = branch, entry
                    keys[written, 1] = -1 if grouped else line[index - 1] & ENTRY_MASK
                    written += int(branch >= 0)
            if branch >= 0 and not (are_surrogates and branch_of[entry] >= 0):
                branch_of[entry] = branch
                weight = nodes.weights[entry] if weighted else 1.0
                _send(word, children.first[node] + branch, weight, children)
        n_keys[test] = written - first_key
    return n_keys, keys[:written]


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
        side = np.int64(scores.missing_side[winners[node], node])
        branch = side if side >= 0 else largest - first
        if policy == _SHARE:
            branch = BLEND
            for child in range(first, last):
                share = children.known[child] / total
                children.known[child] = share if share > SLACK else 0.0
        elif policy == _SURROGATES and children.known[first] == children.known[first + 1]:
            branch = STAY

        line, index = words[winners[node]], nodes.bounds[node + 1] - 1
        while line[index] >> RANK_SHIFT == MISSING_RANK:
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


@kernel
def partition(
    words: np.ndarray,
    target: np.ndarray,
    bounds: np.ndarray,
    branch_of: np.ndarray,
    children: Children,
    starts: np.ndarray,
    first_copy: np.ndarray,
) -> None:
    """Move each child's words to its place in `starts`, dropping those of children with none.

    `target` may be `words` itself, as long as no entry was shared.
    """
    room = 0
    for node in range(len(bounds) - 1):
        room = max(room, starts[children.first[node + 1]] - starts[children.first[node]])
    aside, cursors = np.empty(room + 1, np.int64), np.empty(len(starts), np.int64)
    for column in range(len(words)):
        line, out = words[column], target[column]
        for node in range(len(bounds) - 1):
            first, last = children.first[node], children.first[node + 1]
            start, stop = starts[first], starts[last]
            if start == stop:
                continue
            here = line[bounds[node] : bounds[node + 1]]
            if here[0] >> RANK_SHIFT == here[-1] >> RANK_SHIFT:
                # A constant column stays so, and every loop sees that from its two ends alone.
                word = here[0]
                for child in range(first, last):
                    if starts[child + 1] > starts[child]:
                        out[starts[child]], out[starts[child + 1] - 1] = word, word
                continue
            sent = children.n_rows[first] + children.n_rows[last - 1]
            if last - first == 2 and sent == len(here):
                # Write each word to both sides and advance one: no branch to mispredict.
                middle = starts[first + 1]
                keep_yes, keep_no = np.uint64(middle > start), np.uint64(stop > middle)
                yes, no = np.uint64(start), np.uint64(0)
                for word in here:
                    side = np.uint64(branch_of[word & ENTRY_MASK])
                    out[yes], aside[no] = word, word
                    yes, no = yes + (keep_yes & ~side), no + (keep_no & side)
                start = middle
            else:
                for child in range(first, last):
                    cursors[child] = starts[child] - start
                for word in here:
                    entry = word & ENTRY_MASK
                    child = first + np.int64(branch_of[entry])
                    if child >= first and starts[child + 1] > starts[child]:
                        aside[cursors[child]] = word
                        cursors[child] += 1
                    elif branch_of[entry] == BLEND:
                        part = word - entry + first_copy[entry]
                        for child in range(first, last):
                            if children.known[child] > 0 and starts[child + 1] > starts[child]:
                                aside[cursors[child]] = part
                                cursors[child] += 1
                            part += int(children.known[child] > 0)
            moved = out[start:stop]
            for index in range(len(moved)):
                moved[index] = aside[index]
