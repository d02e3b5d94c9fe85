"""Each visitor's table, tree, history and jobs. Plain Python: nothing here knows of Streamlit."""

from explorer.workspace.data import Choices, Data, Request, Source
from explorer.workspace.jobs import Job, Jobs
from explorer.workspace.tree_view import TreeView
from explorer.workspace.visitors import COOKIE, Visitors
from explorer.workspace.workspace import Download, Version, Workspace

__all__ = [
    "COOKIE",
    "Choices",
    "Data",
    "Download",
    "Job",
    "Jobs",
    "Request",
    "Source",
    "TreeView",
    "Version",
    "Visitors",
    "Workspace",
]
