import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from beepwise.measures.affect_dynamics import MEASURES, learn_usual, usual_table
from beepwise.measures.feature_sets import table_named
from beepwise.problems import PlanError
from beepwise.reading.columns import PAPER_ITEMS, Columns
from beepwise.reading.read import read_diary
from beepwise.simulation.diaries import simulate_diary

GROUPS = [sorted(PAPER_ITEMS[3:]), sorted(PAPER_ITEMS[:3])]


def everything(diary):
    return usual_table(diary, MEASURES, learn_usual(diary))


def one_item(*answers, **options):
    frame = pd.DataFrame({"person": 1, "day": 1, "beep": np.arange(len(answers)) + 1, "a": answers})
    return read_diary(frame, Columns(items="a", **options))


@pytest.fixture(scope="module")
def ragged():
    """Every scheduled beep, with many missed; and its diary."""
    rng, items = np.random.default_rng(0), list(PAPER_ITEMS)
    frame = simulate_diary(40, days=5, beeps=6).set_index(["person", "day", "beep"])[items]
    frame[rng.random(frame.shape) < 0.05] = np.nan
    frame[rng.random(len(frame)) > np.repeat(np.linspace(0.05, 1.3, 40), 30)] = np.nan
    frame = frame.groupby("person").filter(lambda person: person.notna().any(axis=None))
    return frame, read_diary(frame.reset_index(), Columns())


def test_item_measures_match_pandas(ragged):
    frame, diary = ragged
    people, changes = frame.groupby("person"), frame.groupby(["person", "day"]).diff().abs()
    mean, variance, count = people.mean(), people.var(), people.count()
    mssd = (changes**2).groupby("person").mean()
    acute = changes.apply(lambda item: item.dropna().sort_values().iloc[int(np.ceil(0.9 * item.count())) - 1])
    expected = {
        "mean": mean,
        "sd": people.std(),
        "relsd": (variance / ((mean - frame.min()) * (frame.max() - mean) + variance / count)) ** 0.5,
        "mssd": mssd,
        "pac": ((changes >= acute) & (changes > 0)).where(changes.notna()).groupby("person").mean(),
        "inertia": (1 - mssd / (2 * variance)).where(count > 2),
        "floor": (frame == frame.min()).where(frame.notna()).groupby("person").mean(),
    }
    table = everything(diary)
    assert isinstance(table.index, pd.RangeIndex)
    for name, values in expected.items():
        found = table[[f"{item}.{name}" for item in PAPER_ITEMS]]
        np.testing.assert_allclose(found, values.astype(float), atol=1e-9, err_msg=name)


def test_differentiation_matches_an_analysis_of_variance(ragged):
    def consistency(person):
        cells = person.dropna().to_numpy()
        beeps, items = cells.shape
        if beeps < 2 or not np.ptp(cells, axis=0).any():
            return np.nan
        residuals = cells - cells.mean(axis=0) - cells.mean(axis=1, keepdims=True) + cells.mean()
        between, error = (
            items * cells.mean(axis=1).var(ddof=1),
            (residuals**2).sum() / (beeps - 1) / (items - 1),
        )
        return (between - error) / (between + (items - 1) * error)

    frame, diary = ragged
    diary = replace(diary, scales=dict.fromkeys(PAPER_ITEMS, (1.0, 7.0)))
    assert learn_usual(diary)["groups"] == GROUPS
    for number, group in enumerate(GROUPS, start=1):
        expected = 1 - frame[group].groupby("person").apply(consistency)
        np.testing.assert_allclose(everything(diary)[f"group{number}.differentiation"], expected, atol=1e-9)


def test_missing_beeps_at_random_shifts_no_measure():
    diary = read_diary(simulate_diary(1500, seed=1), Columns())
    learned = learn_usual(diary)
    thinned = diary.keep_beeps(np.random.default_rng(0).random(len(diary.day)) < 0.6)
    full, thin = usual_table(diary, MEASURES, learned), usual_table(thinned, MEASURES, learned)
    shifts = (thin - full).mean() / full.std()
    by_measure = shifts.groupby(lambda name: name.split(".")[1]).mean()
    assert by_measure.abs().max() < 0.07, by_measure


def test_inertia_of_answers_in_random_order_is_zero_however_few():
    frame = simulate_diary(4000, days=1, beeps=6)[["person", "day", "beep"]]
    frame["a"] = np.random.default_rng(0).exponential(size=len(frame))
    inertia = usual_table(read_diary(frame, Columns(items="a")), ["inertia"], {})
    assert abs(inertia["a.inertia"].mean()) < 0.02


def test_a_row_depends_only_on_its_person_and_what_was_learned(ragged):
    _, diary = ragged
    learned = learn_usual(diary.keep_people(np.arange(20)))
    some = np.array([3, 25, 30])
    alone = usual_table(diary.keep_people(some), MEASURES, json.loads(json.dumps(learned, allow_nan=False)))
    pd.testing.assert_frame_equal(
        alone, usual_table(diary, MEASURES, learned).iloc[some].reset_index(drop=True)
    )


def test_the_order_of_items_does_not_matter(ragged):
    _, diary = ragged
    turned = replace(diary, items=diary.items[::-1], ratings=diary.ratings[:, ::-1])
    pd.testing.assert_frame_equal(everything(turned), everything(diary), check_like=True)


def test_only_pooling_measures_need_anything_learned(ragged):
    own = [measure for measure in MEASURES if not MEASURES[measure].pools]
    assert usual_table(ragged[1], own, {}).shape[1] == 10 * len(own)


def test_a_declared_scale_wins_over_the_answers():
    assert everything(one_item(2, 6, 2, 6)).loc[0, ["a.floor", "a.relsd"]].tolist() == [0.5, 1]
    declared = everything(one_item(2, 6, 2, 6, scale="1:7"))
    assert declared["a.floor"][0] == 0
    assert declared["a.relsd"][0] < 0.8


def test_a_new_person_beyond_the_learned_scale_stays_in_range():
    table = usual_table(one_item(1, 7, 1, 7), ["relsd", "floor"], learn_usual(one_item(2, 3, 5)))
    assert table.loc[0].tolist() == [1, 0.5]


def test_equal_answers_have_no_inertia_and_no_acute_change():
    table = everything(one_item(*[0.1] * 7)).loc[0]
    assert table[["a.sd", "a.mssd", "a.pac"]].tolist() == [0, 0, 0]
    assert table[["a.inertia", "a.relsd"]].isna().all()


def test_one_beep_a_day_pairs_consecutive_days():
    table = simulate_diary(20, days=20, beeps=1)
    changes = table.groupby("person")["down"].diff()
    expected = (changes**2).groupby(table["person"]).mean()
    np.testing.assert_allclose(everything(read_diary(table, Columns()))["down.mssd"], expected)


def test_an_unknown_measure_is_named():
    with pytest.raises(PlanError, match="rmssd"):
        table_named("base-mean+rmssd")
