"""The default learner's accuracy and size, against scikit-learn's tuned tree on the same folds."""

import json
from collections.abc import Iterator
from statistics import geometric_mean

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold, cross_validate
from sklearn.tree import DecisionTreeClassifier

from algorithms import TreeClassifier, read_table
from benchmarks.measuring import Result
from tests.tables import REFERENCE, REFERENCE_NAMES, reference_path

_SEEDS = range(5)
_MOST_LEAVES = 12


def _tuned_peer(rows: int) -> GridSearchCV:
    """The larger price comes first, so that it wins a tie."""
    is_large = rows > 10_000
    prices = (
        [5e-4, 2e-4, 1e-4, 5e-5] if is_large else [0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 1e-3, 5e-4]
    )
    folds = KFold(3 if is_large else 5, shuffle=True, random_state=0)
    return GridSearchCV(
        DecisionTreeClassifier(random_state=0), {"ccp_alpha": [*prices, 0]}, cv=folds
    )


def _score(table: pd.DataFrame) -> np.ndarray:
    """Accuracy and leaves: ours, then the peer's."""
    features, labels = table.iloc[:, :-1], table.iloc[:, -1].to_numpy()
    one_hot = pd.get_dummies(features, dummy_na=True).to_numpy(float)
    found = []
    for model, cells in ((TreeClassifier(), features), (_tuned_peer(len(table)), one_hot)):
        folds = [
            fold
            for seed in _SEEDS
            for fold in StratifiedKFold(10, shuffle=True, random_state=seed).split(cells, labels)
        ]
        runs = cross_validate(model, cells, labels, cv=folds, return_estimator=True, n_jobs=-1)
        found.append(np.average(runs["test_score"], weights=[len(test) for _, test in folds]))
        found.append(
            np.mean([getattr(m, "best_estimator_", m).get_n_leaves() for m in runs["estimator"]])
        )
    return np.array(found)


def _both(accuracy: float, leaves: float) -> str:
    return f"{accuracy:.2%}, {leaves:.1f} leaves"


def _line(name: str, score: np.ndarray) -> Result:
    return Result(name, _both(*score[:2]), f"scikit-learn tuned {_both(*score[2:])}")


def accuracy() -> Iterator[Result]:
    scores = []
    for name in REFERENCE_NAMES:
        scores.append(_score(read_table(reference_path(name))))
        yield _line(name, scores[-1])
    ours, leaves, theirs, their_leaves = np.array(scores).T
    size = geometric_mean(leaves)
    mean = _both(ours.mean(), size)
    peer = f"scikit-learn tuned {_both(theirs.mean(), geometric_mean(their_leaves))}"
    yield Result("mean of the eight", mean, peer, "as accurate", bool(ours.mean() >= theirs.mean()))
    j48 = [
        json.loads((REFERENCE / name / "cv.json").read_bytes())["j48"] for name in REFERENCE_NAMES
    ]
    recorded = np.mean([each["accuracy"] for each in j48])
    recorded_size = geometric_mean(each["mean_leaves"] for each in j48)
    peer = f"J48, recorded on one seed, {_both(recorded, recorded_size)}"
    yield Result("mean of the eight", mean, peer, "as accurate", bool(ours.mean() >= recorded))
    yield Result("mean of the eight", mean, "", f"{_MOST_LEAVES} leaves", size <= _MOST_LEAVES)
    for name in ("wine", "breast_cancer", "digits"):
        yield _line(name, _score(getattr(datasets, f"load_{name}")(as_frame=True).frame))
