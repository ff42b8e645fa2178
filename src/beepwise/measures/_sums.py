"""The sums behind `Moments`, one person at a time, so that the work stays in the processor's cache."""

from beepwise.arrays import Bools, Floats, Ints, compiled

SUMS = 6


# Sums may be taken in any order, which lets them use vector instructions.
@compiled(fastmath={"reassoc"})
def add_up(
    values: Floats,
    columns: Ints,
    low: Floats,
    width: Floats,
    as_shares: bool,
    starts: Ints,
    follows: Bools,
    weights: Floats,
    work: Floats,
    sums: Floats,
    products: Floats,
) -> None:
    """Fills `sums`, which is `SUMS` by people by series: the `columns`, then a composite for each set.

    They are the count, the mean, the sum of squared deviations, the number of pairs, and the sums of the
    pairs' squared changes and of their deviations' products. `weights` is columns by sets. `work` is 2 by
    series by the most beeps of anyone. The lower triangle of `products`, unless that is empty, gains the
    products of the columns' deviations.
    """
    items, sets = weights.shape
    for person in range(len(starts) - 1):
        start = starts[person]
        beeps = starts[person + 1] - start
        follows_next = follows[start + 1 :]
        for series in range(items + sets):
            own, known = work[0, series], work[1, series]
            if series < items:
                column = values[start:, columns[series]]
                for beep in range(beeps):
                    own[beep] = column[beep]
                if as_shares:
                    bottom, span = low[series], width[series]
                    for beep in range(beeps):
                        share = (own[beep] - bottom) / span
                        share = 0.0 if share < 0 else share
                        own[beep] = 1.0 if share > 1 else share
            else:
                for beep in range(beeps):
                    own[beep] = known[beep] = 0.0
                for item in range(items):
                    weight = weights[item, series - items]
                    if weight != 0:
                        for beep in range(beeps):
                            own[beep] += weight * work[0, item, beep]
                            known[beep] += abs(weight) * work[1, item, beep]
                for beep in range(beeps):
                    own[beep] /= known[beep]

            count = total = 0.0
            for beep in range(beeps):
                value = own[beep]
                known[beep] = 1.0 if value == value else 0.0
                count += known[beep]
                total += value if value == value else 0.0
            mean = total / count

            squares = 0.0
            for beep in range(beeps):
                value = own[beep]
                own[beep] = value - mean if value == value else 0.0
                squares += own[beep] * own[beep]

            pairs = changes = lagged = 0.0
            for beep in range(beeps - 1):
                paired = known[beep] * known[beep + 1] * follows_next[beep]
                change = own[beep + 1] - own[beep]
                pairs += paired
                changes += paired * change * change
                lagged += paired * own[beep] * own[beep + 1]

            for place, found in enumerate((count, mean, squares, pairs, changes, lagged)):
                sums[place, person, series] = found

        for item in range(len(products)):
            for other in range(item + 1):
                product = 0.0
                for beep in range(beeps):
                    product += work[0, item, beep] * work[0, other, beep]
                products[item, other] += product
