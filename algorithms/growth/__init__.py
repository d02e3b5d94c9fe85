"""Growing a tree: every column sorted once, then all the nodes of a level at a time."""

from algorithms.growth.grower import grow
from algorithms.growth.presort import Presorted, presort

__all__ = ["Presorted", "grow", "presort"]
