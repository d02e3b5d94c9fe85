"""What a tree needs of a new table."""

import numpy as np
import pandas as pd

from algorithms.columns import Column
from algorithms.dataset import Cells, encode_like
from algorithms.tree.tree import Tree


def needed_columns(tree: Tree) -> list[Column]:
    """What to pass to `load_table` as `like`: a file to predict needs no other column."""
    return [tree.columns[index] for index in tree.used_columns]


def needed_cells(tree: Tree, frame: pd.DataFrame) -> Cells:
    """Cells to route, in which every column that the tree does not use is missing."""
    found = dict(zip(tree.used_columns, encode_like(frame, needed_columns(tree)), strict=True))
    unused = np.broadcast_to(np.nan, len(frame))
    return [found.get(index, unused) for index in range(len(tree.columns))]
