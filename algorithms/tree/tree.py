"""A tree as flat, immutable arrays, whichever learner or hand made it."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import pairwise

import numpy as np

from algorithms.columns import Column
from algorithms.tree.classes import ClassRule
from algorithms.tree.settings import Settings
from algorithms.tree.split import Split, Splits, offsets


class Mark(IntEnum):
    """How a node came to be what it is."""

    SPLIT = 0
    PURE = 1
    EMPTY = 2
    MAX_DEPTH = 3
    FEW_ROWS = 4
    FEW_ERRORS = 5
    NO_TEST = 6
    LOW_GAIN = 7
    PRUNED = 8
    HAND_SPLIT = 9
    HAND_LEAF = 10
    # A branch of a test made by hand, not grown any further yet.
    HAND_BRANCH = 11
    # The learner's own test, at a node that it was asked to grow by one step.
    HAND_STEP = 12


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are numbered level by level from the root, 0, with siblings side by side."""

    columns: tuple[Column, ...]
    label: Column
    settings: Settings
    class_rule: ClassRule
    # By node.
    n_children: np.ndarray
    # The node's test, then its surrogates in the order that they are tried, stand in `splits`.
    n_splits: np.ndarray
    # The branch of a row that none of them places, or STAY or BLEND.
    fallback: np.ndarray
    # The weight of the training rows of each class.
    counts: np.ndarray
    # The index of the class that the node gives, as a leaf.
    answer: np.ndarray
    mark: np.ndarray
    splits: Splits

    def __post_init__(self) -> None:
        by_node = self.n_children, self.n_splits, self.fallback, self.counts, self.answer, self.mark
        for array in (*by_node, *self.splits):
            array.flags.writeable = False

    def __len__(self) -> int:
        return len(self.n_children)

    @property
    def strict(self) -> bool:
        """Thresholds read `x > t`, not `x >= t`."""
        return self.settings.preset.quinlan

    @cached_property
    def first_child(self) -> np.ndarray:
        return offsets(self.n_children, 1)

    @cached_property
    def first_split(self) -> np.ndarray:
        return offsets(self.n_splits)

    @cached_property
    def parent(self) -> np.ndarray:
        """-1 for the root."""
        return np.append(-1, np.repeat(np.arange(len(self)), self.n_children))

    @cached_property
    def levels(self) -> list[slice]:
        bounds = [0, 1]
        while bounds[-1] < len(self):
            bounds.append(int(self.first_child[bounds[-1]]))
        return [slice(first, last) for first, last in pairwise(bounds)]

    @cached_property
    def depth(self) -> np.ndarray:
        sizes = [level.stop - level.start for level in self.levels]
        return np.repeat(np.arange(len(sizes)), sizes)

    @cached_property
    def is_leaf(self) -> np.ndarray:
        return self.n_children == 0

    @property
    def n_leaves(self) -> int:
        return int(self.is_leaf.sum())

    @cached_property
    def weight(self) -> np.ndarray:
        return np.einsum("nk->n", self.counts)

    @cached_property
    def probabilities(self) -> np.ndarray:
        """Class shares under the priors. An empty branch has its parent's."""
        weighted = self.counts * self.class_rule.weights
        if not self.weight.all():
            for level in self.levels[1:]:
                empty = level.start + np.flatnonzero(self.weight[level] == 0)
                weighted[empty] = weighted[self.parent[empty]]
        return weighted / weighted.sum(axis=1, keepdims=True)

    @cached_property
    def branch_share(self) -> np.ndarray:
        """The part of a blended row that goes from its parent to each node."""
        above = self.weight[np.maximum(self.parent, 0)]
        return np.divide(self.weight, above, out=np.zeros(len(self)), where=above > 0)

    @cached_property
    def by_hand(self) -> np.ndarray:
        return self.mark >= Mark.HAND_SPLIT

    @cached_property
    def used_columns(self) -> list[int]:
        return np.unique(self.splits.column).tolist()

    def children(self, node: int) -> range:
        return range(self.first_child[node], self.first_child[node + 1])

    def branch(self, node: int) -> int:
        """Which branch of its parent leads to this node."""
        return int(node - self.first_child[self.parent[node]])

    def split(self, node: int) -> Split:
        """The test of an inner node."""
        return self.splits.unpack(self.first_split[node])

    def surrogates(self, node: int) -> list[Split]:
        indices = range(self.first_split[node] + 1, self.first_split[node + 1])
        return [self.splits.unpack(index) for index in indices]

    def path(self, node: int) -> list[int]:
        """The nodes from the root to this one."""
        nodes = [int(node)]
        while nodes[-1]:
            nodes.append(int(self.parent[nodes[-1]]))
        return nodes[::-1]

    def sum_below(self, by_node: np.ndarray) -> np.ndarray:
        """For each node, the total over itself and all its descendants."""
        total = by_node.astype(float)
        for level in self.levels[:0:-1]:
            np.add.at(total, self.parent[level], total[level].copy())
        return total

    def least_above(self, by_node: np.ndarray) -> np.ndarray:
        """For each node, the least value on its path from the root."""
        least = by_node.copy()
        for level in self.levels[1:]:
            np.minimum(least[level], least[self.parent[level]], out=least[level])
        return least
