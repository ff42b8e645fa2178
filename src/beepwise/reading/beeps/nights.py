"""Where one day ends and the next begins. It has to be in the night, or pairs of beeps would span it."""

from dataclasses import dataclass

import numpy as np

from beepwise.arrays import Bools, Floats, Ints
from beepwise.problems import (
    Fix,
)
from beepwise.reading.beeps.placed import Placed, changes, run_lengths
from beepwise.reading.cells.values import first
from beepwise.reading.clock.times import DAY, HOUR, Times
from beepwise.reading.table import RawTable

SHORTEST_NIGHT = 4 * HOUR
SHORT_NIGHT = 6 * HOUR
DAWN = 5 * HOUR
USUAL_START = 4 * HOUR
EVENING = (-9 * HOUR, 3 * HOUR)
"""From midnight: where the usual time of a daily entry lies, if it is made in the evening."""
LATEST_ENTRY = 8 * HOUR
"""After the usual time."""
ASK_FOR_ZONE = (
    Fix(
        "timezone",
        example="America/Chicago",
        when="To say where people lived, by a zone or a column of zones",
    ),
    Fix("timezone", "UTC", when="If the times are local after all"),
)


def _usual_times(person: Ints, clock: Floats) -> Floats:
    """Each person's mean time of day, in seconds before or after midnight."""
    angle = clock * (2 * np.pi / DAY)
    sine, cosine = (np.bincount(person, np.nan_to_num(part(angle))) for part in (np.sin, np.cos))
    return np.asarray(np.arctan2(sine, cosine) * (DAY / (2 * np.pi)))


def refuse_days_that_need_a_zone(table: RawTable, names: list[str], placed: Placed, times: Times) -> None:
    """For a daily diary in UTC. Where people lived matters unless each day's entry is near its usual time."""
    clock = times.clock[placed.rows]
    since_usual = clock - _usual_times(placed.person, clock)[placed.person]
    days_on = np.round(since_usual / DAY)
    shift = times.date[placed.rows] + days_on - placed.day
    is_cut = ~changes(placed.person) & (np.abs(np.diff(shift, prepend=0)) > 0)
    if (doubtful := is_cut | (np.abs(since_usual - days_on * DAY) > LATEST_ENTRY)).any():
        row = int(placed.rows[first(doubtful)])
        raise table.error(
            "needs-timezone", row, names, "in UTC, so the day of this entry is unclear.", *ASK_FOR_ZONE
        )


def days_of_evening_entries(person: Ints, times: Times) -> Floats:
    """In a daily diary that a person keeps in the evening, an entry in the small hours is the evening's."""
    usual = _usual_times(person, times.clock)
    in_evening = (usual >= EVENING[0]) & (usual < EVENING[1])
    day_starts = np.where(in_evening, np.maximum(DAWN, usual + LATEST_ENTRY), 0)
    return times.date - (times.clock < day_starts[person])


@dataclass(frozen=True, eq=False)
class _Lulls:
    """The stretches of the 24 hours in which each person never has a beep, in seconds."""

    at_day_start: Floats
    longest_other: Floats
    middle_of_other: Floats

    @classmethod
    def of(cls, placed: Placed, times: Times, day_starts: int) -> "_Lulls":
        since_start = np.nan_to_num((times.clock[placed.rows] - day_starts) % DAY, nan=DAY / 2)
        clock = np.sort(since_start.astype(np.int64) + placed.person * DAY) % DAY
        starts = placed.person_starts
        lengths = run_lengths(starts, len(clock))
        lull = np.where(changes(placed.person), 0, np.diff(clock, prepend=0))
        longest = np.maximum.reduceat(lull, starts)
        ends = np.maximum.reduceat(np.where(lull == np.repeat(longest, lengths), clock, 0), starts)
        across = clock[starts] + DAY - clock[starts + lengths - 1]
        return cls(across, longest, (ends - longest / 2 + day_starts) % DAY)

    @property
    def night_is_elsewhere(self) -> Bools:
        longer = self.longest_other >= np.maximum(SHORT_NIGHT, 1.5 * self.at_day_start)
        return np.asarray(longer & (self.at_day_start <= SHORT_NIGHT))

    @property
    def night_may_be_elsewhere(self) -> Bools:
        """As with a morning and an evening beep, where only the local time tells which comes first."""
        return np.asarray(self.longest_other >= np.maximum(SHORT_NIGHT, 0.75 * self.at_day_start))


def refuse_cut_days(
    table: RawTable,
    names: list[str],
    placed: Placed,
    times: Times,
    day_starts: int | None,
    *,
    lacks_zone: bool,
) -> None:
    """For diaries with several beeps a day. `day_starts` is None unless the user gave it."""
    lulls = _Lulls.of(placed, times, day_starts or 0)
    misplaced = lulls.night_is_elsewhere
    evening_cut = _cut_evenings(placed, times) if day_starts is None else np.zeros(len(placed.rows), bool)
    if lacks_zone:
        doubtful = misplaced.any() or lulls.night_may_be_elsewhere.mean() > 0.5
    else:
        # A few night workers must not overrule the user, who may also want the calendar's days.
        doubtful = misplaced.mean() > 0.5 and day_starts != 0
    if not (doubtful or evening_cut.any()):
        return
    row = _row_to_show(placed, evening_cut, misplaced if misplaced.any() else lulls.night_may_be_elsewhere)
    start = _clock_text(day_starts or 0)
    if lacks_zone:
        reason = f"in UTC, where {start} may fall in the middle of people's day."
        raise table.error("needs-timezone", row, names, reason, *ASK_FOR_ZONE)
    reason = f"and people are awake at {start}, when a new day starts."
    if evening_cut.any():
        reason = "which seems to belong to the day before."
    raise table.error("cut-days", row, names, reason, _better_start(placed, times, lulls))


def _cut_evenings(placed: Placed, times: Times) -> Bools:
    step = np.diff(times.instant[placed.rows], prepend=np.nan)
    no_night = placed.opens_day & (step >= 0) & (step < SHORTEST_NIGHT)
    last_beep_first = ~placed.opens_day & (step < -SHORTEST_NIGHT) & (times.clock[placed.rows] < DAWN)
    return np.asarray(~changes(placed.person) & (no_night | last_beep_first))


def _row_to_show(placed: Placed, evening_cut: Bools, people: Bools) -> int:
    if evening_cut.any():
        return int(placed.rows[first(evening_cut)])
    return int(placed.rows[placed.person_starts[first(people)]])


def _better_start(placed: Placed, times: Times, lulls: _Lulls) -> Fix:
    """Offers only a start of the day that leaves the fewest people's nights inside their days."""
    nights = lulls.middle_of_other[lulls.night_is_elsewhere]
    middle = [round(np.quantile(nights, 0.5, method="lower") / HOUR) % 24 * HOUR] if len(nights) else []

    def badness(start: int) -> tuple[int, int]:
        there = _Lulls.of(placed, times, start)
        return int(there.night_is_elsewhere.sum()), int((there.at_day_start < SHORTEST_NIGHT).sum())

    best = min([USUAL_START, *middle], key=badness)
    if badness(best)[1] > len(placed.person_starts) / 2:
        return Fix("day_starts", example="00:00", when="As beeps come round the clock")
    doubt = "" if best <= 7 * HOUR else " (no usual night, so check the times' zone)"
    return Fix("day_starts", _clock_text(best), when=f"To start the day when people seem to sleep{doubt}")


def _clock_text(seconds: int) -> str:
    return f"{seconds // HOUR:02}:{seconds % HOUR // 60:02}"
