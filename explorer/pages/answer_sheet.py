"""The answer sheet's download, which Grow and Export both offer."""

from functools import partial

from algorithms.learning import Fit
from explorer.figures.worked import MOST_NODES_ON_A_SHEET, answer_sheet
from explorer.workspace import Download, Workspace

_FILE = "worked-solution.html"


def offer_sheet(workspace: Workspace, fit: Fit | None) -> str | None:
    """The download's name, or None if there is no table or the tree is too large."""
    if not fit or not workspace.data or len(fit.tree) > MOST_NODES_ON_A_SHEET:
        return None
    write = partial(answer_sheet, fit, workspace.data.source.name)
    workspace.downloads[_FILE] = Download("text/html", write)
    return _FILE
