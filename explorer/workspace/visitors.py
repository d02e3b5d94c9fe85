"""Every visitor's workspace, kept in memory under the secret in their cookie."""

import gc
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from explorer.workspace.data import Source
from explorer.workspace.workspace import Workspace

COOKIE = "splitscope_visitor"
# In seconds. The first is long enough for a refresh.
STOP_JOBS_AFTER = 5
FORGET_CLOSED_AFTER = 30 * 60
FORGET_OPEN_AFTER = 12 * 60 * 60
MOST_ABSENT = 60


class Visitors:
    def __init__(self, first: Source, clock: Callable[[], float] = time.monotonic) -> None:
        self._first, self._clock = first, clock
        self._workspaces: dict[str, Workspace] = {}
        self._last_seen: dict[str, float] = {}
        self._tabs: Counter[str | None] = Counter()
        self._lock = threading.Lock()

    def workspace(self, token: str) -> Workspace:
        with self._lock:
            self._last_seen[token] = self._clock()
            if token not in self._workspaces:
                self._workspaces[token] = Workspace(self._first)
            return self._workspaces[token]

    def find(self, token: str | None) -> Workspace | None:
        return self._workspaces.get(token or "")

    @contextmanager
    def tab(self, token: str | None) -> Iterator[None]:
        """For as long as one of the visitor's tabs is connected."""
        with self._lock:
            self._tabs[token] += 1
        try:
            yield
        finally:
            with self._lock:
                self._tabs -= Counter([token])
                if token is not None and token in self._last_seen:
                    self._last_seen[token] = self._clock()

    def tidy(self) -> None:
        """Stop the jobs of those who have left, and free what has long been idle."""
        with self._lock:
            idle = {token: self._clock() - seen for token, seen in self._last_seen.items()}
            absent = sorted(idle.keys() - self._tabs.keys(), key=idle.__getitem__)
            left = {token for token in absent if idle[token] > STOP_JOBS_AFTER}
            forgotten = {
                *absent[MOST_ABSENT:],
                *(token for token in absent if idle[token] > FORGET_CLOSED_AFTER),
                *(token for token in idle if idle[token] > FORGET_OPEN_AFTER),
            }
            for token in left | forgotten:
                self._workspaces[token].jobs.cancel()
                self._workspaces[token].jobs.resume()
            for token in forgotten:
                del self._workspaces[token], self._last_seen[token]
        if forgotten:
            gc.collect()
