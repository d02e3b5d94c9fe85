"""CART's surrogates: the tests on other columns that best imitate a node's own."""

import numpy as np

from algorithms.growth.dividing import Children
from algorithms.growth.nodes import Scores
from algorithms.growth.words import ENTRY_MASK, count_run, first_missing, is_constant, place
from algorithms.runtime.jit import helper, kernel

MOST_SURROGATES = 5
_STRETCH = 32


@helper
def _sent(line: np.ndarray, first: int, last: int, branch_of: np.ndarray) -> tuple[int, int]:
    """How many of these entries have a branch, and for how many it is no."""
    rows, no = last - first, 0
    for word in line[place(first) : place(last)]:
        branch = branch_of[word & ENTRY_MASK]
        rows, no = rows - int(branch < 0), no + int(branch == 1)
    return rows, no


@helper
def _imitate(
    line: np.ndarray,
    first: int,
    last: int,
    grouped: bool,
    placed: int,
    placed_no: int,
    branch_of: np.ndarray,
    sides: np.ndarray,
) -> tuple[int, int, int]:
    """The most rows that a test on this column agrees on, its cut, and its low values' branch."""
    end, agreeing = first_missing(line, first, last), 0
    while grouped and first < end:
        stop = count_run(line, first, end)[0]
        rows, no = _sent(line, first, stop, branch_of)
        side = int(2 * placed_no >= placed) if 2 * no == rows else int(2 * no > rows)
        sides[place(first)] = side if rows else -1
        agreeing, first = agreeing + max(no, rows - no), stop
    if grouped:
        return agreeing, -1, 1
    unknown, unknown_no = _sent(line, end, last, branch_of)
    known, known_no = placed - unknown, placed_no - unknown_no
    # The rows that agree if low values are no, with the cut at the bottom.
    low_is_no, rows, cut, low_branch = known - known_no, 0, -1, 1
    for start in range(first, end - 1, _STRETCH):
        stop = min(start + _STRETCH, end - 1)
        # Each row changes the count by one, so a record may be out of this stretch's reach.
        if max(low_is_no, known - low_is_no) + _STRETCH <= agreeing or is_constant(
            line, start, stop + 1
        ):
            more, no = _sent(line, start, stop, branch_of)
            rows, low_is_no = rows + more, low_is_no + 2 * no - more
            continue
        for index in range(start, stop):
            branch = branch_of[line[place(index)] & ENTRY_MASK]
            rows += int(branch >= 0)
            low_is_no += int(branch == 1) - int(branch == 0)
            here = max(low_is_no, known - low_is_no) * int(not is_constant(line, index, index + 2))
            if here > agreeing and min(rows, known - rows) >= 2:
                agreeing, cut, low_branch = here, index + 1, int(2 * low_is_no > known)
    return agreeing, cut, low_branch


@kernel
def search_surrogates(
    words: np.ndarray,
    start: int,
    stop: int,
    n_groups: np.ndarray,
    bounds: np.ndarray,
    winners: np.ndarray,
    children: Children,
    branch_of: np.ndarray,
    scores: Scores,
    low_branch: np.ndarray,
) -> None:
    """Rewrite some `scores`, as in `search`: a gain is the rows that agree beyond the larger side.

    `children` holds the rows that the nodes' own tests placed.
    """
    for cell in range(start, stop):
        node, column = divmod(cell, len(words))
        line, first, last = words[column], bounds[node], bounds[node + 1]
        if winners[node] < 0 or winners[node] == column or is_constant(line, first, last):
            scores.gain[node, column] = 0.0
            continue
        yes, no = children.n_rows[children.first[node]], children.n_rows[children.first[node] + 1]
        agreeing, scores.cut[node, column], low_branch[node, column] = _imitate(
            line, first, last, n_groups[column] > 0, yes + no, no, branch_of, scores.sides[column]
        )
        scores.gain[node, column] = agreeing - max(yes, no)
