"""The grower's search, run on one node on demand."""

from dataclasses import replace

import numpy as np

from algorithms.dataset import Rows
from algorithms.errors import MAX_NODES
from algorithms.growth.branching import (
    FOR_KEYS_ONLY,
    NODE,
    Tests,
    apply_tests,
    new_children,
    winning_tests,
)
from algorithms.growth.level import Level, draw_lots, lottery_of, plan_of, root_of, tilt_of
from algorithms.growth.nodes import UNUSABLE, Children
from algorithms.growth.operators import choose
from algorithms.growth.presort import Presorted
from algorithms.growth.search import new_scores, search
from algorithms.growth.surrogates import apply_surrogates
from algorithms.growth.thresholds import splits_of
from algorithms.tree import Split, Tree, routing


class NodeSearch:
    """Every column's best test on some rows, under the settings of `tree`."""

    def __init__(self, presorted: Presorted, tree: Tree, rows: Rows, training: Rows) -> None:
        self.tree, self.rows, self.training = tree, rows, training
        is_all = len(rows.indices) == presorted.words.shape[1]
        # Searching only reads the words, so the whole table's need no copy.
        self.presorted = presorted if is_all else replace(presorted, words=presorted.select(rows))
        dataset, words, settings = presorted.dataset, self.presorted.words, tree.settings
        self._plan = plan = plan_of(presorted, settings, tree.weight[0])
        tilt = tilt_of(settings, tree.class_rule)
        self.root = root_of(dataset, rows, dataset.class_counts(rows), tilt)
        self.scores = scores = new_scores(words, self.root)
        search(words, 0, len(words), self.root, plan, scores)
        lots = draw_lots(lottery_of(settings), Level(words, self.root, 0))
        winners, _, averages = choose(
            scores.gain, scores.split_info, lots, plan.averaged, plan.rules.tolerance, plan.limits
        )
        self.winner, self.average_gain = int(winners[0]), float(averages[0])

    @property
    def usable(self) -> np.ndarray:
        return np.flatnonzero(self.scores.gain[0] != UNUSABLE)

    def best_splits(self, columns: np.ndarray) -> list[Split]:
        table = winning_tests(np.array(columns))
        table[:, NODE] = 0
        context = self.root, self._plan, self.scores, self._children(0)
        return self._splits(apply_tests(self.presorted.words, table, FOR_KEYS_ONLY, *context))

    def surrogates(self, split: Split) -> list[Split]:
        """CART's surrogates for any two-way test. This uses up the scores."""
        children, table = self._children(split.column), winning_tests(np.array([split.column]))
        branches = routing.place(self.tree, split, self.presorted.dataset, self.rows)
        children.branch_of[self.rows.indices] = branches
        children.n_rows[:] = np.bincount(branches[branches >= 0], minlength=2)
        context = self.root, self._plan, self.scores, children
        return self._splits(apply_surrogates(self.presorted.words, table, *context))

    def _children(self, column: int) -> Children:
        return new_children(np.array([column]), self.root, self._plan, MAX_NODES)[1]

    def _splits(self, tests: Tests) -> list[Split]:
        splits = splits_of(tests, self.presorted, self.tree.settings, self.training)
        return [splits.unpack(index) for index in range(len(splits.column))]
