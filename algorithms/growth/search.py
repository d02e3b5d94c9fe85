"""The criteria, and each column's best test at each node of a level.

Every score is a function of one table, of class weights by branch. An impurity here is a total:
the weight of some rows times their entropy or Gini index.
"""

from math import log2, sqrt
from typing import NamedTuple

import numpy as np

from algorithms.growth.presort import ENTRY_MASK, LABEL_MASK, LABEL_SHIFT, MISSING_RANK, RANK_SHIFT
from algorithms.runtime.jit import allocating_helper, helper, kernel

ENTROPY, GINI = 0, 1
MOST_CATEGORIES_TRIED_IN_FULL = 12
UNUSABLE = -np.inf
# C4.5's tolerance on weights and scores.
SLACK = 1e-6


class Rules(NamedTuple):
    impurity: int
    # Scores closer than this are tied.
    tolerance: float
    min_leaf: float
    multiway: bool
    quinlan: bool
    # Missing cells join a side, rather than being left out of the score.
    places_missing: bool
    # Not every entry weighs 1.
    weighted: bool
    # Only the best column at a node matters, so the others' scores may be left too low.
    winner_only: bool


class Nodes(NamedTuple):
    """The nodes of one level. Node i has the words from `bounds[i]` up to `bounds[i + 1]`."""

    bounds: np.ndarray
    counts: np.ndarray
    # By entry.
    weights: np.ndarray
    # By class: what its weights are multiplied by, and the classes in alphabetical order.
    tilt: np.ndarray
    class_order: np.ndarray
    # n·log2(n) for whole n.
    logs: np.ndarray


class Scores(NamedTuple):
    """By column and node."""

    gain: np.ndarray
    split_info: np.ndarray
    # The position of the first word at or above the threshold.
    cut: np.ndarray
    # The branch that scored best for missing cells, or -1.
    missing_side: np.ndarray
    # By column and position: at the first word of each category, its side of the best subset.
    sides: np.ndarray


@helper
def _term(weight: float, impurity: int, logs: np.ndarray) -> float:
    """What the weight of one class adds to a sum that `_impurity` completes."""
    if impurity == GINI:
        return weight * weight
    whole = int(weight)
    if whole == weight and 0 <= whole < len(logs):
        return logs[whole]
    return weight * log2(weight) if weight > 0 else 0.0


@helper
def _impurity(weight: float, terms: float, impurity: int, logs: np.ndarray) -> float:
    if impurity == GINI:
        return weight - terms / weight if weight > 0 else 0.0
    return _term(weight, impurity, logs) - terms


@helper
def _sums(counts: np.ndarray, impurity: int, logs: np.ndarray) -> tuple[float, float]:
    weight, terms = 0.0, 0.0
    for k in range(len(counts)):
        weight += counts[k]
        terms += _term(counts[k], impurity, logs)
    return weight, terms


@helper
def _impurity_of(counts: np.ndarray, impurity: int, logs: np.ndarray) -> float:
    weight, terms = _sums(counts, impurity, logs)
    return _impurity(weight, terms, impurity, logs)


@kernel
def total_impurities(table: np.ndarray, impurity: int, logs: np.ndarray) -> np.ndarray:
    totals = np.empty(len(table))
    for row in range(len(table)):
        totals[row] = _impurity_of(table[row], impurity, logs)
    return totals


@helper
def _split_info(first: float, second: float, total: float, logs: np.ndarray) -> float:
    """The entropy of two branches' sizes. Rows in neither count as a third branch."""
    terms = _term(first, ENTROPY, logs) + _term(second, ENTROPY, logs)
    terms += _term(total - first - second, ENTROPY, logs)
    return _impurity(total, terms, ENTROPY, logs) / total


@helper
def _tally(
    line: np.ndarray, first: int, last: int, nodes: Nodes, weighted: bool, counts: np.ndarray
) -> None:
    for k in range(len(counts)):
        counts[k] = 0.0
    if len(counts) == 2 and not weighted:
        ones = 0
        for word in line[first:last]:
            ones += (word >> LABEL_SHIFT) & 1
        counts[0], counts[1] = last - first - ones, ones
        return
    for word in line[first:last]:
        label = (word >> LABEL_SHIFT) & LABEL_MASK
        counts[label] += nodes.weights[word & ENTRY_MASK] * nodes.tilt[label] if weighted else 1.0


@helper
def _least_impurity_ahead(
    below: np.ndarray, above: np.ndarray, ahead: np.ndarray, impurity: int, logs: np.ndarray
) -> float:
    """For two classes, a floor under every cut within a stretch of rows.

    Impurity is concave in the counts, so over the box that they span it is least at a corner.
    """
    least = np.inf
    for corner in range(4):
        first, second = ahead[0] * (corner & 1), ahead[1] * (corner >> 1)
        low_0, low_1 = below[0] + first, below[1] + second
        high_0, high_1 = above[0] - first, above[1] - second
        low = _term(low_0, impurity, logs) + _term(low_1, impurity, logs)
        high = _term(high_0, impurity, logs) + _term(high_1, impurity, logs)
        left = _impurity(low_0 + low_1, low, impurity, logs)
        least = min(least, left + _impurity(high_0 + high_1, high, impurity, logs))
    return least


@helper
def _sweep(
    line: np.ndarray,
    first: int,
    last: int,
    table: np.ndarray,
    lowest: int,
    highest: int,
    least_weight: float,
    to_beat: float,
    tolerance: float,
    nodes: Nodes,
    rules: Rules,
) -> tuple[float, int, float, int]:
    """Move the rows one by one from `table[1]` to `table[0]`, trying cuts `lowest` to `highest`.

    Returns the least impurity left, its cut, the weight below that, and the number of candidates.
    """
    below, above, ahead = table[0], table[1], table[2]
    impurity, logs = rules.impurity, nodes.logs
    best, best_cut, best_weight, candidates = np.inf, -1, 0.0, 0
    # C4.5 must count every candidate.
    can_bound = len(below) == 2 and last - first > 32 and not rules.quinlan
    stride = max(int(sqrt(last - first)), 16 if can_bound else 64, 2 * len(below))
    for start in range(first, last - 1, stride):
        stop = min(start + stride, last - 1)
        all_tied = line[start] >> RANK_SHIFT == line[stop] >> RANK_SHIFT
        if all_tied or can_bound:
            _tally(line, start, stop, nodes, rules.weighted, ahead)
            bar = min(best, to_beat) + 100 * tolerance
            if all_tied or _least_impurity_ahead(below, above, ahead, impurity, logs) > bar:
                for k in range(len(below)):
                    below[k] += ahead[k]
                    above[k] -= ahead[k]
                continue
        weight_below, terms_below = _sums(below, impurity, logs)
        weight_above, terms_above = _sums(above, impurity, logs)
        for cut in range(start + 1, stop + 1):
            word = line[cut - 1]
            k = (word >> LABEL_SHIFT) & LABEL_MASK
            weight = nodes.weights[word & ENTRY_MASK] * nodes.tilt[k] if rules.weighted else 1.0
            low, high = below[k], above[k]
            below[k], above[k] = low + weight, high - weight
            weight_below, weight_above = weight_below + weight, weight_above - weight
            if len(below) != 2:
                terms_below += _term(low + weight, impurity, logs) - _term(low, impurity, logs)
                terms_above += _term(high - weight, impurity, logs) - _term(high, impurity, logs)
            if word >> RANK_SHIFT == line[cut] >> RANK_SHIFT or not lowest <= cut <= highest:
                continue
            if min(weight_below, weight_above) <= least_weight - SLACK:
                continue
            candidates += 1
            if len(below) == 2:
                # Cheaper afresh at each cut than kept up to date at each row.
                terms_below = _term(below[0], impurity, logs) + _term(below[1], impurity, logs)
                terms_above = _term(above[0], impurity, logs) + _term(above[1], impurity, logs)
            left = _impurity(weight_below, terms_below, impurity, logs)
            left += _impurity(weight_above, terms_above, impurity, logs)
            if left < best - tolerance:
                best, best_cut, best_weight = left, cut, weight_below
    return best, best_cut, best_weight, candidates


@helper
def _end_of_rank(line: np.ndarray, first: int, last: int, rank: int) -> int:
    """The position after the last word of this rank or a lower one."""
    if line[last - 1] >> RANK_SHIFT <= rank:
        return last
    while first < last:
        middle = (first + last) >> 1
        if line[middle] >> RANK_SHIFT <= rank:
            first = middle + 1
        else:
            last = middle
    return first


@kernel
def search_thresholds(
    words: np.ndarray, columns: np.ndarray, nodes: Nodes, rules: Rules, scores: Scores
) -> None:
    n_classes, impurity, logs = nodes.counts.shape[1], rules.impurity, nodes.logs
    table = np.zeros((5, n_classes))
    missing, scored = table[3], table[4]
    record = np.zeros(len(nodes.counts))
    for column in columns:
        line = words[column]
        for node in range(len(nodes.counts)):
            first, last = nodes.bounds[node], nodes.bounds[node + 1]
            if line[first] >> RANK_SHIFT == line[last - 1] >> RANK_SHIFT:
                scores.gain[column, node] = UNUSABLE
                continue
            known = _end_of_rank(line, first, last, MISSING_RANK - 1)
            _tally(line, known, last, nodes, rules.weighted, missing)
            total, scored_weight = 0.0, 0.0
            for k in range(n_classes):
                scored[k] = nodes.counts[node, k] * nodes.tilt[k]
                total += scored[k]
                scored[k] -= 0.0 if rules.places_missing else missing[k]
                scored_weight += scored[k]
            before, tolerance = _impurity_of(scored, impurity, logs), rules.tolerance * total
            to_beat = before - record[node] if rules.winner_only else np.inf
            least_rows, least_weight = int(rules.min_leaf), 0.0
            if rules.quinlan:
                least_rows, least_weight = 1, 0.1 * scored_weight / n_classes
                is_small = least_weight - rules.min_leaf <= SLACK
                least_weight = rules.min_leaf if is_small else min(least_weight, 25.0)
            joining = last - known if rules.places_missing else 0

            best, cut, side, weight_below, candidates = np.inf, -1, -1, 0.0, 0
            for missing_side in range(2 if joining else 1):
                for k in range(n_classes):
                    table[0, k] = missing[k] * missing_side
                    table[1, k] = scored[k] - table[0, k]
                lowest = first + least_rows - joining * missing_side
                highest = known - least_rows + joining * (1 - missing_side)
                left, at, weight, candidates = _sweep(
                    line, first, known, table, lowest, highest, least_weight,
                    to_beat, tolerance, nodes, rules,
                )  # fmt: skip
                if left < best - tolerance or (left <= best + tolerance and at < cut):
                    best, cut, weight_below = left, at, weight
                    side = missing_side if joining else -1
            if min(joining, known - first) >= least_rows:
                # The test "is missing": a cut above every value.
                for k in range(n_classes):
                    table[0, k] = scored[k] - missing[k]
                weight, terms = _sums(table[0], impurity, logs)
                left = _impurity(weight, terms, impurity, logs)
                left += _impurity_of(missing, impurity, logs)
                if left < best - tolerance:
                    best, cut, side, weight_below = left, known, 0, weight

            gain = max(before - best, 0.0) / total if cut >= 0 else UNUSABLE
            record[node] = max(record[node], before - best)
            if rules.quinlan and cut >= 0:
                gain -= log2(candidates) / total
                if gain <= SLACK or 2 * least_weight - (known - first) > SLACK:
                    gain = UNUSABLE
            scores.gain[column, node], scores.cut[column, node] = gain, cut
            scores.missing_side[column, node] = side
            weight_above = scored_weight - weight_below
            scores.split_info[column, node] = _split_info(weight_below, weight_above, total, logs)


@allocating_helper
def _order_keys(table: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Where each category stands in the order whose cuts are tried.

    With two classes it is the share of the first, which finds the best subset. With more it is the
    first principal component of the class shares (Coppersmith, Hong and Hosking, 1999).
    """
    n_groups, n_classes = table.shape
    keys, mean, axis = np.zeros(n_groups), np.zeros(n_classes), np.zeros(n_classes)
    total = 0.0
    for group in range(n_groups):
        keys[group] = table[group, 0] / sizes[group]
        total += sizes[group]
        for k in range(n_classes):
            mean[k] += table[group, k]
    if n_classes <= 2:
        return keys
    farthest, greatest = 0, 0.0
    for group in range(n_groups):
        distance = 0.0
        for k in range(n_classes):
            distance += sizes[group] * (table[group, k] / sizes[group] - mean[k] / total) ** 2
        if distance > greatest:
            farthest, greatest = group, distance
    for k in range(n_classes):
        axis[k] = table[farthest, k] / sizes[farthest] - mean[k] / total
    for _ in range(10):
        centre, length = 0.0, 1e-300
        for k in range(n_classes):
            centre += axis[k] * mean[k] / total
            length += axis[k] * axis[k]
        for group in range(n_groups):
            along = 0.0
            for k in range(n_classes):
                along += axis[k] * table[group, k]
            keys[group] = (along / sizes[group] - centre) / sqrt(length)
        for k in range(n_classes):
            axis[k] = 0.0
        for group in range(n_groups):
            for k in range(n_classes):
                axis[k] += keys[group] * table[group, k] / total
    return keys


@kernel
def order_keys(table: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return _order_keys(table, sizes)


@allocating_helper
def _best_subset(
    table: np.ndarray,
    sizes: np.ndarray,
    n_rows: np.ndarray,
    above: np.ndarray,
    in_order: bool,
    tolerance: float,
    rules: Rules,
    logs: np.ndarray,
    taken: np.ndarray,
) -> float:
    """The least impurity left by any division of the categories. Flags one side in `taken`."""
    n_groups, n_classes = table.shape
    below = np.zeros(n_classes)
    order = np.argsort(_order_keys(table, sizes), kind="mergesort") if in_order else n_rows
    rows_below, rows_above = 0, 0
    for group in range(n_groups):
        rows_above += n_rows[group]
        taken[group] = 0
    best, best_step = np.inf, 0
    # In full, a Gray code visits every subset by moving one category at each step.
    for step in range(1, n_groups if in_order else 1 << (n_groups - 1)):
        group = order[step - 1] if in_order else 0
        while not in_order and not (step >> group) & 1:
            group += 1
        sign = 1 - 2 * taken[group]
        taken[group] += sign
        rows_below, rows_above = (
            rows_below + sign * n_rows[group],
            rows_above - sign * n_rows[group],
        )
        for k in range(n_classes):
            below[k] += sign * table[group, k]
            above[k] -= sign * table[group, k]
        if min(rows_below, rows_above) >= rules.min_leaf:
            left = _impurity_of(below, rules.impurity, logs)
            left += _impurity_of(above, rules.impurity, logs)
            if left < best - tolerance:
                best, best_step = left, step
    for index in range(n_groups):
        if in_order:
            taken[order[index]] = int(index < best_step)
        else:
            taken[index] = ((best_step ^ (best_step >> 1)) >> index) & 1
    return best


@kernel
def search_groups(
    words: np.ndarray, columns: np.ndarray, most: int, nodes: Nodes, rules: Rules, scores: Scores
) -> None:
    """For columns of up to `most` categories or bands: a branch for each, or the best subsets."""
    n_classes, impurity, logs = nodes.counts.shape[1], rules.impurity, nodes.logs
    cells, tally, together = (
        np.empty((most + 1) * n_classes),
        np.empty(n_classes),
        np.empty(n_classes),
    )
    sizes, present = np.empty(most + 1), np.empty(n_classes, np.int64)
    starts, n_rows = np.empty(most + 1, np.int64), np.empty(most + 1, np.int64)
    taken = np.empty(most + 1, np.int64)
    for column in columns:
        line = words[column]
        for node in range(len(nodes.counts)):
            first, last = nodes.bounds[node], nodes.bounds[node + 1]
            scores.gain[column, node], scores.missing_side[column, node] = UNUSABLE, -1
            if line[first] >> RANK_SHIFT == line[last - 1] >> RANK_SHIFT:
                continue
            known = _end_of_rank(line, first, last, MISSING_RANK - 1)
            last = last if rules.places_missing else known
            n_present, total = 0, 0.0
            for k in nodes.class_order:
                present[n_present], together[n_present] = k, 0.0
                n_present += int(nodes.counts[node, k] > 0)
                total += nodes.counts[node, k] * nodes.tilt[k]
            n_groups = 0
            while first < last:
                stop = _end_of_rank(line, first, last, line[first] >> RANK_SHIFT)
                _tally(line, first, stop, nodes, rules.weighted, tally)
                starts[n_groups], n_rows[n_groups], sizes[n_groups] = first, stop - first, 0.0
                for k in range(n_present):
                    cells[n_groups * n_present + k] = tally[present[k]]
                    together[k] += tally[present[k]]
                    sizes[n_groups] += tally[present[k]]
                first, n_groups = stop, n_groups + 1
            table = cells[: n_groups * n_present].reshape((n_groups, n_present))
            scored, terms = _sums(together[:n_present], impurity, logs)
            before = _impurity(scored, terms, impurity, logs)

            if rules.multiway:
                left, large, terms = 0.0, 0, _term(total - scored, ENTROPY, logs)
                for group in range(n_groups):
                    left += _impurity_of(table[group], impurity, logs)
                    terms += _term(sizes[group], ENTROPY, logs)
                    size = sizes[group] if rules.quinlan else n_rows[group]
                    large += int(size > rules.min_leaf - SLACK)
                if large < 2:
                    continue
                split_info = _impurity(total, terms, ENTROPY, logs) / total
            else:
                in_order = n_groups - int(last > known) > MOST_CATEGORIES_TRIED_IN_FULL
                in_order |= n_classes == 2 or (n_present == 2 and rules.min_leaf == 1)
                left = _best_subset(
                    table, sizes, n_rows, together[:n_present], in_order and n_groups > 2,
                    rules.tolerance * total, rules, logs, taken,
                )  # fmt: skip
                if left == np.inf:
                    continue
                # Yes is the side with fewer categories, or else fewer rows, or else the first's.
                n_known, n_taken, weight = n_groups - int(last > known), 0, 0.0
                for group in range(n_groups):
                    n_taken += taken[group] * int(group < n_known)
                    weight += taken[group] * sizes[group]
                excess = 2.0 * n_taken - n_known if 2 * n_taken != n_known else 2 * weight - scored
                yes = int(excess < 0) if abs(excess) > rules.tolerance * total else taken[0]
                for group in range(n_groups):
                    scores.sides[column, starts[group]] = taken[group] != yes
                if last > known:
                    scores.missing_side[column, node] = scores.sides[column, known]
                split_info = _split_info(weight, scored - weight, total, logs)
            is_nothing = rules.quinlan and (before - left) * scored / total < SLACK
            scores.gain[column, node] = 0.0 if is_nothing else max(before - left, 0.0) / total
            scores.split_info[column, node] = split_info
