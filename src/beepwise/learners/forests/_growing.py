"""Growing, following and permuting trees.

A node's random numbers derive from its tree's seed and its path from the root, so a subtree can be left
ungrown without changing any other. Indices are unsigned where that spares a test for negative ones.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from beepwise.arrays import Bools, Floats, Ints, compiled

# A tally holds three counts in one integer: bootstrap draws, draws of cases, and distinct rows.
# For a number from 0 to `top`, the second count is its sum, and the same gain is the fall in squared error.
_BITS = 21
MAX_ROWS = (1 << _BITS) - 2
_FIELD = (1 << _BITS) - 1
_ONE_ROW = 1 << 2 * _BITS

_BLOCK = 256
_unsigned: Any = np.uint64
_lowest_bit: Any = trailing_zeros


@compiled()
def _mix(key: Any, branch: int) -> Any:
    """Output number `branch` of the SplitMix64 generator seeded with `key`."""
    bits = _unsigned(key) + _unsigned(branch + 1) * _unsigned(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> _unsigned(30))) * _unsigned(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> _unsigned(27))) * _unsigned(0x94D049BB133111EB)
    return np.int64(bits ^ (bits >> _unsigned(31)))


@compiled()
def _below(key: Any, draw: int, limit: int) -> Any:
    """A random number from 0 to `limit` - 1."""
    return ((_unsigned(_mix(key, draw)) >> _unsigned(24)) * _unsigned(limit)) >> _unsigned(40)


@compiled(_nrt=False)
def bootstrap(seed: int, tree: int, draws: Ints) -> None:
    """Fill `draws` with how often each training row is in this tree's sample."""
    key = _mix(seed, 3 * tree)
    for row in range(len(draws)):
        draws[row] = 0
    for draw in range(len(draws)):
        draws[_below(key, draw, len(draws))] += 1


@compiled(inline="always")
def _scan(
    bins: Ints, present: Any, base: int, left: Any, total: Any, least: int, best: float, cut: int
) -> tuple[Any, float, int]:
    """Try a cut after each of up to 64 codes from `base`, the set bits of `present`, emptying their bins."""
    draws, cases = total & _FIELD, total >> _BITS & _FIELD
    while present:
        code = base + _lowest_bit(present)
        present &= present - 1
        left += bins[_unsigned(code)]
        bins[_unsigned(code)] = 0
        left_draws = left & _FIELD
        excess = float((left >> _BITS & _FIELD) * draws - left_draws * cases)
        balance = float(left_draws * (draws - left_draws))
        # The gain is proportional to the fall in Gini impurity. Most cuts fail before the division.
        if excess * excess > best * balance and min(left, total - left) >= least:
            gain = excess * excess / balance
            best, cut = max(gain, best), (code if gain > best else cut)
    return left, best, cut


@compiled(inline="always")
def _best_split(
    codes: Ints,
    distinct: Ints,
    rows: Ints,
    tallies: Ints,
    total: int,
    tries: int,
    min_leaf: int,
    top: int,
    key: int,
    scratch: tuple[Ints, Ints, Ints, Ints],
) -> tuple[int, int]:
    """The best of `tries` random columns (more, while all are constant) and its last code to go left."""
    bins, words, deck, swapped = scratch
    cases = total >> _BITS & _FIELD
    perfect = float(cases * ((total & _FIELD) * top - cases))
    least = min_leaf * _ONE_ROW
    best, best_column, best_cut = -1.0, -1, -1
    drawn, varied = 0, False
    while drawn < len(deck) and (drawn < tries or not varied) and best < perfect:
        place = _unsigned(drawn) + _below(key, drawn + 2, len(deck) - drawn)
        column = deck[place]
        deck[place], swapped[_unsigned(drawn)] = deck[_unsigned(drawn)], place
        drawn += 1
        coded = codes[_unsigned(column)]
        present, left, cut = 0, 0, -1
        if distinct[_unsigned(column)] <= 64:
            for index in range(len(rows)):
                code = coded[rows[index]]
                bins[code] += tallies[index]
                present |= 1 << (code & 63)
            varied |= present & (present - 1) != 0  # More than one bit is set.
            left, best, cut = _scan(bins, present, 0, left, total, least, best, cut)
        else:
            # Each bit of `present` now stands for a run of words, and each bit of a word for a code.
            shift = 0
            while distinct[column] > 4096 << shift:
                shift += 1
            for index in range(len(rows)):
                code = coded[rows[index]]
                bins[code] += tallies[index]
                words[_unsigned(code >> 6)] |= 1 << (code & 63)
                present |= 1 << (code >> 6 >> shift & 63)
            varied |= bins[coded[rows[0]]] != total
            while present:
                first = _lowest_bit(present) << shift
                present &= present - 1
                for word in range(first, first + (1 << shift)):
                    left, best, cut = _scan(bins, words[word], word << 6, left, total, least, best, cut)
                    words[word] = 0
        best_column, best_cut = (column if cut >= 0 else best_column), (cut if cut >= 0 else best_cut)
    for index in range(drawn):
        deck[_unsigned(swapped[index])] = swapped[index]
    return best_column, best_cut


@compiled(inline="always")
def _part_sample(coded: Ints, cut: int, rows: Ints, tallies: Ints) -> tuple[int, int]:
    """Move the rows with codes up to `cut` to the front. Returns their tally, and the others' lowest code."""
    front, left, above = _unsigned(0), 0, MAX_ROWS
    for index in range(len(rows)):
        row, tally = rows[index], tallies[index]
        code = coded[row]
        goes_left = code <= cut
        rows[index], tallies[index] = rows[front], tallies[front]
        rows[front], tallies[front] = row, tally
        front += _unsigned(goes_left)
        left += tally * goes_left
        above = min(above, code | goes_left << _BITS)
    return left, above


@compiled(inline="always")
def _part_held_out(coded: Ints, levels: Floats, threshold: float, rows: Ints) -> int:
    """Move the rows with values up to `threshold` to the front, and count them."""
    front = 0
    for index in range(len(rows)):
        row = rows[index]
        rows[index] = rows[_unsigned(front)]
        rows[_unsigned(front)] = row
        front += levels[coded[row]] <= threshold
    return front


@compiled(_nrt=False)
def grow(
    table: tuple[Ints, Floats, Ints],
    target: Ints,
    training: Ints,
    held_out: Ints,
    options: tuple[int, int, int, int, int],
    nodes: tuple[Ints, Floats, Ints, Floats, Ints],
    sums: Floats,
    work: tuple[Ints, Ints, Ints],
    scratch: tuple[Ints, Ints, Ints, Ints],
) -> int:
    """Grow a forest into `nodes`, and count them.

    With `held_out` rows, grow only what these reach, keep nothing, and add their leaf shares to `sums`.
    """
    codes, levels, distinct = table
    trees, tries, min_leaf, seed, top = options
    columns, thresholds, children, shares, roots = nodes
    rows, tallies, stack = work
    keeps = len(held_out) == 0
    count = 0
    for tree in range(trees):
        bootstrap(seed, tree, tallies)
        size, total = 0, 0
        for index in range(len(training)):
            row, draws = training[index], tallies[index]
            tally = draws + (draws * target[row] << _BITS) + _ONE_ROW
            rows[_unsigned(size)], tallies[_unsigned(size)] = row, tally
            size += draws > 0
            total += tally * (draws > 0)
        node = roots[tree] = count if keeps else 0
        count = node + 1
        key, start, first, last, waiting = _mix(seed, 3 * tree + 1), 0, 0, len(held_out), 0
        while True:
            size, cases, draws = total >> 2 * _BITS, total >> _BITS & _FIELD, total & _FIELD
            sample, weights = rows[start : start + size], tallies[start : start + size]
            column, cut = -1, -1
            if (cases > 0) & (cases < draws * top) & (size >= 2 * min_leaf) & (keeps | (last > first)):
                column, cut = _best_split(
                    codes, distinct, sample, weights, total, tries, min_leaf, top, key, scratch
                )
            columns[node], shares[node] = column, cases / (draws * top)
            if column >= 0:
                left, above = _part_sample(codes[column], cut, sample, weights)
                low, high = levels[column, cut], levels[column, above]
                midway = low / 2 + high / 2
                threshold = midway if low <= midway < high else low
                middle = first + _part_held_out(
                    codes[column], levels[column], threshold, held_out[first:last]
                )
                thresholds[node], children[node] = threshold, count
                # The right child waits, as its node, key, tally, first sample row and range of held-out rows.
                right = stack[waiting]
                right[0], right[1], right[2] = count + 1, _mix(key, 1), total - left
                right[3], right[4], right[5] = start + (left >> 2 * _BITS), middle, last
                node, key, total, last = count, _mix(key, 0), left, middle
                count += 2
                waiting += 1
                continue
            thresholds[node], children[node] = 0.0, -1
            for index in range(first, last):
                sums[held_out[index]] += shares[node]
            if waiting == 0:
                break
            waiting -= 1
            right = stack[waiting]
            node, key, total, start, first, last = right[0], right[1], right[2], right[3], right[4], right[5]
    return count


@compiled()
def share_sums(X: Floats, nodes: tuple[Ints, Floats, Ints, Floats, Ints]) -> Floats:
    """For each row, the sum over trees of its leaf's share of cases."""
    columns, thresholds, children, shares, roots = nodes
    sums = np.zeros(len(X))
    at, moving = np.empty(_BLOCK, np.uint32), np.empty(_BLOCK, np.uint32)
    for start in range(0, len(X), _BLOCK):
        block = X[start : start + _BLOCK]
        for root in roots:
            for row in range(len(block)):
                at[row], moving[row] = root, row
            # A block descends a level at a time, so that no row waits on another's unpredictable branch.
            count = len(block) if columns[root] >= 0 else 0
            while count:
                still = 0
                for index in range(count):
                    mover = moving[index]
                    node = at[mover]
                    child = children[node] + (block[mover, _unsigned(columns[node])] > thresholds[node])
                    at[mover], moving[_unsigned(still)] = child, mover
                    still += columns[_unsigned(child)] >= 0
                count = still
            for row in range(len(block)):
                sums[start + row] += shares[at[row]]
    return sums


@compiled()
def permutation_losses(
    X: Floats, is_case: Bools, nodes: tuple[Ints, Floats, Ints, Floats, Ints], seed: int
) -> Floats:
    """Trees by classes by columns: the out-of-bag accuracy lost when the column is permuted.

    `X` and `seed` are those that the forest was grown from.
    """
    columns, thresholds, children, shares, roots = nodes
    losses = np.zeros((len(roots), 2, X.shape[1]))
    draws, unseen = np.empty(len(X), np.int64), np.empty(len(X), np.int64)
    donors, forks = np.empty(len(X), np.int64), np.empty(len(X), np.int64)
    forked_in = np.zeros(X.shape[1], np.int64)
    visit = 0
    for tree in range(len(roots)):
        bootstrap(seed, tree, draws)
        count, cases = 0, 0
        for row in range(len(X)):
            unseen[count] = row
            count += draws[row] == 0
            cases += (draws[row] == 0) & is_case[row]
        # Columns are permuted one at a time, so one shuffle serves them all.
        key = _mix(seed, 3 * tree + 2)
        for index in range(count):
            place = _below(key, index, index + 1)
            donors[index] = donors[place]
            donors[place] = unseen[index]
        for index in range(count):
            own, donor, label = X[unseen[index]], X[donors[index]], is_case[unseen[index]]
            visit += 1
            # A permuted column matters only from the first node at which it sends the row the other way.
            node, found = _unsigned(roots[tree]), 0
            while columns[node] >= 0:
                column = _unsigned(columns[node])
                right = own[column] > thresholds[node]
                turns = (right != (donor[column] > thresholds[node])) & (forked_in[column] != visit)
                forked_in[column] = max(forked_in[column], visit * turns)
                forks[_unsigned(found)] = node
                found += turns
                node = _unsigned(children[node] + right)
            before = np.sign(shares[node] - 0.5)
            weight = 0.5 / cases if label else -0.5 / (count - cases)
            for fork in range(found):
                node = _unsigned(forks[fork])
                permuted = _unsigned(columns[node])
                while columns[node] >= 0:
                    column = _unsigned(columns[node])
                    value = donor[column] if column == permuted else own[column]
                    node = _unsigned(children[node] + (value > thresholds[node]))
                losses[tree, int(label), permuted] += weight * (before - np.sign(shares[node] - 0.5))
    return losses
