"""Prune: error against size with the tree of any size, and below them the current tree's grade."""

from explorer.pages.parts import need_fit
from explorer.pages.prune.grades import show_grades
from explorer.pages.prune.notices import show_notices
from explorer.pages.prune.sizes import show_sizes
from explorer.workspace import Workspace


def show(workspace: Workspace) -> None:
    if fit := need_fit(workspace):
        show_notices(fit)
        show_sizes(workspace, fit)
        show_grades(workspace, fit)
