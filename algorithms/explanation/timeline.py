"""The learner's decisions in order, for playback: growing, then pruning."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from algorithms.learning import Fit

NEVER = 2**30
_SMALL_TREE = 63
_MOST_SINGLE_STEPS = 300


@dataclass(frozen=True)
class Step:
    kind: Literal["start", "split", "leaf", "level", "cut", "raise", "done"]
    # The node of the grown tree to show, and how many nodes the step decides.
    node: int
    count: int = 1

    @property
    def is_pruning(self) -> bool:
        return self.kind in ("cut", "raise")


@dataclass(frozen=True, eq=False)
class Timeline:
    """The last step shows `fit.tree`. The arrays give a step for each node of `fit.grown`."""

    steps: list[Step]
    # When it gets its test or becomes a leaf. It is first seen when its parent is decided.
    decided_at: np.ndarray
    # When pruning makes a leaf of it, and when pruning removes it; or NEVER.
    closed_at: np.ndarray
    removed_at: np.ndarray


def timeline(fit: Fit) -> Timeline:
    grown, steps = fit.grown, [Step("start", 0)]
    survives, is_closed = np.zeros((2, len(grown)), bool)
    survives[fit.origin] = True
    is_closed[fit.origin[fit.tree.is_leaf]] = True
    is_closed &= ~grown.is_leaf
    is_raised_over = ~survives & (grown.sum_below(survives) > 0)
    decided_at, event_at = np.full((2, len(grown)), NEVER)

    alone = survives | is_raised_over | (len(grown) <= _SMALL_TREE)
    alone &= alone.cumsum() <= _MOST_SINGLE_STEPS
    for level in grown.levels:
        for node in (level.start + np.flatnonzero(alone[level])).tolist():
            decided_at[node] = len(steps)
            steps.append(Step("leaf" if grown.is_leaf[node] else "split", node))
        if len(rest := level.start + np.flatnonzero(~alone[level])):
            decided_at[rest] = len(steps)
            steps.append(Step("level", int(rest[grown.weight[rest].argmax()]), len(rest)))

    for level in reversed(grown.levels):
        events = level.start + np.flatnonzero((is_closed | is_raised_over)[level])
        for group in [events[~alone[events]], *events[alone[events], None]]:
            if len(group):
                event_at[group] = len(steps)
                steps.append(
                    Step("cut" if is_closed[group[0]] else "raise", int(group[0]), len(group))
                )
    steps.append(Step("done", int(fit.origin[0])))
    # Pruning goes from the leaves up, so the nearest event above a node is also the earliest.
    removed_at = np.where(survives, NEVER, grown.least_above(event_at))
    return Timeline(steps, decided_at, np.where(is_closed, event_at, NEVER), removed_at)
