"""The Python side of the scripts in `static/`."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from plotly.io.json import to_json_plotly

from explorer.figures.tree_drawing import NO_FLAGS, Flags, draw_tree
from explorer.workspace import TreeView

Event = dict[str, Any]
Handler = Callable[[Event], None]

# Streamlit loads a component from a blob, where only a full address can be imported.
_LOADER = """
const load = (name) => import(new URL(`scripts/${name}.js`, location.href));
const [{ component }, script] = await Promise.all([load("component"), load("%s")]);
export default component(script.default);
"""


def mount(script: str, data: Any, *, key: str, on_event: Handler | None = None) -> None:
    """Show `static/<script>.js`. `on_event` gets what it sends, before the page is drawn again."""

    def receive() -> None:
        if on_event and (event := st.session_state[key].get("event")):
            on_event(event)

    component = st.components.v2.component(script, js=_LOADER % script, isolate_styles=False)
    component(key=key, data=to_json_plotly(data), on_event_change=receive)


def html_view(html: str, *, key: str, on_event: Handler | None = None) -> None:
    """HTML from `markup.render`. Unlike `st.html` it keeps MathML, SVG and `data-event`s."""
    mount("view", html, key=key, on_event=on_event)


def chart(
    figure: dict[str, Any],
    *,
    key: str,
    label: str,
    height: int | str = 320,
    on_click: Handler | None = None,
) -> None:
    """A plotly figure as a plain dict, in the page's style. Colours may be `var(--accent)`.

    `on_click` gets the point's `trace`, `point`, `x`, `y` and `customdata`.
    """
    data = {"figure": figure, "label": label, "height": _css(height), "clicks": bool(on_click)}
    mount("chart", data, key=key, on_event=on_click)


def tree_diagram(
    view: TreeView,
    flags: Flags = NO_FLAGS,
    *,
    key: str,
    label: str = "The tree",
    height: int | str = 480,
    playback: dict[str, Any] | None = None,
    on_event: Handler | None = None,
) -> None:
    """A tree to walk. Clicks change `view`, and then reach `on_event`."""

    def receive(event: Event) -> None:
        if "node" in event:
            if event["serial"] != view.serial:
                return
            _apply(view, event)
        if on_event:
            on_event(event)

    extras = {"label": label, "height": _css(height), "playback": playback}
    mount("tree", draw_tree(view, flags) | extras, key=key, on_event=receive)


def _apply(view: TreeView, event: Event) -> None:
    match event["type"]:
        case "select":
            view.select(event["node"])
        case "fold":
            view.set_open(event["node"], event["open"])
        case "more":
            view.show_more(event["node"])


def _css(height: int | str) -> str:
    return f"{height}px" if isinstance(height, int) else height
