"""CART's surrogates: the tests on other columns that best imitate a node's own."""

import numpy as np

from algorithms.growth.branching import (
    AS_SURROGATES,
    COLUMN,
    LOW_BRANCH,
    N_KEYS,
    NODE,
    Tests,
    apply_tests,
)
from algorithms.growth.by_columns import FIRST, ColumnKernel
from algorithms.growth.level import Plan
from algorithms.growth.nodes import Children, Nodes, Scores
from algorithms.growth.words import ENTRY_MASK, count_run, first_missing, is_constant, unsigned
from algorithms.runtime.jit import allocating_helper, helper, kernel

MOST_SURROGATES = 5
_STRETCH = 32


@helper
def _sent(line: np.ndarray, first: int, last: int, branch_of: np.ndarray) -> tuple[int, int]:
    """How many of these entries have a branch, and for how many it is no."""
    rows, no = last - first, 0
    for word in line[unsigned(first) : unsigned(last)]:
        branch = branch_of[word & ENTRY_MASK]
        rows, no = rows - int(branch < 0), no + int(branch == 1)
    return rows, no


@helper
def _imitate_by_subsets(
    line: np.ndarray, first: int, last: int, larger: int, branch_of: np.ndarray, sides: np.ndarray
) -> int:
    """The rows that agree if each category follows its majority, or on a tie the `larger` side."""
    end, agreeing = first_missing(line, first, last), 0
    while first < end:
        stop = count_run(line, first, end)[0]
        rows, no = _sent(line, first, stop, branch_of)
        side = larger if 2 * no == rows else int(2 * no > rows)
        sides[unsigned(first)] = side if rows else -1
        agreeing, first = agreeing + max(no, rows - no), stop
    return agreeing


@helper
def _imitate_by_cut(
    line: np.ndarray, first: int, last: int, placed: int, placed_no: int, branch_of: np.ndarray
) -> tuple[int, int, int]:
    """The most rows that a cut agrees on, that cut, and the branch of its low values."""
    end, agreeing = first_missing(line, first, last), 0
    unknown, unknown_no = _sent(line, end, last, branch_of)
    known, known_no = placed - unknown, placed_no - unknown_no
    # The rows that agree if low values are no, with the cut at the bottom.
    low_is_no, rows, cut, low_branch = known - known_no, 0, -1, 1
    for start in range(first, end - 1, _STRETCH):
        stop = min(start + _STRETCH, end - 1)
        # Each row changes the count by one, so a record may be out of this stretch's reach.
        is_hopeless = max(low_is_no, known - low_is_no) + _STRETCH <= agreeing
        if is_hopeless or is_constant(line, start, stop + 1):
            more, no = _sent(line, start, stop, branch_of)
            rows, low_is_no = rows + more, low_is_no + 2 * no - more
            continue
        for index in range(start, stop):
            branch = branch_of[line[unsigned(index)] & ENTRY_MASK]
            rows += int(branch >= 0)
            low_is_no += int(branch == 1) - int(branch == 0)
            here = max(low_is_no, known - low_is_no) * int(not is_constant(line, index, index + 2))
            if here > agreeing and min(rows, known - rows) >= 2:
                agreeing, cut, low_branch = here, index + 1, int(2 * low_is_no > known)
    return agreeing, cut, low_branch


@ColumnKernel
def _search_surrogates(
    words: np.ndarray, first: int, last: int, nodes: Nodes, tests: np.ndarray, plan: Plan,
    scores: Scores, children: Children,
) -> None:  # fmt: skip
    """Rewrite `scores`: a gain is how many more rows agree than go to the larger side.

    The missing side, which CART does not use, becomes the branch of a cut's low values.
    """
    branch_of = children.branch_of
    for test in range(len(tests)):
        node, own = tests[test, NODE], tests[test, COLUMN]
        low, high, child = nodes.bounds[node], nodes.bounds[node + 1], children.first[node]
        yes, no = children.n_rows[child], children.n_rows[child + 1]
        is_wanted = plan.imitated[own] or tests[test, N_KEYS] < plan.n_groups[own]
        for column in range(first, last):
            line, agreeing, cut, low_branch = words[column], 0, -1, -1
            if is_wanted and column != own and not is_constant(line, low, high):
                if plan.n_groups[column]:
                    sides = scores.sides[column]
                    agreeing = _imitate_by_subsets(
                        line, low, high, int(no >= yes), branch_of, sides
                    )
                else:
                    agreeing, cut, low_branch = _imitate_by_cut(
                        line, low, high, yes + no, no, branch_of
                    )
            scores.gain[node, column] = agreeing - max(yes, no)
            scores.cut[node, column], scores.missing_side[node, column] = cut, low_branch


@kernel
def _best_surrogates(tests: np.ndarray, scores: Scores) -> np.ndarray:
    table, count = np.empty((len(tests) * MOST_SURROGATES, 4), np.int64), 0
    for test in range(len(tests)):
        node = tests[test, NODE]
        for _ in range(MOST_SURROGATES):
            best, most = -1, 0.0
            for column in range(scores.gain.shape[1]):
                if scores.gain[node, column] > most:
                    best, most = column, scores.gain[node, column]
            if best < 0:
                break
            table[count, NODE], table[count, COLUMN] = node, best
            table[count, LOW_BRANCH], scores.gain[node, best] = scores.missing_side[node, best], 0.0
            count += 1
    return table[:count]


@allocating_helper
def apply_surrogates(
    words: np.ndarray, tests: np.ndarray, nodes: Nodes, plan: Plan, scores: Scores,
    children: Children,
) -> Tests:  # fmt: skip
    """Find the surrogates of the applied tests, and send down them the entries that are left."""
    _search_surrogates(words, FIRST, len(words), nodes, tests, plan, scores, children)
    table = _best_surrogates(tests, scores)
    return apply_tests(words, table, AS_SURROGATES, nodes, plan, scores, children)
