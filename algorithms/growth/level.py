"""The open nodes of one depth, with their rows in every column's order."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from algorithms.dataset import Rows
from algorithms.dataset.folds import alphabetical_ranks
from algorithms.errors import MAX_COUNTS, MAX_NODES, InputError
from algorithms.growth import dividing, operators
from algorithms.growth.criteria import ENTROPY, GINI, n_log_n
from algorithms.growth.dividing import Children
from algorithms.growth.moving import partition
from algorithms.growth.nodes import SLACK, Nodes, Rules, Scores
from algorithms.growth.presort import Presorted
from algorithms.growth.search import search
from algorithms.growth.surrogates import MOST_SURROGATES, search_surrogates
from algorithms.growth.words import ENTRY_MASK
from algorithms.runtime.threads import in_ranges
from algorithms.tree import Missing, Settings
from algorithms.tree.classes import ClassRule
from algorithms.tree.split import offsets

_NO_LOTS = np.empty((0, 0))
# Searching a node costs about as much as this many more rows would.
_ROWS_FOR_A_NODE = 60


class Tests(NamedTuple):
    """Tests whose keys are still rows: see `dividing.apply_tests`."""

    node: np.ndarray
    column: np.ndarray
    n_keys: np.ndarray
    keys: np.ndarray


def rules_of(settings: Settings, weighted: bool = True, winner_only: bool = False) -> Rules:
    preset = settings.preset
    return Rules(
        GINI if settings.criterion == "gini" else ENTROPY,
        operators.tolerance_of(settings),
        float(settings.min_samples_leaf),
        preset.multiway,
        preset.quinlan,
        preset.missing == Missing.BEST_SIDE,
        weighted,
        winner_only and settings.criterion in ("entropy", "gini") and not preset.quinlan,
    )


def tilt_of(settings: Settings, class_rule: ClassRule) -> np.ndarray:
    """Priors and costs steer the tests of the two-way learners only, not those of ID3 or C4.5."""
    if settings.preset.multiway:
        return np.ones(len(class_rule.weights))
    return class_rule.altered_priors()


def _in_whole_words(bits: int) -> int:
    return -(-bits // 32) * 32


class Level:
    """Starts as one node with the given rows, and changes its `words` in place as it descends."""

    def __init__(
        self,
        presorted: Presorted,
        words: np.ndarray,
        rows: Rows,
        counts: np.ndarray,
        settings: Settings,
        class_rule: ClassRule,
        training_weight: float,
        winner_only: bool = False,
    ) -> None:
        dataset, n_groups = presorted.dataset, presorted.n_groups
        self.words, self.n_groups, self.policy = words, n_groups, settings.preset.missing
        tilt, weights = tilt_of(settings, class_rule), rows.weights.copy()
        if len(weights) < len(dataset):
            weights = np.zeros(len(dataset))
            weights[rows.indices] = rows.weights
        weighted = bool((rows.weights != 1).any() or (tilt != 1).any())
        self.rules = rules_of(settings, weighted, winner_only)
        self.limits = operators.Limits.of(settings)
        self.nodes = Nodes(
            np.array([0, len(rows.indices)]),
            counts[None],
            weights,
            tilt,
            np.argsort(alphabetical_ranks(dataset.label.categories)),
            n_log_n(min(max(len(dataset).bit_length(), 10), 20)),
        )
        self._most_groups = int(n_groups.max())
        is_narrow = self._most_groups < 128 or not settings.preset.multiway
        self._branch_of = np.empty(
            _in_whole_words(len(dataset)), np.int8 if is_narrow else np.int32
        )
        self._first_copy = np.empty(len(dataset), np.int64)
        self._row_of_copy = np.empty(0, np.int64)
        self._n_rows = len(dataset)
        self._nodes_left = min(MAX_NODES, MAX_COUNTS // dataset.n_classes)
        self._sides = np.empty((len(words), words.shape[1] if self._most_groups else 0), np.int8)
        self._widths = np.where(n_groups * self.rules.multiway > 0, n_groups, 2)
        # C4.5 leaves columns of very many categories out of its average gain.
        many_valued = n_groups > 0.3 * training_weight - SLACK
        self.averaged = ~many_valued | many_valued.all()
        self._lottery = None
        if settings.criterion == "random":
            self._lottery = np.random.default_rng(settings.seed)

    def __len__(self) -> int:
        return len(self.nodes.counts)

    @property
    def n_entries(self) -> int:
        return int(self.nodes.bounds[-1])

    def score(self) -> Scores:
        """Each column's best test at each node."""
        shape = len(self), len(self.words)
        scores = Scores(
            np.empty(shape),
            np.empty(shape),
            np.empty(shape, np.int32),
            np.empty(shape, np.int8),
            self._sides,
        )
        self._share_out(search, self.n_groups, self.nodes, self.rules, scores)
        return scores

    def choose(self, scores: Scores) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """See `operators.choose`."""
        lots = _NO_LOTS
        if self._lottery is not None:
            lots = 1 + self._lottery.random(scores.gain.shape[::-1])
        return operators.choose(
            scores.gain, scores.split_info, lots, self.averaged, self.rules.tolerance, self.limits
        )

    def new_children(self, winners: np.ndarray) -> Children:
        first = offsets(self._widths[winners] * (winners >= 0))
        self._nodes_left -= int(first[-1])
        if self._nodes_left < 0:
            raise InputError(
                "The tree would be too large to hold. Set a greatest depth, or leave out columns "
                "of very many categories."
            )
        counts = np.zeros((first[-1], self.nodes.counts.shape[1]))
        return Children(first, counts, np.zeros(len(counts), np.int64), np.zeros(len(counts)))

    def apply(self, winners: np.ndarray, scores: Scores, children: Children) -> Tests:
        """Send the entries that have a value down the winning tests."""
        splitting = (winners >= 0).nonzero()[0]
        tests = np.ones((len(splitting), 3), np.int64)
        tests[:, 0], tests[:, 1] = splitting, winners[splitting]
        applied = self._apply(tests, dividing.AS_TESTS, scores, children)
        np.einsum("nk->n", children.counts, out=children.known)
        return applied

    def best_tests(self, scores: Scores, columns: np.ndarray) -> Tests:
        """The best test of each of these columns, at a level of one node."""
        tests = np.stack([np.zeros_like(columns), columns, np.ones_like(columns)], axis=1)
        widest = np.array([self._widths.argmax()])
        return self._apply(tests, dividing.FOR_KEYS_ONLY, scores, self.new_children(widest))

    def impose(self, branches: np.ndarray, rows: Rows, children: Children) -> None:
        """Take these rows' branches from a test that was not searched for."""
        self._branch_of[rows.indices] = branches
        children.n_rows[:] = np.bincount(branches[branches >= 0], minlength=2)

    def apply_surrogates(self, winners: np.ndarray, scores: Scores, children: Children) -> Tests:
        """Find surrogates for the winners, and send down them the entries that are left."""
        low_branch = np.ones(scores.gain.shape, np.int8)
        self._share_out(
            search_surrogates, self.n_groups, self.nodes.bounds,
            winners, children, self._branch_of, scores, low_branch,
        )  # fmt: skip
        nodes = np.flatnonzero(winners >= 0)[:, None]
        column = np.argsort(-scores.gain[nodes[:, 0]], axis=1, kind="stable")[:, :MOST_SURROGATES]
        tests = np.empty((*column.shape, 3), np.int64)
        tests[..., 0], tests[..., 1], tests[..., 2] = nodes, column, low_branch[nodes, column]
        return self._apply(
            tests[scores.gain[nodes, column] > 0], dividing.AS_SURROGATES, scores, children
        )

    def place_missing(self, winners: np.ndarray, scores: Scores, children: Children) -> np.ndarray:
        """Send down what no test placed. Returns each node's fallback."""
        fallbacks, copied, weights = dividing.place_missing(
            self.words, winners, int(self.policy), self.nodes, scores,
            self._branch_of, children, self._first_copy,
        )  # fmt: skip
        if len(copied):
            if len(self.nodes.weights) + len(copied) > ENTRY_MASK:
                raise InputError("Too many cells are missing for C4.5 to share out their rows.")
            self._row_of_copy = np.append(self._row_of_copy, self._rows_of(copied))
            self.nodes = self.nodes._replace(weights=np.append(self.nodes.weights, weights))
            self.rules = self.rules._replace(weighted=True)
        return fallbacks

    def descend(self, children: Children, is_open: np.ndarray) -> None:
        """Become the level of the open children."""
        sizes = children.n_rows * is_open
        starts, words, target = offsets(sizes), self.words, self.words
        has_new_entries = len(self.nodes.weights) > len(self._first_copy)
        if has_new_entries:
            target = np.empty((len(words), starts[-1] + 1), np.int64)
        # The only array read out of order: as bits, it stays in the cache.
        bits = np.packbits(self._branch_of, bitorder="little").view(np.uint32)
        # Only NumPy asks for large pages, which are several times quicker to touch first.
        room = int(np.diff(starts[children.first]).max()) + 1
        in_ranges(
            lambda first, last: partition(
                words[first:last], target[first:last], self.nodes.bounds, self._branch_of, bits,
                children, starts, self._first_copy, np.empty(room, np.int64),
            ),
            len(words),
            self.n_entries * len(words),
        )  # fmt: skip
        self.words = target
        self.nodes = Nodes(offsets(sizes[is_open]), children.counts[is_open], *self.nodes[2:])
        if has_new_entries:
            self._branch_of = np.empty(
                _in_whole_words(len(self.nodes.weights)), self._branch_of.dtype
            )
            self._first_copy = np.empty(len(self.nodes.weights), np.int64)

    def _share_out(self, scan: Callable[..., None], *arguments: object) -> None:
        """Give each thread an equal share of a `search`: columns of few nodes, or whole nodes."""
        width = len(self.words)
        cost = self.nodes.bounds + np.arange(len(self) + 1) * _ROWS_FOR_A_NODE

        def scan_part(first: int, last: int) -> None:
            start, stop = np.interp((first, last), cost, np.arange(len(cost))) * width
            scan(self.words, int(start), int(stop), *arguments)

        in_ranges(scan_part, int(cost[-1]), int(cost[-1]) * width)

    def _apply(self, tests: np.ndarray, purpose: int, scores: Scores, children: Children) -> Tests:
        n_keys, keys = dividing.apply_tests(
            self.words, tests, purpose, self.n_groups, self.rules.multiway, self.nodes,
            self.rules.weighted, scores, self._branch_of, children,
        )  # fmt: skip
        if len(self._row_of_copy):
            keys[:, 1:] = self._rows_of(keys[:, 1:])
        return Tests(tests[:, 0], tests[:, 1], n_keys, keys)

    def _rows_of(self, entries: np.ndarray) -> np.ndarray:
        rows = entries.copy()
        rows[entries >= self._n_rows] = self._row_of_copy[
            entries[entries >= self._n_rows] - self._n_rows
        ]
        return rows
