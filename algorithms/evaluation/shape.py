"""What can be read off a tree and its training rows."""

from dataclasses import dataclass

import numpy as np

from algorithms.dataset import Dataset
from algorithms.dataset.folds import fingerprints
from algorithms.growth.level import scoring_rules
from algorithms.growth.scoring import impurities
from algorithms.learning import Fit
from algorithms.tree import Tree, routing


@dataclass(frozen=True)
class Shape:
    leaves: int
    inner_nodes: int
    depth: int
    mean_leaf_depth: float


def shape(tree: Tree) -> Shape:
    depths = tree.depth[tree.is_leaf]
    return Shape(len(depths), len(tree) - len(depths), int(depths.max()), float(depths.mean()))


def training_error(fit: Fit) -> float:
    """The share of the rows that grew the tree that it gets wrong."""
    rows, dataset = fit.rows, fit.dataset
    wrong = routing.predict(fit.tree, dataset.cells, rows.indices) != dataset.labels[rows.indices]
    return float(np.average(wrong, weights=rows.weights))


def importances(tree: Tree) -> np.ndarray:
    """Each column's share of all the impurity that the tree's tests remove."""
    weighted, impurity = (
        tree.counts * tree.class_rule.weights,
        scoring_rules(tree.settings).impurity,
    )
    inner = np.flatnonzero(~tree.is_leaf)
    below = np.zeros(weighted.shape)
    np.add.at(below, tree.parent[1:], weighted[1:])
    left = np.bincount(
        tree.parent[1:], (impurities(weighted, impurity) * weighted.sum(axis=1))[1:], len(tree)
    )
    removed = np.maximum(impurities(below, impurity) * below.sum(axis=1) - left, 0)[inner]
    by_column = np.bincount(tree.splits.column[tree.first_split[inner]], removed, len(tree.columns))
    return by_column / (by_column.sum() or 1.0)


def unavoidable_errors(dataset: Dataset) -> float:
    """The rows that any tree must get wrong, because identical rows have different labels."""
    group = np.unique(fingerprints(dataset, dataset.rows), return_inverse=True)[1]
    cells, cell_of_row = np.unique(group * dataset.n_classes + dataset.labels, return_inverse=True)
    weights, majority = np.bincount(cell_of_row, dataset.weights), np.zeros(group.max() + 1)
    np.maximum.at(majority, cells // dataset.n_classes, weights)
    return float(weights.sum() - majority.sum())
