"""Moving the words of a level to their children's places, keeping every column in order."""

import numpy as np

from algorithms.growth.dividing import Children
from algorithms.growth.words import ENTRY_MASK, is_constant, place
from algorithms.runtime.jit import helper, kernel
from algorithms.tree import BLEND

# Columns moved together, node by node: the processor learns each node's loops, yet reads in order.
_ABREAST = 16


@helper
def _in_two(
    here: np.ndarray,
    out: np.ndarray,
    start: int,
    keeps_yes: bool,
    keeps_no: bool,
    aside: np.ndarray,
    bits: np.ndarray,
) -> None:
    """Write each word to both sides and advance one: no branch to mispredict."""
    yes, no = np.uint64(start), np.uint64(0)
    for word in here:
        side = np.uint64(bits[(word & ENTRY_MASK) >> 5] >> np.uint32(word & 31))
        out[yes], aside[no] = word, word
        yes, no = yes + (np.uint64(keeps_yes) & ~side), no + (np.uint64(keeps_no) & side)


@helper
def _in_many(
    here: np.ndarray,
    first: int,
    last: int,
    starts: np.ndarray,
    cursors: np.ndarray,
    aside: np.ndarray,
    branch_of: np.ndarray,
    shares: np.ndarray,
    first_copy: np.ndarray,
) -> None:
    """The words of closed children pile up on the last place of `aside`."""
    for child in range(first, last):
        is_open = starts[child + 1] > starts[child]
        cursors[child, 0] = starts[child] - starts[first] if is_open else len(aside) - 1
        cursors[child, 1] = is_open
    for word in here:
        entry = word & ENTRY_MASK
        if branch_of[entry] >= 0:
            child = place(first + branch_of[entry])
            aside[place(cursors[child, 0])] = word
            cursors[child, 0] += cursors[child, 1]
        elif branch_of[entry] == BLEND:
            part = word - entry + first_copy[entry]
            for child in range(first, last):
                if shares[child] > 0:
                    aside[place(cursors[child, 0])] = part
                    cursors[child, 0] += cursors[child, 1]
                    part += 1


@helper
def _move(
    words: np.ndarray,
    target: np.ndarray,
    bounds: np.ndarray,
    branch_of: np.ndarray,
    bits: np.ndarray,
    children: Children,
    starts: np.ndarray,
    first_copy: np.ndarray,
    aside: np.ndarray,
    cursors: np.ndarray,
) -> None:
    for node in range(len(bounds) - 1):
        first, last = children.first[node], children.first[node + 1]
        start, stop, low, high = starts[first], starts[last], bounds[node], bounds[node + 1]
        if start == stop:
            continue
        middle = starts[first + 1]
        sent = children.n_rows[first] + children.n_rows[last - 1]
        is_in_two = last - first == 2 and sent == high - low
        for column in range(len(words)):
            line, out = words[column], target[column]
            here = line[place(low) : place(high)]
            if is_constant(line, low, high):
                # A constant column stays so, and every loop sees that from its two ends alone.
                word = here[0]
                for child in range(first, last):
                    if starts[child + 1] > starts[child]:
                        out[starts[child]], out[starts[child + 1] - 1] = word, word
                continue
            if is_in_two:
                _in_two(here, out, start, middle > start, stop > middle, aside, bits)
            else:
                shares = children.known
                _in_many(here, first, last, starts, cursors, aside, branch_of, shares, first_copy)
            moved = out[place(middle if is_in_two else start) : place(stop)]
            for index in range(len(moved)):
                moved[index] = aside[index]


@kernel
def partition(
    words: np.ndarray,
    target: np.ndarray,
    bounds: np.ndarray,
    branch_of: np.ndarray,
    bits: np.ndarray,
    children: Children,
    starts: np.ndarray,
    first_copy: np.ndarray,
    aside: np.ndarray,
) -> None:
    """Move each child's words to its place in `starts`, dropping those of children with none.

    `target` may be `words` itself, as long as no entry was shared. `bits` has one for each
    entry whose branch is not 0, and `aside` has room for any node's children and one word more.
    """
    cursors = np.empty((len(starts), 2), np.int64)
    for first in range(0, len(words), _ABREAST):
        some, out = words[first : first + _ABREAST], target[first : first + _ABREAST]
        _move(some, out, bounds, branch_of, bits, children, starts, first_copy, aside, cursors)
