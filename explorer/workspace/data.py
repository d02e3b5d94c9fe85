"""A table, where it came from, and what the visitor chose about it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from algorithms.columns import Column, missing_words
from algorithms.dataset import Dataset, Prepared, prepare
from algorithms.learning import share_out
from algorithms.runtime.progress import Progress
from algorithms.table import ReadOptions, Table, load_table
from algorithms.tree import Settings, Tree, routing

_USUALLY_POSITIVE = {"yes", "true", "oui", "1", "positive"}


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    content: bytes | Path = field(repr=False)
    credit: str = ""


@dataclass(frozen=True)
class Choices:
    """The arguments of `prepare`."""

    label: str | None = None
    leave_out: frozenset[str] = frozenset()
    keep: frozenset[str] = frozenset()
    label_bands: int | None = None


@dataclass(frozen=True, eq=False)
class Data:
    source: Source
    options: ReadOptions
    choices: Choices
    table: Table
    prepared: Prepared

    @property
    def dataset(self) -> Dataset:
        return self.prepared.dataset

    @property
    def notices(self) -> tuple[str, ...]:
        return self.table.notices + self.prepared.notices

    def has(self, column: Column) -> bool:
        """Whether the learner gets this column, with the same kind and categories."""
        return _outline(column) in map(_outline, self.dataset.columns)

    def suits(self, tree: Tree) -> bool:
        """Whether the tree has this dataset's columns, and its rows give every node its counts."""
        dataset = self.dataset
        ours, theirs = ([*map(_outline, (each.label, *each.columns))] for each in (dataset, tree))
        if ours != theirs:
            return False
        rows = share_out(dataset, dataset.rows, tree.settings)[0]
        return np.allclose(routing.training_counts(tree, dataset, rows), tree.counts)

    @cached_property
    def usual_positive(self) -> int:
        """The class that people usually look for: a yes, the rarer of two, or the commonest."""
        names = [str(name).casefold() for name in self.dataset.label.categories]
        counts = self.dataset.class_counts(self.dataset.rows)
        usual = int(counts.argmin() if len(counts) == 2 else counts.argmax())
        return next((at for at, name in enumerate(names) if name in _USUALLY_POSITIVE), usual)


@dataclass(eq=False)
class Request:
    """A table that was asked for, and is being read or could not be."""

    source: Source
    options: ReadOptions = field(default_factory=ReadOptions)
    choices: Choices = field(default_factory=Choices)
    # Known once the file has been read, even if its label then proves unusable.
    table: Table | None = None
    # What to learn with, if not the present learner.
    settings: Settings | None = None
    # A saved tree that may have been grown on this table.
    saved: Tree | None = None

    def fulfil(self, progress: Progress) -> Data:
        if self.table is None:
            progress("Reading the table", 0.1)
            if self.saved is not None:
                words = {*self.options.missing, *missing_words(self.saved.columns)}
                self.options = replace(self.options, missing=sorted(words))
            self.table = load_table(self.source.content, self.options, name=self.source.name)
        progress("Preparing the columns", 0.8)
        if self.saved is not None:
            self.choices = _choices_of(self.saved, self.table) or self.choices
        prepared = prepare(self.table, **vars(self.choices))
        progress("Preparing the columns", 1)
        return Data(self.source, self.options, self.choices, self.table, prepared)


def _outline(column: Column) -> tuple[object, ...]:
    return column.name, column.kind, column.categories


def _choices_of(tree: Tree, table: Table) -> Choices | None:
    """The choices that gave the tree its columns, if the table has them all."""
    used = frozenset(column.name for column in tree.columns)
    present = frozenset(column.name for column in table.columns)
    if not used | {tree.label.name} <= present:
        return None
    return Choices(tree.label.name, present - used - {tree.label.name}, used)
