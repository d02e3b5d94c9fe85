"""CART's surrogates: the tests on other columns that best imitate a node's own."""

import numpy as np

from algorithms.growth.presort import ENTRY_MASK, MISSING_RANK, RANK_SHIFT
from algorithms.growth.search import Scores
from algorithms.runtime.jit import kernel

MOST_SURROGATES = 5


@kernel
def search_surrogates(
    words: np.ndarray,
    columns: np.ndarray,
    n_groups: np.ndarray,
    bounds: np.ndarray,
    winners: np.ndarray,
    n_placed: np.ndarray,
    branch_of: np.ndarray,
    scores: Scores,
    low_branch: np.ndarray,
) -> None:
    """Rewrite `scores`: the gain is how many more rows agree than go to the larger side.

    `n_placed[node]` holds the rows that the node's own test sent each way.
    """
    for column in columns:
        for node in range(len(winners)):
            scores.gain[column, node] = 0.0
            line, first, last = words[column], bounds[node], bounds[node + 1]
            is_constant = line[first] >> RANK_SHIFT == line[last - 1] >> RANK_SHIFT
            if is_constant or winners[node] < 0 or winners[node] == column:
                continue
            placed, placed_no = n_placed[node, 0] + n_placed[node, 1], n_placed[node, 1]
            known, known_no = placed, placed_no
            while last > first and line[last - 1] >> RANK_SHIFT == MISSING_RANK:
                last -= 1
                branch = branch_of[line[last] & ENTRY_MASK]
                known, known_no = known - int(branch >= 0), known_no - int(branch == 1)

            agreeing, rows, no, index = 0, 0, 0, first
            while index < last:
                run_start, rank = index, line[index] >> RANK_SHIFT
                for word in line[index:last]:
                    if word >> RANK_SHIFT != rank:
                        break
                    branch = branch_of[word & ENTRY_MASK]
                    rows, no, index = rows + int(branch >= 0), no + int(branch == 1), index + 1
                if n_groups[column]:
                    side = int(2 * placed_no >= placed) if 2 * no == rows else int(2 * no > rows)
                    scores.sides[column, run_start] = side if rows else -1
                    agreeing += max(no, rows - no)
                    rows, no = 0, 0
                elif min(rows, known - rows) >= 2:
                    low_is_no = no + (known - rows) - (known_no - no)
                    if max(low_is_no, known - low_is_no) > agreeing:
                        agreeing = max(low_is_no, known - low_is_no)
                        scores.cut[column, node] = index
                        low_branch[column, node] = 2 * low_is_no > known
            scores.gain[column, node] = agreeing - max(placed_no, placed - placed_no)
