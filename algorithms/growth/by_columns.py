"""Kernels whose columns threads can share."""

from typing import Any

import numpy as np

from algorithms.growth.nodes import Nodes
from algorithms.runtime.jit import Kernel
from algorithms.runtime.threads import in_ranges

# The first column. See `jit.kernel` for why this is not a plain 0.
FIRST: Any = np.int64(0)


class ColumnKernel(Kernel[..., None]):
    """A kernel of (words, first column, last column, nodes, ...).

    Called from Python, it shares the columns among threads.
    """

    def __call__(self, words: np.ndarray, first: int, last: int, nodes: Nodes, *rest: Any) -> None:
        run = super().__call__
        in_ranges(
            lambda start, stop: run(words, first + start, first + stop, nodes, *rest),
            last - first,
            nodes.bounds[-1] * (last - first),
        )
