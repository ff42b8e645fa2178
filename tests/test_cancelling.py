from threading import Event

import pytest

import beepwise as bw
from beepwise.events import Progress

TABLE = bw.simulate(people=5, days=2)
CALLS = {
    "read": lambda folder, **given: bw.read(TABLE, **given),
    "check": lambda folder, **given: bw.check(TABLE, **given),
    "aggregate": lambda folder, **given: bw.aggregate(TABLE, out=folder / "people.csv", **given),
    "simulate": lambda folder, **given: bw.simulate(folder / "esm.csv", people=5, **given),
    "monitor": lambda folder, **given: bw.monitor(TABLE, out=folder / "out", **given),
}


@pytest.mark.parametrize("name", CALLS)
def test_cancelling_before_the_last_stage_leaves_nothing(name, tmp_path):
    events, cancel = [], Event()
    CALLS[name](tmp_path / "whole", on_event=events.append)
    assert events == [Progress(event.stage, done, 1) for event in events[::2] for done in (0, 1)]

    def stop_late(event):
        if event == events[-3]:
            cancel.set()

    if len(events) == 2:
        cancel.set()
    with pytest.raises(bw.Cancelled):
        CALLS[name](tmp_path / "stopped", on_event=stop_late, cancel=cancel)
    assert list((tmp_path / "stopped").rglob("*")) == []
