"""Starting the explorer."""

import asyncio
import socket
import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware

from algorithms.errors import MAX_BYTES
from algorithms.warming import warm_up
from explorer.pages.shell import show_app
from explorer.server.guard import Guard
from explorer.server.routes import routes
from explorer.workspace import Source, Visitors
from explorer.workspace.examples import FIRST_EXAMPLE

_PACKAGE = Path(__file__).parent.parent
_SETTINGS_FILES = (_PACKAGE / "streamlit.toml", _PACKAGE.parent / ".streamlit" / "config.toml")
_SECONDS_BETWEEN_TIDYING = 1


def serve(
    file: Path | None = None,
    host: str = "127.0.0.1",
    port: int | None = None,
    open_browser: bool = True,
) -> None:
    """Serve until interrupted. With no port, the first free one from 8501 is taken."""
    source = Source(file.name, file.resolve()) if file else FIRST_EXAMPLE
    settings = streamlit_settings() | {"server.address": host}
    if port is not None:
        settings["server.port"] = port
    st.App(**app_arguments(source, open_browser)).run(config=settings)


def streamlit_settings() -> dict[str, Any]:
    """The wheel's copy of the settings, or the checkout's own, by dotted name."""
    path = next(path for path in _SETTINGS_FILES if path.exists())
    return dict(_flattened(tomllib.loads(path.read_text("utf-8"))))


def app_arguments(first: Source = FIRST_EXAMPLE, open_browser: bool = False) -> dict[str, Any]:
    """The arguments of `st.App`, for an explorer in which each visitor starts on `first`."""
    # Starlette would move an upload of over 1 MB to a temporary file.
    MultiPartParser.spool_max_size = 2 * MAX_BYTES
    visitors = Visitors(first)

    @asynccontextmanager
    async def lifespan(_app: object) -> AsyncIterator[None]:
        threading.Thread(target=warm_up, daemon=True).start()
        _announce(open_browser)
        tidying = asyncio.create_task(_keep_tidy(visitors))
        yield
        tidying.cancel()

    return {
        "script_path": partial(show_app, visitors),
        "routes": routes(visitors),
        "middleware": [Middleware(Guard, visitors)],
        "lifespan": lifespan,
    }


def _announce(open_browser: bool) -> None:
    host, port = st.get_option("server.address"), st.get_option("server.port")
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    everywhere = host in ("0.0.0.0", "::")
    here = "localhost" if everywhere else f"[{host}]" if ":" in host else host
    url = f"{scheme}://{here}:{port}"
    print(f"Splitscope is at {url} (Ctrl+C stops it)", flush=True)
    if everywhere:
        print(f"Other machines reach it at {scheme}://{socket.gethostname()}:{port}", flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


async def _keep_tidy(visitors: Visitors) -> None:
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_TIDYING)
        visitors.tidy()


def _flattened(section: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in section.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
