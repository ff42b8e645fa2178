import numpy as np
import pandas as pd
import pytest
from monitoring import as_table, digibp_replay, replay

import beepwise as bw
from beepwise.simulation.sensors import ITEMS, SENSORS, simulate_sensors


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    study = bw.simulate(people=80, days=3, beeps=3, effect=2)
    plan = {"headline": "baseline-mean-sd", "rankings": "none"}
    out = tmp_path_factory.mktemp("study") / "out"
    return bw.export(
        bw.run(study, items=ITEMS, plan=plan, repeats=1, jobs=1, quiet=True, out=out), jobs=1, quiet=True
    )


def with_beeps(table):
    rng = np.random.default_rng(0)
    beeps = pd.concat([table.assign(beep=beep) for beep in (1, 2, 3)], ignore_index=True)
    return beeps.assign(**{i: (beeps[i] + rng.normal(0, 0.9, len(beeps))).round().clip(1, 7) for i in ITEMS})


def test_three_shifted_sensors_are_caught_within_a_week():
    found = replay(800, inertia=0)
    assert found["caught"]["trigger"] >= 0.8 * found["shifts"]["trigger"]
    assert found["days_asked"]["trigger"] <= found["days_asked"]["every day"] / 3
    assert found.loc["every day", ["share", "delay"]].tolist() == [1, 0]
    assert found["days_asked"]["at random"] == pytest.approx(found["days_asked"]["trigger"], rel=0.03)
    assert found["caught"]["at random"] < found["caught"]["trigger"] / 2


def test_the_replay_counts_as_a_plain_loop_does():
    table = simulate_sensors(60, seed=1)
    found = bw.monitor(table, items=ITEMS, sensors=SENSORS, shifts="shift")
    onsets = table[table["shift"] == 1].groupby("person")["day"].min()
    asked = {
        (int(b.person), day) for b in found.bursts.itertuples() for day in range(b.first_day, b.last_day + 1)
    }
    waits = [[wait for wait in range(7) if (person, day + wait) in asked] for person, day in onsets.items()]
    own = found.replay.iloc[0]
    assert (own["shifts"], own["caught"]) == (len(onsets), sum(map(bool, waits)))
    assert own["delay"] == pytest.approx(np.mean([each[0] for each in waits if each]))
    assert own["days_asked"] == sum(day <= 120 for _, day in asked)


@pytest.mark.parametrize("budget", [0.05, 0.2])
def test_the_budget_and_the_rest_hold(budget):
    table = simulate_sensors(400, effect=0, inertia=0.5, missed=0)
    bursts = bw.monitor(table, items=ITEMS, sensors=SENSORS, budget=budget).bursts
    assert 3 * len(bursts) / (400 * 92) == pytest.approx(budget, rel=0.2)
    assert bursts.groupby("person", observed=True)["alarm_day"].diff().min() == 3 + 5 + 1


def test_only_unconfirmed_bursts_join_the_baseline():
    values = np.random.default_rng(2).normal(size=(2, 90, 300))
    values[0, :, 28:] += 3
    values[1, 30:60, 28:] += 5
    values[1, 60:, 28:] = np.nan
    bursts = bw.monitor(as_table(values), items="s1", sensors="s0").bursts.query("verdict != 'open'")
    group = (bursts["person"].astype(int) - 1) // 30
    usual = bursts.groupby(group)["verdict"].agg(lambda verdicts: verdicts.mode()[0])
    assert usual.tolist() == ["not confirmed", "confirmed", "not judged"]
    late = group[bursts["alarm_day"] > 200].value_counts()
    assert late[0] < 0.7 * min(late[1], late[2])


@pytest.mark.parametrize("kind", ["default", "textbook", "model"])
@pytest.mark.parametrize("seed", range(2))
def test_decisions_use_a_persons_own_past_alone(kind, seed, request):
    rng = np.random.default_rng(seed)
    table = with_beeps(simulate_sensors(12, 80, seed=seed, missed=0.25))
    table.loc[table["person"] <= 6, "steps"] = np.nan
    options = {
        "items": ITEMS,
        "sensors": SENSORS,
        "baseline_days": 14,
        "limit": 2.7 if kind == "textbook" else None,
    }
    options["model"] = request.getfixturevalue("model") if kind == "model" else None
    whole, cut = bw.monitor(table, **options), int(rng.integers(30, 70))
    changed = table.copy()
    changed.loc[table["day"] > cut, [*SENSORS, *ITEMS]] = 2.0

    def decided(found):
        own = {
            name: each[each["person"].astype(int) <= 6].astype({"person": str})
            for name, each in found.tables.items()
        }
        return [
            own["days"].query(f"day <= {cut}"),
            own["indicators"].query(f"day <= {cut}"),
            own["bursts"].query(f"alarm_day <= {cut}")[["person", "alarm_day"]],
            own["bursts"].query(f"last_day <= {cut}"),
        ]

    for other in (changed, table[(table["day"] <= cut) & (table["person"] <= 6)]):
        for ours, theirs in zip(decided(whole), decided(bw.monitor(other, **options)), strict=True):
            assert len(ours)
            pd.testing.assert_frame_equal(ours.reset_index(drop=True), theirs.reset_index(drop=True))


def test_a_model_judges_a_burst_as_predict_does(model):
    table = with_beeps(simulate_sensors(8, 70, missed=0))
    found = bw.monitor(
        table.rename(columns={"down": "sad"}), items="down=sad", sensors=SENSORS, model=model, shifts="shift"
    )
    bursts = found.bursts.dropna(subset="probability")
    assert set(bursts["verdict"]) == {"confirmed", "not confirmed"}
    for burst in bursts.itertuples():
        own = table[
            (table["person"] == int(burst.person)) & table["day"].between(burst.first_day, burst.last_day)
        ]
        predicted = bw.predict(model, own).iloc[0]
        assert burst.probability == pytest.approx(predicted["probability"], abs=1e-4)
        assert (burst.verdict == "confirmed") == predicted["predicted_case"]


def test_marking_shifts_changes_no_decision():
    table = simulate_sensors(10, 60)
    table.loc[table["day"] < 3, [*SENSORS, *ITEMS]] = np.nan
    plain, marked = (bw.monitor(table, items=ITEMS, sensors=SENSORS, shifts=name) for name in (None, "shift"))
    pd.testing.assert_frame_equal(plain.days, marked.days)
    pd.testing.assert_frame_equal(plain.bursts, marked.bursts)


def test_the_replay_runs_on_digibp(real_data):
    found = digibp_replay(real_data).replay.set_index("asking")
    assert 0 < found["shifts"]["trigger"] == found["caught"]["every day"]
