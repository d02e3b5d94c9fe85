"""One case in a tree: its way down, and the least that would change its class."""

from dataclasses import dataclass

import numpy as np

from algorithms.dataset import Dataset
from algorithms.tree import Tree, routing

_MOST_TRIALS = 2_000


@dataclass(frozen=True)
class Change:
    column: int
    # What the cell would have to be: "≥ 27.5", "< 3" or "is Husband".
    condition: str
    answer: int
    # How far that is: the share of the training rows that the move passes over (of the tree's
    # thresholds, without data), or 1 for another category or for filling in a missing cell.
    distance: float


def trace(tree: Tree, case: np.ndarray) -> dict[int, float]:
    """The nodes that a case passes, from the root down, with the part of it that reaches each."""
    alone = Dataset(tree.columns, tree.label, case[:, None], np.zeros(1, np.int16), np.ones(1))
    parts = routing.held_out_counts(tree, alone, alone.rows)[:, 0]
    return {int(node): float(parts[node]) for node in np.flatnonzero(parts)}


def smallest_changes(tree: Tree, case: np.ndarray, dataset: Dataset | None = None) -> list[Change]:
    """For each column that can change the class alone, the nearest such change; nearest first."""
    answer, changes = routing.predict(tree, case[:, None])[0], []
    column_of_key = np.repeat(tree.splits.column, np.diff(tree.splits.first_key))
    for index in tree.used_columns:
        column, now = tree.columns[index], case[index]
        if column.is_ordered:
            cuts = np.unique(
                tree.splits.keys[(column_of_key == index) & np.isfinite(tree.splits.keys)]
            )
            edges = np.nextafter(cuts, np.inf) if tree.strict else cuts
            # Just over each threshold that lies above the value, and just under the others.
            rises = edges > now if now == now else np.ones(len(cuts), bool)
            if now != now and len(cuts):
                cuts, edges, rises = (
                    np.append(cuts[0], cuts),
                    np.append(edges[0], edges),
                    np.append(False, rises),
                )
            values = np.where(rises, edges, np.nextafter(edges, -np.inf))
            order = np.argsort(np.abs(cuts - now), kind="stable")
        else:
            values = np.arange(len(column.categories), dtype=float)
            order = np.arange(len(values))
        for start in range(0, len(order), _MOST_TRIALS):
            tried = order[start : start + _MOST_TRIALS]
            trials = np.tile(case, (len(tried), 1))
            trials[:, index] = values[tried]
            answers = routing.predict(tree, trials.T)
            if not (answers != answer).any():
                continue
            first = (answers != answer).argmax()
            nearest, distance = tried[first], 1.0
            condition = f"is {column.show(values[nearest])}"
            if column.is_ordered:
                sign = ("≤>" if tree.strict else "<≥")[int(rises[nearest])]
                condition = f"{sign} {column.show(cuts[nearest])}"
                if now == now:
                    scale = cuts if dataset is None else dataset.cells[index]
                    low, high = sorted((now, cuts[nearest]))
                    distance = float(np.mean((scale >= low) & (scale <= high)))
            changes.append(Change(index, condition, int(answers[first]), distance))
            break
    return sorted(changes, key=lambda change: change.distance)
