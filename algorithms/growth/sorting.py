"""From a column's values to its words, in order."""

import numpy as np

from algorithms.growth.words import LABEL_SHIFT, MISSING_RANK, RANK_SHIFT, unsigned
from algorithms.runtime.jit import helper, kernel

_ALL_BUT_SIGN = (1 << 63) - 1
# Counting into more piles than this writes to more places than the cache holds.
_MOST_PILES = 4_096
# What `_begin` leaves to do for a column.
_DONE, _SORT, _SORT_AND_CHECK, _INFINITE = range(4)


def sort_into_words(
    lines: np.ndarray, rows: np.ndarray, labels: np.ndarray, n_classes: int, n_groups: np.ndarray
) -> int:
    """Turn lines that hold these rows' floats into words. Returns a line with an infinity, or -1.

    Where `n_groups` is not 0, the values are the ranks.
    """
    values, row_bits = lines.view(float).copy(), len(rows).bit_length()
    spare_bits = row_bits + (n_classes - 1).bit_length() + 1
    states = _begin(values, lines, rows, labels, n_groups, row_bits, spare_bits)
    for index, state in enumerate(states.tolist()):
        if state == _INFINITE:
            return index
        if state != _DONE:
            lines[index].sort()
    room = np.empty(len(rows), np.int64)
    while (index := _finish(values, lines, states, rows, row_bits, spare_bits, room)) >= 0:
        lines[index] = lines[index, np.argsort(values[index, lines[index] % (1 << row_bits)])]
    return -1


@helper
def _word(rank: int, label: int, row: int) -> int:
    return (rank << RANK_SHIFT) | (label << LABEL_SHIFT) | row


@helper
def _count_into_piles(
    values: np.ndarray,
    line: np.ndarray,
    rows: np.ndarray,
    labels: np.ndarray,
    lowest: float,
    cursors: np.ndarray,
) -> None:
    """For whole numbers. The last pile is for missing cells."""
    last, passed = len(cursors) - 1, 0
    for pile in range(len(cursors)):
        cursors[pile] = 0
    for value in values:
        cursors[unsigned(int(value - lowest) if value == value else last)] += 1
    for pile in range(len(cursors)):
        cursors[pile], passed = passed, passed + cursors[pile]
    for index in range(len(values)):
        value = values[index]
        pile = unsigned(int(value - lowest) if value == value else last)
        rank = pile if value == value else MISSING_RANK
        line[unsigned(cursors[pile])] = _word(rank, int(labels[index]), rows[index])
        cursors[pile] += 1


@helper
def _whole_range(values: np.ndarray) -> tuple[float, int]:
    """The lowest value and the number of steps, or no steps unless few whole numbers fill it."""
    lowest, highest = np.inf, -np.inf
    for value in values:
        if value < lowest or value > highest:
            lowest, highest = min(lowest, value), max(highest, value)
            if not highest - lowest < min(_MOST_PILES, len(values)):
                return 0.0, 0
        if value > np.floor(value):
            return 0.0, 0
    return lowest, int(highest - lowest) + 1 if lowest <= highest else 1


@kernel
def _begin(
    values: np.ndarray,
    lines: np.ndarray,
    rows: np.ndarray,
    labels: np.ndarray,
    n_groups: np.ndarray,
    row_bits: int,
    spare_bits: int,
) -> np.ndarray:
    """Sort each line by counting, or else make it integers that sort as its floats do.

    Those give up their lowest bits to the label and the position, which spares an argsort.
    """
    states, spare = np.empty(len(lines), np.int64), (1 << spare_bits) - 1
    for column in range(len(lines)):
        line, numbers, lost, infinite = lines[column], values[column], 0, False
        for index in range(len(numbers)):
            infinite |= abs(numbers[index]) == np.inf
        if infinite:
            states[column] = _INFINITE
            continue
        lowest, steps = (0.0, n_groups[column]) if n_groups[column] else _whole_range(numbers)
        if steps:
            _count_into_piles(numbers, line, rows, labels, lowest, np.empty(steps + 1, np.int64))
            states[column] = _DONE
            continue
        for index in range(len(line)):
            value = numbers[index]
            bits = (line[index] if value != 0 else 0) if value == value else _ALL_BUT_SIGN & ~spare
            lost |= bits & spare
            key = (bits ^ ((bits >> 63) & _ALL_BUT_SIGN)) & ~spare
            line[index] = key | (int(labels[index]) << row_bits) | index
        states[column] = _SORT_AND_CHECK if lost else _SORT
    return states


@helper
def _settle_ties(
    values: np.ndarray, line: np.ndarray, row_mask: int, spare_bits: int, places: np.ndarray
) -> bool:
    """Put right the values that differ only in the bits given up. False if they are too many.

    One that is above the value before it gets the highest of those bits.
    """
    count, moves = 0, 0
    for index in range(1, len(line)):
        places[unsigned(count)] = index
        count += int((line[index] ^ line[index - 1]) >> spare_bits == 0)
    for index in places[:count]:
        key = line[index]
        while index > 0 and (key ^ line[index - 1]) >> spare_bits == 0:
            if not values[key & row_mask] < values[line[index - 1] & row_mask]:
                break
            line[index], line[index - 1] = line[index - 1], key
            index, moves = index - 1, moves + 1
        if moves > 4 * len(line):
            return False
    for index in places[:count]:
        is_above = values[line[index] & row_mask] > values[line[index - 1] & row_mask]
        line[index] |= int(is_above) << (spare_bits - 1)
    return True


@kernel
def _finish(
    values: np.ndarray,
    lines: np.ndarray,
    states: np.ndarray,
    rows: np.ndarray,
    row_bits: int,
    spare_bits: int,
    room: np.ndarray,
) -> int:
    """Turn sorted keys into words. Returns the first line that is too far out of order, or -1."""
    row_mask, spare = (1 << row_bits) - 1, (1 << spare_bits) - 1
    is_every_row = rows[-1] == len(rows) - 1
    for column in range(len(lines)):
        line, state = lines[column], states[column]
        if state == _DONE:
            continue
        if state == _SORT_AND_CHECK and not _settle_ties(
            values[column], line, row_mask, spare_bits, room
        ):
            return column
        rank, previous = 0, line[0]
        for index in range(len(line)):
            key = line[index]
            rank += int((key ^ previous) & ~(spare >> 1) != 0)
            previous = key & ~spare
            row = key & row_mask if is_every_row else rows[unsigned(key & row_mask)]
            own = MISSING_RANK if key | spare == _ALL_BUT_SIGN else rank
            line[index] = _word(own, (key & spare >> 1) >> row_bits, row)
        states[column] = _DONE
    return -1
