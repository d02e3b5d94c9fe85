"""The figures of the textbook examples, each worked out by hand."""

import numpy as np
import pytest

from algorithms import editing
from algorithms.dataset import prepare
from algorithms.evaluation import shape, training_error, unavoidable_errors
from algorithms.explanation import calculation, inspect, story, sweep
from algorithms.growth.criteria import ENTROPY, GINI
from algorithms.growth.scoring import impurities
from algorithms.learning import learn
from algorithms.table import load_table
from algorithms.tree import Settings, Split, phrases
from tests.tables import example_path


def fit_of(name, algorithm="binary", **choices):
    return learn(prepare(load_table(example_path(name))).dataset, Settings.of(algorithm, **choices))


def titles(tree):
    return [phrases.title(tree, tree.split(node)) for node in np.flatnonzero(~tree.is_leaf)]


def close(value):
    return pytest.approx(value, abs=5.1e-5)


def test_impurity_table():
    counts = np.array([[0, 6], [5, 1], [2, 4], [3, 3], [3, 5], [3, 2]])
    assert impurities(counts, ENTROPY) == close([0, 0.65, 0.9183, 1, 0.9544, 0.971])
    assert impurities(counts, GINI) == close([0, 0.2778, 0.4444, 0.5, 0.4688, 0.48])


def test_adults_age():
    fit = fit_of("adult", pruning="none", max_depth=1)
    root, rich = inspect(fit, fit.tree, 0), fit.tree.label.categories.index(">50K")
    assert root.counts[rich] / 32_561 == close(0.2408)
    assert (root.candidate(0).split, root.candidate(0).gain) == (Split.at(0, 27.5), close(0.0737))
    points = sweep(root, 0).overview()
    at = {x: index for index, x in enumerate(points.x)}
    assert points.x[points.scored.gain.argmax()] == 27.5
    sides = points.scored.tables[at[34.5]]
    assert sides[:, rich] / sides.sum(axis=1) == close([0.3432, 0.1059])
    assert 0 <= points.scored.gain[at[59.5]] < 1e-3
    assert root.score(Split.at(0, 200)).gain[0] == 0


@pytest.mark.parametrize(
    ("name", "entropy", "expected"),
    [
        (
            "golf",
            0.9403,
            {
                "outlook": (0.2467, 0.1564),
                "humidity": (0.1518, 0.1518),
                "windy": (0.0481, 0.0488),
                "temperature": (0.0292, 0.0188),
            },
        ),
        (
            "bank",
            0.9544,
            {
                "âge": (0.4544, 0.3233),
                "études": (0.3476, 0.3642),
                "montant": (0.2657, 0.1702),
                "résidence": (0.0157, 0.0101),
            },
        ),
    ],
)
def test_gains_and_ratios_at_the_root(name, entropy, expected):
    fit = fit_of(name, "id3")
    root = inspect(fit, fit.tree, 0)
    assert root.impurity == close(entropy)
    assert [fit.tree.columns[c.column].name for c in root.candidates] == list(expected)
    assert [(c.gain, c.ratio) for c in root.candidates] == [close(v) for v in expected.values()]


def test_id3_on_golf_and_a_worse_order_of_tests():
    fit = fit_of("golf", "id3")
    assert titles(fit.tree) == ["outlook", "humidity", "windy"]
    assert (shape(fit.tree).inner_nodes, fit.tree.n_leaves) == (3, 5)
    worse = editing.split_by_hand(fit, 0, editing.hand_test(fit, 0, 2))
    assert worse.tree.counts[1].tolist() == [4, 3]
    worse = editing.grow_subtree(editing.grow_subtree(worse, 1), 2)
    assert training_error(worse) == 0
    assert shape(worse.tree).inner_nodes > 3
    assert shape(worse.tree).mean_leaf_depth > shape(fit.tree).mean_leaf_depth


def test_the_bank_calculation():
    fit = fit_of("bank", "id3")
    assert titles(fit.tree) == ["âge", "études"]
    root = inspect(fit, fit.tree, 0)
    worked = calculation(root, root.split)
    assert (worked.position, worked.before, worked.after, worked.gain) == (
        "ε",
        close(0.9544),
        0.5,
        close(0.4544),
    )
    assert [calculation(root, root.candidate(i).split).after for i in (0, 2)] == close(
        [0.6887, 0.9387]
    )
    assert titles(fit_of("bank", "id3", criterion="gain_ratio").tree)[0] == "études"


def test_c45_says_why_it_passed_over_the_highest_gain():
    fit = fit_of("bank", "c45")
    assert "âge gains more (0.4544 against 0.3476)" in story(inspect(fit, fit.tree, 0)).notes[0]


def test_patients():
    fit = fit_of("patients")
    tree = fit.tree
    assert [c.gain for c in inspect(fit, tree, 0).candidates] == close([0.3335, 0.2231])
    assert titles(tree) == ["temperature ≥ 37.5", "throat is irritated"]
    assert (phrases.position(tree, 3), tree.counts[3].tolist()) == ("21", [6, 37])
    assert [tree.label.categories[k] for k in tree.answer[tree.is_leaf]] == [
        "sick",
        "sick",
        "healthy",
    ]


def test_loan_is_too_small_to_cross_validate_and_says_so():
    fit = fit_of("loan")
    assert titles(fit.tree) == ["monthly income ≥ 1800"]
    assert "only leaves that agree" in fit.notices[0]


def test_titanic():
    fit = fit_of("titanic")
    tree, root = fit.tree, inspect(fit, fit.tree, 0)
    assert (root.impurity, root.candidates[0].gain) == close((0.9077, 0.1424))
    assert (fit.grown.n_leaves, tree.n_leaves) == (8, 5)
    survivors = tree.counts[tree.is_leaf, tree.label.categories.index("yes")]
    expected = {(90, 196), (254, 274), (338, 1667), (13, 48), (16, 16)}
    assert set(zip(survivors, tree.weight[tree.is_leaf], strict=True)) == expected
    assert 1 - training_error(fit) == close(0.7905)
    assert unavoidable_errors(fit.dataset) == 461
