import pytest

from algorithms.dataset import prepare
from algorithms.editing import grow_subtree, hand_test, replay, split_by_hand
from algorithms.evaluation import size_curve
from algorithms.learning import learn
from algorithms.table import load_table
from algorithms.tree import PRESETS, Settings
from explorer.workspace.sizing import Cuts, Sizing
from tests.tables import reference_path

PRUNERS = [*map(Settings.of, PRESETS), Settings.of(pruning="reduced_error")]


def dataset(name):
    return prepare(load_table(reference_path(name))).dataset


@pytest.mark.parametrize("settings", PRUNERS, ids=lambda each: f"{each.algorithm}-{each.pruning}")
def test_what_is_kept_is_never_faded_and_every_other_node_says_why_it_went(settings):
    fit = learn(dataset("soybean"), settings)
    cuts, kept = Cuts(fit), set(fit.origin.tolist())
    assert not cuts.faded[fit.origin].any()
    for node in range(len(fit.grown)):
        story = cuts.story(node)
        if node not in kept:
            assert story.reason.startswith(("Pruned", "Replaced", "Collapsed"))


@pytest.mark.parametrize("algorithm", ["binary", "id3", "cart"])
def test_using_a_size_of_an_edited_tree_gives_the_tree_that_was_shown(algorithm):
    fit = learn(dataset("penguins"), Settings.of(algorithm))
    fit = split_by_hand(fit, 0, hand_test(fit, 0, 0))
    fit = grow_subtree(grow_subtree(fit, 1), 2)
    curve, sizing = size_curve(fit), Sizing(fit)
    assert len(curve.leaves) > 1
    for step in range(len(curve.leaves)):
        sizing.choose(curve, step)
        if not sizing.is_own:
            used = replay(fit.tree, learn(fit.dataset, curve.settings_at(step)))
            assert used.tree.counts.tolist() == sizing.shown.fit.tree.counts.tolist()
