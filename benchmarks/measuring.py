"""Timing, and the line that reports each result against its target."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import log
from time import perf_counter
from typing import TypeVar

import psutil

Value = TypeVar("Value")
_SECONDS_TO_REPEAT_FOR = 2


@dataclass(frozen=True)
class Result:
    work: str
    ours: str
    peer: str = ""
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        verdict = {True: "met", False: "**missed**", None: ""}[self.met]
        return f"| {self.work} | {self.ours} | {self.peer} | {self.target} | {verdict} |"


def fastest(work: Callable[[], Value]) -> tuple[float, Value]:
    """The best time of as many runs as start within two seconds; at least two, unless very slow."""
    times: list[float] = []
    while sum(times) < _SECONDS_TO_REPEAT_FOR or (len(times) < 2 and sum(times) < 10):
        started = perf_counter()
        value = work()
        times.append(perf_counter() - started)
    return min(times), value


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def against(
    work: str, ours: float, peer: str, theirs: float, factor: float, note: str = ""
) -> Result:
    found = f"{peer} {duration(theirs)}: {theirs / ours:.1f}x{note}"
    return Result(work, duration(ours), found, f"{factor:g}x", bool(theirs / ours >= factor))


def within(work: str, ours: float, limit: float | None = None) -> Result:
    if limit is None:
        return Result(work, duration(ours))
    return Result(work, duration(ours), "", duration(limit), bool(ours <= limit))


def growth(
    work: str,
    sizes: tuple[int, int],
    small: float,
    large: float,
    show: Callable[[float], str] = duration,
) -> Result:
    allowed = sizes[1] * log(sizes[1]) / (sizes[0] * log(sizes[0]))
    found = f"{show(small)} to {show(large)}: {large / small:.1f}x"
    return Result(work, found, "", f"n log n: {allowed:.1f}x", large / small <= allowed)


@contextmanager
def peak_memory(process: psutil.Process) -> Iterator[list[int]]:
    """The process's size in bytes, at the start and every two milliseconds."""
    sizes, done = [process.memory_info().rss], threading.Event()

    def watch() -> None:
        while not done.wait(0.002):
            sizes.append(process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield sizes
    finally:
        done.set()
        watcher.join()
