"""Memory, and how time grows with the size of the job."""

import multiprocessing
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import log
from time import sleep

import pandas as pd
import psutil

from algorithms import TreeClassifier
from algorithms.export import FORMATS
from benchmarks import tables
from benchmarks.measuring import Result, duration, fastest


def memory() -> Iterator[Result]:
    for pruning in ("none", "cost_complexity"):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh_process:
            ratio = fresh_process.submit(_peak_over_table, pruning).result()
        work = f"peak memory of fit above a 1,000,000 x 20 table, pruning {pruning}"
        yield Result(work, f"{ratio:.2f} tables", "", "2 tables", ratio <= 2)


def _peak_over_table(pruning: str) -> float:
    TreeClassifier().fit(*tables.numeric(5_000))
    features, labels = tables.numeric(1_000_000)
    frame, process, done = pd.DataFrame(features, copy=False), psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def watch() -> None:
        while not done.is_set():
            sizes.append(process.memory_info().rss)
            sleep(0.002)

    threading.Thread(target=watch).start()
    TreeClassifier(pruning=pruning).fit(frame, labels)
    done.set()
    return (max(sizes) - sizes[0]) / features.nbytes


def tenfold() -> Iterator[Result]:
    def growth(work: str, sizes: tuple[int, int], small: float, large: float) -> Result:
        allowed = sizes[1] * log(sizes[1]) / (sizes[0] * log(sizes[0]))
        found = f"{duration(small)} to {duration(large)}: {large / small:.1f}x"
        return Result(work, found, "", f"n log n: {allowed:.1f}x", large / small <= allowed)

    def fit_time(rows: int, columns: int) -> float:
        model = TreeClassifier(pruning="none", max_depth=10)
        return fastest(partial(model.fit, *tables.numeric(rows, columns)))[0]

    yield growth(
        "fit, 1 to 10 million rows", (10**6, 10**7), fit_time(10**6, 20), fit_time(10**7, 20)
    )
    yield growth(
        "fit, 200 to 2,000 columns", (200, 2_000), fit_time(20_000, 200), fit_time(20_000, 2_000)
    )
    models = [TreeClassifier(pruning="none").fit(*tables.numeric(rows)) for rows in (10**5, 10**6)]
    small, large = (model.get_n_leaves() for model in models)
    for name in FORMATS:
        times = [fastest(partial(model.export, name))[0] for model in models]
        yield growth(f"export as {name}, {small:,} to {large:,} leaves", (small, large), *times)
