"""How each view's time and memory grow with ten times the rows, the columns or the leaves."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

import psutil
from playwright.sync_api import Browser

from benchmarks import tables
from benchmarks.measuring import Result, duration, growth, peak_memory
from benchmarks.page import NODES, OTHER_PAGES, TABS, click_time, probed, until_settled
from tests.browser.driver import chromium, running_server

# What grows -> its two sizes, and the rows and columns of the table for each.
_SIZES: dict[str, tuple[tuple[int, int], Callable[[int], tuple[int, int]]]] = {
    "rows": ((1_000_000, 10_000_000), lambda rows: (rows, 20)),
    "columns": ((200, 2_000), lambda columns: (20_000, columns)),
    # Unpruned, these tables give a leaf for about every 20 rows.
    "leaves": ((5_000, 50_000), lambda leaves: (leaves * (19 if leaves < 10_000 else 23), 20)),
}


def views() -> Iterator[Result]:
    with chromium() as browser, TemporaryDirectory() as folder:
        for name, (sizes, shape) in _SIZES.items():
            path, found = Path(folder, "table.parquet"), []
            for size in sizes:
                tables.as_frame(*shape(size)).to_parquet(path)
                found.append(_tour(browser, path, unpruned=name == "leaves"))
            for view in found[0]:
                work = f"{view}, {sizes[0]:,} to {sizes[1]:,} {name}"
                show = _gigabytes if view == "peak memory" else duration
                yield growth(work, sizes, found[0][view], found[1][view], show)


def _tour(browser: Browser, path: Path, unpruned: bool) -> dict[str, float]:
    with running_server(stdout=DEVNULL) as server:
        visitor = probed(browser, server.url)
        with peak_memory(psutil.Process(server.process.pid)) as sizes:
            found = {"upload, to a graded tree": until_settled(partial(visitor.upload, path))}
            if unpruned:
                visitor.click("Settings")
                visitor.choose("Pruning", "None")
                visitor.click("Apply")
            found["click a node"] = click_time(visitor, NODES)
            for tab in TABS:
                found[f"{tab} tab"] = until_settled(partial(visitor.click, tab, role="tab"))
            for title in OTHER_PAGES:
                found[f"{title} page"] = until_settled(partial(visitor.go, title))
        visitor.page.close()
    return found | {"peak memory": max(sizes)}


def _gigabytes(size: float) -> str:
    return f"{size / 2**30:.2g} GB"
