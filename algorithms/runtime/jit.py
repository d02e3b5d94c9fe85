"""Loops that Numba compiles, but only once that is worth the wait.

Loading Numba takes longer than growing a textbook tree in plain Python, so small jobs are
interpreted until they have used up that time. The source, and so the result, is the same.
"""

import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from pathlib import Path
from time import perf_counter
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_SMALL_JOB = 4_000
_seconds_left = 0.4
_compiling_ahead: threading.Thread | None = None
_unregistered: list[tuple[Callable[..., Any], dict[str, bool]]] = []
_registering = threading.Lock()


def helper(function: Function) -> Function:
    """Let kernels call `function`. Keep both in one folder, or Numba's disk cache goes stale.

    It may not make arrays: without Numba's reference counts, the sweep is five times as fast.
    """
    _unregistered.append((function, {"_nrt": False, "forceinline": True}))
    return function


def allocating_helper(function: Function) -> Function:
    """A `helper` that may make arrays."""
    _unregistered.append((function, {"forceinline": False}))
    return function


def kernel(function: Function) -> Function:
    """Compile `function` on demand. The size of its first argument measures the job."""
    compiled: Callable[..., Any] | None = None

    @wraps(function)
    def run(*arguments: Any) -> Any:
        global _seconds_left
        nonlocal compiled
        if compiled is not None:
            return compiled(*arguments)
        if arguments[0].size <= _SMALL_JOB and _may_interpret():
            started = perf_counter()
            result = function(*arguments)
            _seconds_left -= perf_counter() - started
            return result
        _seconds_left = 0
        dispatcher = _dispatcher(function)
        result = dispatcher(*arguments)
        compiled = dispatcher
        return result

    return cast(Function, run)


@contextmanager
def compiling_ahead() -> Iterator[None]:
    """Compile whatever this thread calls, while other threads' small jobs do not wait for it."""
    global _compiling_ahead
    _compiling_ahead = threading.current_thread()
    try:
        yield
    finally:
        _compiling_ahead = None


def _may_interpret() -> bool:
    if _compiling_ahead is None:
        return _seconds_left > 0
    return _compiling_ahead is not threading.current_thread()


@cache
def _digest(folder: Path) -> str:
    return f"_{zlib.crc32(b''.join(map(Path.read_bytes, sorted(folder.glob('*.py'))))):08x}"


@cache
def _dispatcher(function: Callable[..., Any]) -> Callable[..., Any]:
    import numba
    from numba.extending import register_jitable

    with _registering:
        while _unregistered:
            called, options = _unregistered.pop()
            register_jitable(error_model="numpy", **options)(called)
    # Numba's cache watches only the kernel's own file, but goes by its name.
    function.__qualname__ += _digest(Path(function.__code__.co_filename).parent)
    return numba.njit(function, nogil=True, cache=True, error_model="numpy")
