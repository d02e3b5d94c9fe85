"""What is surprising about the current tree, with the next step to take."""

import numpy as np

from algorithms.learning import Fit
from algorithms.table.wording import listed
from explorer.pages.parts import note


def show_notices(fit: Fit) -> None:
    tree, sentences = fit.tree, list(fit.notices)
    if fit.notices and fit.pruned.method == "merge" and tree.n_leaves > 1:
        sentences.append("To prune further, click a size on the curve, then “Use this size”.")
    if sentences:
        note(" ".join(sentences), "info")
    classes = tree.label.categories
    never_given = np.setdiff1d(np.arange(len(classes)), tree.answer[tree.is_leaf])
    if len(never_given):
        note(
            f"The tree never answers {listed([str(classes[code]) for code in never_given])}. "
            "If missing such a row is dear, raise the cost of that mistake in Settings, "
            "on the Grow page.",
            "warning",
        )
