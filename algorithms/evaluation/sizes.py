"""Training error and real error against the size of the tree."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.dataset import Rows
from algorithms.editing import replay
from algorithms.errors import InputError
from algorithms.learning import Fit
from algorithms.pruning.cost_complexity import Sequence, cross_validate, default_folds, root_risk
from algorithms.pruning.outcome import Pruned
from algorithms.runtime.progress import Progress, silent
from algorithms.tree import Settings, Tree
from algorithms.tree.settings import SIZE_RULES


@dataclass(frozen=True, eq=False)
class SizeCurve:
    """One point for each step of the grown tree's weakest-link sequence, the largest tree first.

    Errors are shares of the rows, or mean costs where costs or priors are set. This curve is what
    chooses a size, so its lowest point flatters: `grade` gives the honest figure.
    """

    fit: Fit
    sequence: Sequence
    leaves: np.ndarray
    training_errors: np.ndarray
    real_errors: np.ndarray
    standard_errors: np.ndarray
    # The step that each size rule picks.
    picks: dict[str, int]
    folds: int

    def fit_at(self, step: int) -> Fit:
        """The tree of one step. Its `origin` tells which nodes of `grown` were cut."""
        return replace(self.fit, pruned=self.sequence.prune(self.sequence.price_of(step)))

    def settings_at(self, step: int) -> Settings:
        """Settings that make the learner return the tree of one step."""
        # An edited tree was pruned already, and must not grow back.
        price = max(self.sequence.price_of(step), self.fit.pruned.price * self.fit.is_edited)
        price /= root_risk(self.fit.grown) or 1.0
        return replace(self.fit.settings, pruning="cost_complexity", leaf_price=price)


def size_curve(fit: Fit, progress: Progress = silent) -> SizeCurve:
    if len(fit.rows.indices) < 2:
        raise InputError("One row is too few to estimate the error on new rows.")

    def grow_again(rows: Rows, watch: Progress) -> Tree:
        tree = fit.grow_again(rows, watch)
        pruned = replace(Pruned.untouched(tree), price=fit.pruned.price)
        return replay(fit.tree, replace(fit, rows=rows, grown=tree, pruned=pruned), watch).tree

    sequence, validation = Sequence.of(fit.grown), fit.validation
    if validation is None:
        deals = default_folds(fit.dataset, fit.rows, fit.settings.seed)
        validation = cross_validate(sequence, fit.dataset, fit.rows, deals, grow_again, progress)
    prices, weight = sequence.typical_prices, fit.grown.weight[0]
    return SizeCurve(
        fit,
        sequence,
        sequence.leaves(prices),
        np.maximum(sequence.losses(fit.grown.counts, prices), 0) / weight,
        validation.losses / weight,
        validation.standard_errors / weight,
        {rule: validation.best_step(rule) for rule in SIZE_RULES},
        validation.folds,
    )
