"""The grower's search, run on one node on demand."""

from dataclasses import replace

import numpy as np

from algorithms.dataset import Rows
from algorithms.growth.level import Level, Tests
from algorithms.growth.nodes import UNUSABLE
from algorithms.growth.presort import Presorted
from algorithms.growth.thresholds import splits_of
from algorithms.tree import Split, Tree, routing


class NodeSearch:
    """Every column's best test on some rows, under the settings of `tree`."""

    def __init__(self, presorted: Presorted, tree: Tree, rows: Rows, training: Rows) -> None:
        self.tree, self.rows, self.training = tree, rows, training
        is_all = len(rows.indices) == presorted.words.shape[1]
        # Searching only reads the words, so the whole table's need no copy.
        self.presorted = presorted if is_all else replace(presorted, words=presorted.select(rows))
        words, counts = self.presorted.words, presorted.dataset.class_counts(rows)
        self.level = Level(
            presorted, words, rows, counts, tree.settings, tree.class_rule, tree.weight[0]
        )
        self.scores = self.level.score()
        winners, _, averages = self.level.choose(self.scores)
        self.winner, self.average_gain = int(winners[0]), float(averages[0])

    @property
    def usable(self) -> np.ndarray:
        return np.flatnonzero(self.scores.gain[0] != UNUSABLE)

    def best_splits(self, columns: np.ndarray) -> list[Split]:
        return self._splits(self.level.best_tests(self.scores, columns))

    def surrogates(self, split: Split) -> list[Split]:
        """CART's surrogates for any two-way test. This uses up the scores."""
        winners = np.array([split.column])
        children = self.level.new_children(winners)
        branches = routing.place(self.tree, split, self.presorted.dataset, self.rows)
        self.level.impose(branches, self.rows, children)
        return self._splits(self.level.apply_surrogates(winners, self.scores, children))

    def _splits(self, tests: Tests) -> list[Split]:
        splits = splits_of(tests, self.presorted, self.tree.settings, self.training)
        return [splits.unpack(index) for index in range(len(splits.column))]
