"""C4.5 and CART on Adult, against Weka and rpart by their own clocks."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from algorithms import TreeClassifier
from benchmarks import tables
from benchmarks.measuring import Result, against, fastest

_RPART = """
library(rpart)
table <- read.csv(commandArgs(TRUE)[1], na.strings = "?", stringsAsFactors = TRUE)
cat(system.time(rpart(income ~ ., table, method = "class", cp = 0, xval = 10))[["elapsed"]])
"""


def classics() -> Iterator[Result]:
    features, labels = tables.example("adult")
    weka = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))
    with TemporaryDirectory() as folder:
        path = Path(folder, "adult.csv")
        features.join(labels).to_csv(path, index=False, na_rep="?")

        def seconds(pattern: str, *command: str | Path) -> float:
            runs = (
                subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)
                for _ in range(3)
            )
            return min(float(re.findall(pattern, output)[0]) for output in runs)

        ours, _ = fastest(partial(TreeClassifier("c45").fit, features, labels))
        if weka.exists():
            j48 = "java", "-cp", weka, "weka.classifiers.trees.J48", "-t", path, "-no-cv"
            yield against("C4.5 on Adult", ours, "J48", seconds(r"build model: ([\d.]+)", *j48), 10)
        else:
            yield Result("C4.5 on Adult", "not compared: set WEKA_JAR")

        cart = TreeClassifier("cart", min_samples_split=20, min_samples_leaf=7, max_depth=30)
        ours, _ = fastest(partial(cart.fit, features, labels))
        if shutil.which("Rscript"):
            theirs = seconds(r"[\d.]+", "Rscript", "-e", _RPART, path)
            yield against("CART on Adult, ten folds", ours, "rpart", theirs, 10)
        else:
            yield Result("CART on Adult", "not compared: Rscript is not installed")
