"""ReliefF's loops.

`scaled` holds the columns in units of the ramp's width, and `dead_zone` is where the ramp starts.
`order[anchor]` lists the other rows, nearest first. `labellings` is rows x permutations, of 0 and 1.
`quota` and `weight` are indexed by [the anchor's class, 0 for hits or 1 for misses].
"""

import numpy as np

from beepwise.arrays import Bools, Floats, Ints, compiled

# Distances are held in whole units of 2 ** -32; those within about 1e-9 of each other are tied.
DISTANCE_UNITS = 2.0**32
TIED_UNITS = 4


@compiled(inline="always")
def _difference(first: float, second: float, dead_zone: float) -> float:
    return min(max(abs(first - second) - dead_zone, 0.0), 1.0)


@compiled(fastmath=True)
def distance_keys(scaled: Floats, dead_zone: float, start: int, stop: int, shift: int) -> Ints:
    """For some anchors, each row's distance in the high bits and its number in the low `shift` bits."""
    rows, columns = scaled.shape
    keys = np.empty((stop - start, rows), dtype=np.int64)
    for anchor in range(start, stop):
        own = scaled[anchor]
        for row in range(rows):
            if start <= row < anchor:
                units = keys[row - start, anchor] >> shift
            elif row == anchor:
                units = -2 * TIED_UNITS  # ahead of its duplicates
            else:
                other = scaled[row]
                distance = 0.0
                for column in range(columns):
                    distance += _difference(own[column], other[column], dead_zone)
                units = int(distance * DISTANCE_UNITS)
            keys[anchor - start, row] = (units << shift) | row
    return keys


@compiled()
def level_ties(keys: Ints, shift: int) -> None:
    """Give each run of tied distances in sorted keys one value, so that row numbers decide."""
    for anchor in range(len(keys)):
        level = previous = keys[anchor, 0] >> shift
        for place in range(keys.shape[1]):
            units = keys[anchor, place] >> shift
            if units - previous > TIED_UNITS:
                level = units
            keys[anchor, place] -= (units - level) << shift
            previous = units


@compiled()
def draw_labellings(noise: Ints, ones: int) -> Ints:
    """Labellings with `ones` 1s each, all equally likely, by selection sampling from 32-bit noise."""
    rows, permutations = noise.shape
    labellings = np.empty((rows, permutations), dtype=np.int8)
    left = np.full(permutations, ones, dtype=np.int32)
    for row in range(rows):
        rows_left = np.uint32(rows - row)
        for each in range(permutations):
            chosen = (
                np.int32((np.uint64(noise[row, each]) * np.uint64(rows_left)) >> np.uint64(32)) < left[each]
            )
            labellings[row, each] = chosen
            left[each] -= chosen
    return labellings


@compiled()
def exact_totals(
    scaled: Floats, dead_zone: float, order: Ints, labels: Ints, quota: Ints, weight: Floats, wanted: Bools
) -> Floats:
    """Weighted sums of differences in float64, for each row of `labels` and its `wanted` columns."""
    totals = np.zeros(wanted.shape)
    taken = np.empty(len(scaled), dtype=np.uint32)
    factors = np.empty(len(scaled))
    for each in range(len(labels)):
        columns = np.nonzero(wanted[each])[0]
        for anchor in range(len(scaled)):
            own = labels[each, anchor]
            hits, misses = int(quota[own, 0]), int(quota[own, 1])
            found = place = 0
            while hits > 0 or misses > 0:
                row = order[anchor, place]
                miss = labels[each, row] ^ own
                taken[found], factors[found] = row, weight[own, miss]
                found += (misses if miss else hits) > 0
                misses -= miss
                hits -= 1 - miss
                place += 1
            for column in columns:
                value, total = scaled[anchor, column], 0.0
                for near in range(found):
                    total += factors[near] * _difference(value, scaled[taken[near], column], dead_zone)
                totals[each, column] += total
    return totals


@compiled()
def walk(
    scaled: Floats, dead_zone: float, order: Ints, labellings: Ints, quota: Ints, weight: Floats, head: int
) -> tuple[Ints, Floats]:
    """Walk each anchor's list under all labellings at once.

    Returns the reach, [anchor, hit or miss, permutation]: how many of the first `head` places were passed
    while still looking. And, by permutation and column, the weighted differences found beyond them.
    """
    rows, columns = scaled.shape
    permutations = labellings.shape[1]
    reach = np.zeros((rows, 2, permutations), dtype=np.int8)
    totals = np.zeros((permutations, columns))
    hits = np.empty(permutations, dtype=quota.dtype)
    misses = np.empty(permutations, dtype=quota.dtype)
    words = np.zeros((permutations + 7) // 8, dtype=np.uint64)
    taken = words.view(np.int8)  # few are set, so they are scanned eight at a time
    busy = np.empty(len(words) + 1, dtype=np.int64)
    takers = np.empty(len(taken) + 1, dtype=np.uint32)
    differences = np.empty(columns)
    hits_0, misses_0, hits_1, misses_1 = quota[0, 0], quota[0, 1], quota[1, 0], quota[1, 1]
    for anchor in range(rows):
        own, hit_reach, miss_reach = labellings[anchor], reach[anchor, 0], reach[anchor, 1]
        for each in range(permutations):
            hits[each] = hits_1 if own[each] else hits_0
            misses[each] = misses_1 if own[each] else misses_0
        for place in range(head):
            other = labellings[order[anchor, place]]
            for each in range(permutations):
                miss, wants_hit, wants_miss = own[each] != other[each], hits[each] > 0, misses[each] > 0
                hit_reach[each] += wants_hit
                miss_reach[each] += wants_miss
                hits[each] -= wants_hit & (not miss)
                misses[each] -= wants_miss & miss
        for place in range(head, rows - 1):
            row = order[anchor, place]
            other = labellings[row]
            walking = False
            for each in range(permutations):
                miss, wants_hit, wants_miss = own[each] != other[each], hits[each] > 0, misses[each] > 0
                takes_hit, takes_miss = wants_hit & (not miss), wants_miss & miss
                hits[each] -= takes_hit
                misses[each] -= takes_miss
                taken[each] = takes_hit | takes_miss
                walking |= wants_hit | wants_miss
            if not walking:
                break
            busy_words = found = 0
            for word in range(len(words)):
                busy[busy_words] = word
                busy_words += words[word] != 0
            for word in busy[:busy_words]:
                for byte in range(8):
                    takers[found] = 8 * word + byte
                    found += taken[8 * word + byte]
            for column in range(columns):
                differences[column] = _difference(scaled[anchor, column], scaled[row, column], dead_zone)
            for taker in takers[:found]:
                factor = weight[own[taker], own[taker] ^ other[taker]]
                for column in range(columns):
                    totals[taker, column] += factor * differences[column]
    return reach, totals


@compiled()
def head_pairs(order: Ints, head: int) -> Ints:
    """Each pair within a head, once: both rows, and each one's place for the other (`head` if beyond it)."""
    pairs = np.empty((len(order) * head, 4), dtype=np.int64)
    found = 0
    for anchor in range(len(order)):
        for place in range(head):
            row = order[anchor, place]
            back = 0
            while back < head and order[row, back] != anchor:
                back += 1
            if back == head or anchor < row:
                pairs[found, 0], pairs[found, 1], pairs[found, 2], pairs[found, 3] = anchor, row, place, back
                found += 1
    return pairs[:found]


@compiled()
def fill_block(
    scaled: Floats,
    dead_zone: float,
    pairs: Ints,
    labellings: Ints,
    reach: Ints,
    weight: Floats,
    weights: Floats,
    differences: Floats,
) -> None:
    """Write each pair's weight under every labelling, and its difference in every column."""
    hit_0, miss_0, hit_1, miss_1 = weight[0, 0], weight[0, 1], weight[1, 0], weight[1, 1]
    zero = np.float32(0)
    for pair in range(len(pairs)):
        first, second = pairs[pair, 0], pairs[pair, 1]
        place, back = np.int8(pairs[pair, 2]), np.int8(pairs[pair, 3])
        own, own_hits, own_misses = labellings[first], reach[first, 0], reach[first, 1]
        other, other_hits, other_misses = labellings[second], reach[second, 0], reach[second, 1]
        target = weights[pair]
        for each in range(len(target)):
            own_class, other_class = own[each] != 0, other[each] != 0
            miss = own_class ^ other_class
            forward = (miss & (place < own_misses[each])) | ((not miss) & (place < own_hits[each]))
            backward = (miss & (back < other_misses[each])) | ((not miss) & (back < other_hits[each]))
            if_0, if_1 = (miss_0 if miss else hit_0), (miss_1 if miss else hit_1)
            own_weight, other_weight = (if_1 if own_class else if_0), (if_1 if other_class else if_0)
            target[each] = (own_weight if forward else zero) + (other_weight if backward else zero)
        for column in range(scaled.shape[1]):
            differences[pair, column] = _difference(scaled[first, column], scaled[second, column], dead_zone)
