"""Native widgets that follow the workspace."""

from collections.abc import Callable
from typing import Any

import streamlit as st


def bound(key: str, value: object, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments that make a widget show `value`, even after an undo, and report a new one."""
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}
