"""Data: what was read, what to predict, and which columns to use."""

import streamlit as st

from explorer.pages.data.columns import show_columns, show_preview
from explorer.pages.data.label import choose_label, choose_positive
from explorer.pages.data.reading import show_reading, show_ways_out
from explorer.pages.parts import card, heading, note
from explorer.workspace import Data, Request, Workspace


def show(workspace: Workspace) -> None:
    if workspace.request and workspace.reading_error:
        _show_failure(workspace, workspace.request, workspace.reading_error)
    elif workspace.data:
        _show_table(workspace, workspace.data)
    elif workspace.request:
        note("Reading the table…", "muted")
    else:
        note("A saved tree is open without its table. Open a file to add the rows.", "info")


def _show_table(workspace: Workspace, data: Data) -> None:
    side, main = st.container(key="data-side"), st.container(key="data-main")
    with side, card("label"):
        heading("What to predict")
        request = workspace.request
        latest = request if request and request.table is data.table else data
        choose_label(workspace, data.table, latest.choices)
        choose_positive(workspace, data)
    with side, card("reading"):
        heading("How the file was read")
        show_reading(workspace.reread, data.options, data.table)
    with main, card("table"):
        rows, columns = data.table.frame.shape
        credit = f" · {data.source.credit}" if data.source.credit else ""
        heading(data.source.name, f"{rows:,} rows and {columns:,} columns{credit}")
        if data.notices:
            with st.container(key="notices"):
                for notice in data.notices:
                    note(notice, "info")
        columns_tab, preview_tab = st.tabs(["Columns", "Preview"], key="tabs", on_change="rerun")
        with columns_tab:
            show_columns(workspace, data)
        if preview_tab.open:
            with preview_tab:
                show_preview(data)


def _show_failure(workspace: Workspace, request: Request, message: str) -> None:
    with card("failure"):
        is_new = not workspace.data or workspace.data.source is not request.source
        heading(f"{request.source.name} could not be {'used' if is_new else 'read that way'}")
        note(message, "error")
        show_ways_out(workspace.reread, request.options, workspace.jobs.get("read"))
        if request.table:
            choose_label(workspace, request.table, request.choices)
        show_reading(workspace.reread, request.options, request.table)
        if workspace.data:
            note(f"Your work on {workspace.data.source.name} is as you left it.", "muted")
            st.button("Go back to it", on_click=workspace.dismiss_problems)
