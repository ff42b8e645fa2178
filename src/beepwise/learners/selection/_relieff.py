"""ReliefF's loops.

`scaled` holds the columns in units of the ramp's width, and `dead_zone` is where the ramp starts.
`order[anchor]` lists the other rows, nearest first. `labellings` is rows x permutations, of 0 and 1.
`quota` and `weight` are indexed by [the anchor's class, 0 for hits or 1 for misses].

Shuffles are scored by table lookup. What a labelling does with a *group* of consecutive neighbours is a
*code*, with one ternary digit each: 0 passed over, 1 taken as a hit, 2 taken as a miss. The weighted
differences are summed once for every code, so a labelling adds one table row for a whole group. A *leg*
is the run of groups whose rows are added in one step.
"""

from functools import reduce
from math import ceil
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from beepwise.arrays import Bools, Floats, Ints, aligned_zeros, compiled

# Distances are held in whole units of 2 ** -32; those within about 1e-9 of each other are tied.
DISTANCE_UNITS = 2.0**32
TIED_UNITS = 4

GROUP_PLACES, LEG_GROUPS = 4, 8
LEG_PLACES = GROUP_PLACES * LEG_GROUPS
CODES = 3**GROUP_PLACES
GROUP_ROWS = 2 * CODES  # a set of codes for each class of anchor; they must fit in a byte
WIDEST_TILE = 128  # columns at once, so that the table and the sums stay in cache
LANES = 16  # int32s in a cache line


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
            below_rows_left = (np.uint64(noise[row, each]) * np.uint64(rows_left)) >> np.uint64(32)
            chosen = np.int32(below_rows_left) < left[each]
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
    order: Ints,
    labellings: Ints,
    quota: Ints,
    by_class: bool,
    anchor: int,
    enough: int,
    legs: Ints,
    codes: Ints,
    takers: Ints,
) -> tuple[int, int]:
    """Walk the lists from `anchor` on, under all labellings at once, until `enough` legs are written.

    Each leg gets its row of `legs` (anchor, first place, groups, takers), its `codes` by group and
    permutation, and its `takers`: the permutations that took anything. With `by_class`, the anchor's class
    is each code's leading digit. Returns the next anchor and the number of legs.
    """
    rows, permutations = labellings.shape
    hits = np.empty(permutations, dtype=quota.dtype)
    misses = np.empty(permutations, dtype=quota.dtype)
    took = np.empty(permutations, dtype=np.uint8)
    hits_0, misses_0, hits_1, misses_1 = quota[0, 0], quota[0, 1], quota[1, 0], quota[1, 1]
    leg = 0
    while anchor < rows and leg < enough:
        own = labellings[anchor]
        for each in range(permutations):
            hits[each] = hits_1 if own[each] else hits_0
            misses[each] = misses_1 if own[each] else misses_0
        start, walking = 0, True
        while walking:
            for each in range(permutations):
                took[each] = 0
            groups = 0
            for group in range(LEG_GROUPS):
                code = codes[leg, group]
                for each in range(permutations):
                    code[each] = own[each] & by_class & walking
                if not walking:
                    continue
                for step in range(GROUP_PLACES):
                    other = labellings[_neighbour(order, anchor, start + group * GROUP_PLACES + step)]
                    for each in range(permutations):
                        miss = own[each] != other[each]
                        takes_hit, takes_miss = (hits[each] > 0) & (not miss), (misses[each] > 0) & miss
                        hits[each] -= takes_hit
                        misses[each] -= takes_miss
                        code[each] = 3 * code[each] + takes_hit + 2 * takes_miss
                        took[each] |= takes_hit | takes_miss
                groups += 1
                walking = False
                for each in range(permutations):
                    walking |= (hits[each] > 0) | (misses[each] > 0)
            found = np.uint64(0)
            for each in range(permutations):
                takers[leg, found] = each
                found += took[each]
            legs[leg, 0], legs[leg, 1], legs[leg, 2], legs[leg, 3] = anchor, start, groups, found
            leg += 1
            start += LEG_PLACES
        anchor += 1
    return anchor, leg


@compiled(inline="always")
def _neighbour(order: Ints, anchor: int, place: int) -> Any:
    """A group may overhang the end of the list, where nothing is taken any more."""
    return order[anchor, min(place, order.shape[1] - 1)]


def _add_rows_in_llvm(_: Any, target: Any, row: Any, start: Any, table: Any, picks: Any) -> Any:
    """`target[row] = target[start] + table[picks].sum(axis=0)`, on arrays from `tile_rows`.

    Stated as LLVM vectors, which compile for any CPU: a plain loop this short spends its time checking
    whether the arrays overlap.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        line = ir.VectorType(ir.IntType(32), LANES).as_pointer()
        target, table = (
            context.make_array(signature.args[at])(context, builder, arguments[at]) for at in (0, 3)
        )
        width = builder.extract_value(target.shape, 1)

        def lines(array: Any, row: Any) -> Any:
            return builder.bitcast(builder.gep(array.data, [builder.mul(row, width)]), line)

        result, first = lines(target, arguments[1]), lines(target, arguments[2])
        others = [lines(table, pick) for pick in cgutils.unpack_tuple(builder, arguments[4])]
        with cgutils.for_range(builder, builder.udiv(width, width.type(LANES))) as loop:
            terms = [builder.load(builder.gep(row, [loop.index]), align=4) for row in (first, *others)]
            builder.store(reduce(builder.add, terms), builder.gep(result, [loop.index]), align=4)

    return types.void(target, types.intp, types.intp, table, types.UniTuple(types.intp, len(picks))), generate


_add_rows: Any = intrinsic(_add_rows_in_llvm)


def tile_rows(rows: int, columns: int) -> Ints:
    """Zeroed rows of whole cache lines, wide enough for one of the equal tiles that cover the columns."""
    width = LANES * ceil(columns / ceil(columns / WIDEST_TILE) / LANES)
    return aligned_zeros(rows, width, np.int32)


@compiled()
def add_legs(
    scaled: Floats,
    dead_zone: float,
    order: Ints,
    weight: Floats,
    legs: Ints,
    codes: Ints,
    takers: Ints,
    table: Ints,
    sums: Ints,
    totals: Floats,
    rounding: Floats,
) -> None:
    """Add the legs' weighted differences, each rounded to a whole number, to `totals`.

    `weight` has one row if both classes share it. `rounding` keeps each column's largest rounding error.
    `table` and `sums` are working space from `tile_rows`.
    """
    width = sums.shape[1]
    for first in range(0, scaled.shape[1], width):
        errors = rounding[first : first + width]
        for leg in range(len(legs)):
            anchor, start = legs[leg, 0], legs[leg, 1]
            own = scaled[anchor, first:]
            for group in range(legs[leg, 2]):
                size = 1
                for step in range(GROUP_PLACES - 1, -1, -1):
                    other = scaled[_neighbour(order, anchor, start + group * GROUP_PLACES + step), first:]
                    for own_class in range(len(weight)):
                        empty = group * GROUP_ROWS + own_class * CODES
                        for miss in range(2):
                            alone, factor = empty + (1 + miss) * size, weight[own_class, miss]
                            for column in range(len(errors)):
                                term = factor * _difference(own[column], other[column], dead_zone)
                                whole = np.rint(term)
                                table[alone, column] = np.int32(whole)
                                errors[column] = max(errors[column], abs(term - whole))
                            for later in range(1, size):
                                _add_rows(table, alone + later, alone, table, (empty + later,))
                    size *= 3
            for taker in range(legs[leg, 3]):
                each = takers[leg, taker]
                picks = (
                    0 * GROUP_ROWS + codes[leg, 0, each],
                    1 * GROUP_ROWS + codes[leg, 1, each],
                    2 * GROUP_ROWS + codes[leg, 2, each],
                    3 * GROUP_ROWS + codes[leg, 3, each],
                    4 * GROUP_ROWS + codes[leg, 4, each],
                    5 * GROUP_ROWS + codes[leg, 5, each],
                    6 * GROUP_ROWS + codes[leg, 6, each],
                    7 * GROUP_ROWS + codes[leg, 7, each],
                )
                _add_rows(sums, each, each, table, picks)
        for each in range(len(sums)):
            target = totals[each, first:]
            for column in range(len(errors)):
                target[column] += sums[each, column]
            for column in range(width):
                sums[each, column] = 0
