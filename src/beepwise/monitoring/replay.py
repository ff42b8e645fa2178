"""What the trigger would have caught in recorded data, beside asking every day and asking at random."""

import numpy as np
import pandas as pd

from beepwise.arrays import Bools, Floats, Ints
from beepwise.monitoring.daily import Daily, spans
from beepwise.monitoring.judge import ModelJudge
from beepwise.monitoring.routine import CONFIRMED, WEEK, Routine
from beepwise.monitoring.settings import Settings
from beepwise.monitoring.trigger import Bursts, run_bursts

MOST_DRAWS, MOST_DRAWS_WITH_MODEL = 200, 20
ROWS_TO_DRAW = 2_000_000
"""In a large file chance averages out over people, so few draws are needed."""


def replay_table(daily: Daily, bursts: Bursts, settings: Settings, judge: ModelJudge | None) -> pd.DataFrame:
    """One row a way of asking. All ask in bursts of one length, and their answers are judged alike."""
    assert daily.shifted is not None
    routine = daily.routine
    shifted, onsets = _episodes(routine, daily.shifted)

    def outcome(asked: Bursts) -> dict[str, float]:
        return _outcome(routine, asked, shifted, onsets, daily.diary.beeps_per_day)

    def scheduled(alarms: Bools) -> dict[str, float]:
        return outcome(run_bursts(daily, settings, judge, alarms))

    since = routine.day - routine.baseline_days
    rng = np.random.default_rng(0)
    draws = np.clip(ROWS_TO_DRAW // len(since), 1, MOST_DRAWS_WITH_MODEL if judge else MOST_DRAWS)
    at_random = pd.DataFrame([scheduled(_at_random(routine, bursts, rng)) for _ in range(draws)])
    chance = {str(name): mean for name, mean in at_random.mean().items()}
    if draws >= MOST_DRAWS_WITH_MODEL:
        chance["caught_low"], chance["caught_high"] = at_random["caught"].quantile([0.025, 0.975])
    rows = {
        "trigger": outcome(bursts),
        "every day": scheduled((since >= 0) & (since % settings.burst_days == 0)),
        "at random": chance,
    }
    return pd.DataFrame([{"asking": name} | row for name, row in rows.items()])


def _episodes(routine: Routine, marks: Floats) -> tuple[Bools, Ints]:
    """The shifted rows, where a day without a mark is as the one before, and the onsets after the baseline."""
    known = ~np.isnan(marks) | (routine.day == 1)
    last_known = np.maximum.accumulate(np.where(known, np.arange(len(marks)), 0))
    shifted = marks[last_known] == 1
    return shifted, np.flatnonzero(shifted & ~np.roll(shifted, 1) & (routine.day > routine.baseline_days))


def _at_random(routine: Routine, bursts: Bursts, rng: np.random.Generator) -> Bools:
    """Each person's own bursts, moved round their monitored days by a random step."""
    alarms = bursts.alarms[bursts.days > 0]
    person = routine.person[alarms]
    span = np.maximum(routine.lengths - routine.baseline_days, 1)
    eve = routine.starts[person] + routine.baseline_days - 1  # The baseline's last day.
    schedule = np.zeros(len(routine.day), dtype=bool)
    schedule[eve + (alarms - eve + rng.integers(span)[person]) % span[person]] = True
    return schedule


def _outcome(routine: Routine, bursts: Bursts, shifted: Bools, onsets: Ints, beeps: int) -> dict[str, float]:
    burst_of_day, rows = spans(bursts.alarms + 1, bursts.days)
    is_confirmed = bursts.verdicts == CONFIRMED
    asked, confirmed = np.zeros((2, len(shifted)), dtype=bool)
    asked[rows], confirmed[rows] = True, is_confirmed[burst_of_day]

    week = np.minimum(onsets[:, None] + np.arange(WEEK), routine.starts[routine.person[onsets] + 1, None] - 1)
    lasts = np.logical_and.accumulate(shifted[week], axis=1)
    found = asked[week] & lasts
    delays = found.argmax(axis=1)[found.any(axis=1)]
    is_false = (np.bincount(burst_of_day, shifted[rows], len(bursts.alarms)) == 0) & (bursts.days > 0)
    monitored = np.maximum(routine.lengths - routine.baseline_days, 0).sum()
    return {
        "questionnaires": len(rows) * beeps,
        "days_asked": len(rows),
        "share": len(rows) / monitored if monitored else np.nan,
        "shifts": len(onsets),
        "caught": len(delays),
        "confirmed": (confirmed[week] & lasts).any(axis=1).sum(),
        "delay": delays.mean() if len(delays) else np.nan,
        "false_bursts": is_false.sum(),
        "false_alarms": (is_false & is_confirmed).sum(),
    }
