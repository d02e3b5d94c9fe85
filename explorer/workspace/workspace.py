"""One visitor's table and tree, with undo and redo."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar, cast

from algorithms.columns import Kind
from algorithms.editing import pinned_columns, replay, restore
from algorithms.evaluation import Grade, grade, training_error
from algorithms.learning import Fit, learn
from algorithms.runtime.progress import Progress
from algorithms.table import ReadOptions
from algorithms.tree import Settings, Tree
from explorer.workspace.data import Data, Request, Source
from explorer.workspace.examples import EXAMPLES
from explorer.workspace.jobs import Jobs
from explorer.workspace.tree_view import TreeView

Kept = TypeVar("Kept")

MOST_VERSIONS = 40
# Undo reaches back to the table before this one, but holds no more of them in memory.
MOST_TABLES = 2
_AFRESH = "a new tree was grown. Undo, on the Grow page, brings yours back."


class Download(NamedTuple):
    media_type: str
    write: Callable[[], str]


@dataclass(eq=False)
class Version:
    """One step of the history. Its job fills it in: the grown tree, the pruned one, the grade."""

    data: Data | None
    settings: Settings
    # What made this version, in a few words.
    change: str
    # How to make the fit, unless it is simply learnt.
    make: Callable[[Progress], Fit] | None = None
    is_edit: bool = False
    fit: Fit | None = None
    # False while `fit` is the tree as grown, still to be pruned.
    is_final: bool = False
    training_error: float | None = None
    grade: Grade | None = None
    # A saved tree that was opened without its table.
    saved: Tree | None = None
    # The edited tree that `make` replays.
    replayed: Tree | None = None

    @property
    def tree(self) -> Tree | None:
        return self.fit.tree if self.fit else self.saved

    @property
    def is_example(self) -> bool:
        return any(self.data and self.data.source is each.source for each in EXAMPLES.values())

    @property
    def edits(self) -> Tree | None:
        """The tree whose edits a further change must keep, even before this one is finished."""
        if self.fit and self.is_final:
            return self.fit.tree if self.fit.is_edited else None
        return self.replayed


class Workspace:
    def __init__(self, first: Source) -> None:
        self.jobs = Jobs()
        self.request: Request | None = Request(first)
        # Why the last thing asked for could not be done.
        self.problem: str | None = None
        # By file name: what a link to `api/download/<name>` gives this visitor.
        self.downloads: dict[str, Download] = {}
        # The visitor's own work, while a lesson's example is open in its place.
        self.put_aside: Version | None = None
        self._past: list[Version] = []
        self._future: list[Version] = []
        self.version = Version(None, Settings.of(), "Start")
        self._kept: dict[str, tuple[object, Any]] = {}
        self._views: dict[str, TreeView] = {}
        self._positive: object = None

    @property
    def data(self) -> Data | None:
        return self.version.data

    @property
    def settings(self) -> Settings:
        return self.version.settings

    @property
    def fit(self) -> Fit | None:
        """The finished fit: None while it is growing or being pruned, and for a saved tree."""
        return self.version.fit if self.version.is_final else None

    @property
    def tree(self) -> Tree | None:
        """The finished tree, learnt or saved."""
        return self.fit.tree if self.fit else self.version.saved

    @property
    def positive(self) -> int:
        """The index of the class whose share the charts follow."""
        classes = self.data.dataset.label.categories if self.data else ()
        usual = self.data.usual_positive if self.data else 0
        return classes.index(self._positive) if self._positive in classes else usual

    @positive.setter
    def positive(self, index: int) -> None:
        self._positive = self.data.dataset.label.categories[index] if self.data else None

    @property
    def previous(self) -> Version | None:
        return self._past[-1] if self._past else None

    @property
    def next(self) -> Version | None:
        return self._future[-1] if self._future else None

    @property
    def reading_error(self) -> str | None:
        """Why `request` could not be met."""
        job = self.jobs.get("read")
        return job.error if job and job.key is self.request else None

    def open(self, source: Source, settings: Settings | None = None) -> None:
        """Ask for another table. The present one stays until that one has been read."""
        self._ask(Request(source, settings=settings))

    @property
    def work_to_keep(self) -> Version | None:
        """The visitor's own table or tree, or failing that an example that they have edited."""
        version, aside = self.version, self.put_aside
        if not version.is_example:
            return version if version.data or version.saved is not None else aside
        is_edited = version.fit and version.fit.is_edited
        return version if is_edited and (aside is None or aside.is_example) else aside

    def open_for_now(self, source: Source, settings: Settings) -> None:
        """Open an example. However many follow, `take_back` returns to the visitor's own work."""
        self.put_aside, self.request = self.work_to_keep, Request(source, settings=settings)

    def take_back(self) -> None:
        if version := self.put_aside:
            self.put_aside = self.request = None
            self._push(version)

    def open_saved(self, tree: Tree, name: str) -> None:
        """Explore a saved tree on the present table if that is its own, and otherwise alone."""
        data, self.request = self.data, None
        if data and data.suits(tree):
            self._push(Version(data, tree.settings, f"Open {name}", _restored(tree, data)))
        else:
            self._push(Version(None, tree.settings, f"Open {name}", saved=tree))

    def reread(self, options: ReadOptions) -> None:
        """Read the file that failed, or else the present one, in another way."""
        if base := self.request or self.data:
            # Columns are chosen by name, and these options can change the names.
            naming = attrgetter("sheet", "encoding", "separator", "header_line")
            if self.data and base is self.data and naming(options) == naming(base.options):
                options = replace(options, kinds=base.options.kinds)
                self._ask(Request(base.source, options, base.choices))
            else:
                self._ask(Request(base.source, options))

    def set_kind(self, name: str, kind: Kind) -> None:
        if base := self.request or self.data:
            options = replace(base.options, kinds={**base.options.kinds, name: kind})
            self._ask(Request(base.source, options, base.choices))

    def use_column(self, name: str, is_used: bool) -> None:
        if base := self.request or self.data:
            keep, leave_out = base.choices.keep - {name}, base.choices.leave_out - {name}
            if is_used:
                self.choose(keep=keep | {name}, leave_out=leave_out)
            else:
                self.choose(keep=keep, leave_out=leave_out | {name})

    def dismiss_problems(self) -> None:
        """Go on with the present table and tree."""
        self.problem = None
        if self.reading_error:
            self.request = None

    def choose(self, **choices: Any) -> None:
        """Change some fields of `Choices`."""
        if base := self.request or self.data:
            chosen = replace(base.choices, **choices)
            self._ask(Request(base.source, base.options, chosen, base.table))

    def change_settings(self, settings: Settings, change: str = "Change the settings") -> None:
        """Learn the tree afresh. Edits by hand stay, unless the learner changes."""
        if self.data:
            self._push(_with_edits(Version(self.data, settings, change), self.version.edits))

    def edit(self, change: str, make: Callable[[Progress], Fit]) -> None:
        """Replace the tree by what `make` returns, as a step that can be undone."""
        self._push(Version(self.data, self.settings, change, make, is_edit=True))

    def undo(self) -> None:
        if self._past:
            self._future.append(self.version)
            self._go_to(self._past.pop())

    def redo(self) -> None:
        if self._future:
            self._past.append(self.version)
            self._go_to(self._future.pop())

    def keep(self, name: str, make: Callable[[], Kept], key: object = None) -> Kept:
        """A page's own state or result. It outlives a refresh, until its key or the data change."""
        if name not in self._kept or self._kept[name][0] != key:
            self._kept[name] = (key, make())
        return cast(Kept, self._kept[name][1])

    def view(self, name: str, tree: Tree) -> TreeView:
        """What is open and selected in one picture of a tree, carried over as the tree changes."""
        view = self._views.get(name) or TreeView(tree)
        self._views[name] = view if view.tree is tree else view.carried_to(tree)
        return self._views[name]

    def catch_up(self, wait: float = 0.15) -> None:
        """Take in what jobs have finished, and start those that are due. Each run begins here."""
        if request := self.request:
            reading = self.jobs.ensure("read", request, request.fulfil, wait)
            if reading.state == "done" and reading.result:
                self._adopt(reading.result, request)
            if reading.state == "cancelled" and self.data:
                self.request = None
        if self.request is None:
            self.jobs.drop("read")
        version = self.version
        if version.data and not version.is_final:
            job = self.jobs.ensure("learn", version, partial(self._learn, version), wait)
            if job.error:
                if self._past and self._past[-1].data is version.data:
                    self._go_to(self._past.pop())
                self.problem = job.error
        if self.fit and self.version.grade is None:
            job = self.jobs.ensure(
                "grade", self.version, partial(_grade, self.version, self.fit), 0
            )
            # Cancel may have come just as the tree was finished, with nothing left to stop.
            if self.jobs.is_halted:
                job.cancel()

    def _ask(self, request: Request) -> None:
        """A saved tree that waits for its table goes on waiting, however often that is read."""
        self.request = replace(request, saved=self.version.saved)

    def _learn(self, version: Version, progress: Progress) -> None:
        def show(fit: Fit) -> None:
            version.training_error, version.fit = training_error(fit), fit
            self.jobs.announce()

        assert version.data
        dataset, make = version.data.dataset, version.make
        fit = make(progress) if make else learn(dataset, version.settings, progress, show)
        show(fit)
        version.settings, version.make, version.is_final = fit.settings, None, True

    def _adopt(self, data: Data, request: Request) -> None:
        settings, old = self.settings, self.data
        is_same_file = old is not None and old.source is data.source
        if not is_same_file:
            settings = Settings.of(settings.algorithm, criterion=settings.criterion)
        elif old and old.dataset.label != data.dataset.label:
            settings = replace(settings, costs=None, priors=None)
        change = "Change the columns" if is_same_file else f"Open {data.source.name}"
        version, saved = Version(data, request.settings or settings, change), request.saved
        edits, problem = self.version.edits if is_same_file else None, None
        if saved is not None and data.suits(saved):
            version.settings, version.make = saved.settings, _restored(saved, data)
        elif saved is not None and saved.label.name == data.dataset.label.name:
            problem = f"These are not the rows that grew the saved tree, so {_AFRESH}"
        elif edits is not None and edits.label.name == data.dataset.label.name:
            lost = [each.name for each in pinned_columns(edits) if not data.has(each)]
            problem = f"Your edits depend on {lost[0]!r}, so {_AFRESH}" if lost else None
            _with_edits(version, None if lost else edits)
        self._push(version)
        self.request, self.problem = None, problem

    def _push(self, version: Version) -> None:
        if self.version.data or self.version.saved:
            self._past = [*self._past, self.version][-MOST_VERSIONS:]
        while len({each.data.table for each in (*self._past, version) if each.data}) > MOST_TABLES:
            del self._past[0]
        self._future = []
        self._go_to(version)

    def _go_to(self, version: Version) -> None:
        self.jobs.drop("learn", "grade")
        self.jobs.resume()
        if version.data is not self.data:
            self.jobs.keep_only("read")
            self._kept, self._views, self.downloads = {}, {}, {}
        self.version, self.problem = version, None


def _with_edits(version: Version, edited: Tree | None) -> Version:
    if edited is not None and version.data:
        dataset, settings = version.data.dataset, version.settings
        version.make = lambda progress: replay(edited, learn(dataset, settings, progress), progress)
        version.replayed = edited
    return version


def _restored(saved: Tree, data: Data) -> Callable[[Progress], Fit]:
    return lambda progress: restore(saved, learn(data.dataset, saved.settings, progress), progress)


def _grade(version: Version, fit: Fit, progress: Progress) -> None:
    version.grade = grade(fit, lambda _stage, done: progress("Grading", done))
