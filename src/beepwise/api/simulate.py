"""The verb that makes diaries up."""

from pathlib import Path

import pandas as pd

from beepwise.diary.kinds import OutcomeKind
from beepwise.events import Flag, Listener, OnEvent
from beepwise.output.table_files import new_table_file, write_table
from beepwise.problems import Place, PlanError
from beepwise.simulation.diaries import Signal, simulate_diary
from beepwise.simulation.sensors import simulate_sensors


def simulate(
    file: str | Path | None = None,
    *,
    people: int = 472,
    days: int | None = None,
    beeps: int = 10,
    sites: int = 1,
    kind: OutcomeKind = "two-groups",
    effect: float = 1.0,
    signal: Signal = "both",
    seed: int = 0,
    sensors: bool = False,
    on_event: OnEvent | None = None,
    cancel: Flag | None = None,
) -> pd.DataFrame:
    """A simulated diary with one row a beep.

    Args:
        file: A new file for it, in the format that its name says.
        people, beeps, sites: How many people, beeps a day and sites.
        days: Days in each diary. Default: 6, or 120 with `sensors`.
        kind: The outcome. "two-groups" gives a `status` of patient or control, and "groups" adds relatives, who lie
            halfway. "score" gives a skewed questionnaire `score` and its baseline, `score_before`.
        effect: The size of the group difference, or of the relation with the score; 0 is none and 1 is moderate.
        signal: Whether the groups differ in their ratings ("level"), in the order of them ("dynamics"), or in "both".
        seed: The same seed gives the same diary.
        sensors: Give daily sensor data for `monitor` instead, with planted shifts of 1.5 SD times `effect`.
        on_event, cancel: As for `run`.

    Example:
        >>> len(bw.simulate("esm.csv", people=10, days=2, beeps=4))
        80
    """
    if sensors and (beeps, sites, signal, kind) != (10, 1, "both", "two-groups"):
        text = "`sensors` gives one row a day and no groups. Leave out `beeps`, `sites`, `kind` and `signal`."
        raise PlanError("conflicting-options", text, place=Place(option="sensors"))
    path, listener = None if file is None else new_table_file(file), Listener(on_event, cancel)
    with listener.stage("Simulating"):
        if sensors:
            table = simulate_sensors(people, 120 if days is None else days, effect, seed)
        else:
            days = 6 if days is None else days
            table = simulate_diary(people, days, beeps, sites, effect, signal, seed, kind=kind)
    if path:
        with listener.stage("Writing"):
            write_table(table.convert_dtypes(), path)
    return table
