"""The learner's loop: is the node terminal, which test, which class?"""

import numpy as np

from algorithms.dataset import Rows
from algorithms.growth.level import Level, Tests
from algorithms.growth.operators import terminal
from algorithms.growth.presort import Presorted
from algorithms.growth.thresholds import splits_of
from algorithms.runtime.progress import Progress, silent
from algorithms.tree import STAY, Mark, Missing, Settings, Tree
from algorithms.tree.classes import ClassRule
from algorithms.tree.surgery import answers_for

_NONE = np.empty(0, np.int64)
_NO_TESTS = Tests(_NONE, _NONE, _NONE, _NONE.reshape(0, 3))


def grow(
    presorted: Presorted,
    rows: Rows,
    settings: Settings,
    progress: Progress = silent,
    *,
    depth: int = 0,
    training: Rows | None = None,
    for_own_table: bool = False,
) -> Tree:
    """A tree on some rows, or a subtree at `depth` in a tree on the `training` rows.

    A tree `for_own_table` will see no other rows, so it lacks surrogates that none of them can use.
    """
    dataset, root_counts = presorted.dataset, presorted.dataset.class_counts(rows)
    training_counts = dataset.class_counts(training) if training else root_counts
    class_rule = ClassRule.of(settings, training_counts)
    words = presorted.select(rows)
    weight = training_counts.sum()
    level = Level(presorted, words, rows, root_counts, settings, class_rule, weight, True)

    counts = [level.nodes.counts]
    marks = [terminal(counts[0], np.array([len(rows.indices)]), depth, level.limits)]
    tests = [_NO_TESTS]
    inner: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
    is_open, first_node = marks[0] == Mark.SPLIT, 0
    while len(open_nodes := is_open.nonzero()[0]):
        progress("Growing", 1 - min(level.n_entries / len(rows.indices), 1) * 0.96 ** len(inner))
        scores = level.score()
        winners, marks[-1][open_nodes], _ = level.choose(scores)

        children = level.new_children(winners)
        found = [level.apply(winners, scores, children)]
        if settings.preset.missing == Missing.SURROGATES:
            imitated = (
                _where_rows_may_stick(winners, found[0], presorted) if for_own_table else winners
            )
            found.append(level.apply_surrogates(imitated, scores, children))
        fallbacks = level.place_missing(winners, scores, children)

        numbers = first_node + open_nodes
        tests += [Tests(numbers[part.node], *part[1:]) for part in found]
        inner.append((numbers, children.first[1:] - children.first[:-1], fallbacks))
        first_node, depth = first_node + len(is_open), depth + 1
        counts.append(children.counts)
        marks.append(terminal(children.counts, children.n_rows, depth, level.limits))
        is_open = marks[-1] == Mark.SPLIT.value
        level.descend(children, is_open)

    all_counts, all_tests = (
        np.concatenate(counts),
        Tests(*map(np.concatenate, zip(*tests, strict=True))),
    )
    n_children, fallback = np.zeros(len(all_counts), np.int64), np.full(len(all_counts), STAY)
    for numbers, widths, fallbacks in inner:
        n_children[numbers], fallback[numbers] = widths, fallbacks
    splits = splits_of(all_tests, presorted, settings, training or rows)
    if settings.preset.missing == Missing.SURROGATES:
        splits = splits.take(np.argsort(all_tests.node, kind="stable"))
    return Tree(
        dataset.columns,
        dataset.label,
        settings,
        class_rule,
        n_children,
        np.bincount(all_tests.node, minlength=len(all_counts)),
        fallback,
        all_counts,
        answers_for(all_counts, n_children, dataset.label, settings, class_rule),
        np.concatenate(marks),
        splits,
    )


def _where_rows_may_stick(winners: np.ndarray, tests: Tests, presorted: Presorted) -> np.ndarray:
    """The winners, with -1 for a test that has a branch for every cell of its column."""
    lacks_categories = tests.n_keys < presorted.n_groups[tests.column]
    kept = winners.copy()
    kept[tests.node[~(presorted.dataset.has_gaps[tests.column] | lacks_categories)]] = -1
    return kept
