import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from beepwise.learners.blend import BLOCKS
from beepwise.measures.default import default_table, learn_default
from beepwise.reading.columns import PAPER_ITEMS, Columns
from beepwise.reading.read import read_diary
from beepwise.simulation.diaries import simulate_diary


def table_of(diary):
    return default_table(diary, json.loads(json.dumps(learn_default(diary), allow_nan=False)))


@pytest.fixture(scope="module")
def frame():
    return simulate_diary(60)


@pytest.fixture(scope="module")
def diary(frame):
    return read_diary(frame, Columns(scale="1:7"))


def test_measures_match_pandas(frame, diary):
    def carryover(deviations):
        before = deviations.groupby(["person", "day"]).shift()
        products, count = (deviations * before).groupby("person"), deviations.groupby("person").count()
        variance = deviations.groupby("person").var()
        above = products.sum() / variance + products.count() / count
        below = (deviations**2 + before**2).groupby("person").sum() / (2 * variance)
        return (above.fillna(0) + 10 * above.sum() / (below.sum() + 10)) / (below.fillna(0) + 10)

    shares = (frame.set_index(["person", "day", "beep"])[list(PAPER_ITEMS[:3])] - 1) / 6
    people = shares.groupby("person")
    deviations, level = shares - people.transform("mean"), np.arcsin(people.mean() ** 0.5)
    composite = deviations.mean(axis=1)
    composite -= composite.groupby("person").transform("mean")
    joint = (level - level.mean()).mean(axis=1)
    expected = {
        "cheerful.level": level["cheerful"],
        "cheerful.spread": people.std()["cheerful"],
        "cheerful.carryover": carryover(deviations["cheerful"]),
        "group2.joint_level": joint,
        "group2.unusual_level": (1 + joint**2 / joint.var(ddof=0)) ** 0.5,
        "group2.joint_spread": (people.std() - people.std().mean()).mean(axis=1),
        "group2.composite_spread": composite.groupby("person").std(),
        "group2.coherence": (composite.groupby("person").var() / people.var().mean(axis=1)) ** 0.5,
        "group2.joint_carryover": carryover(composite),
    }
    table = table_of(diary)
    for name, values in expected.items():
        np.testing.assert_allclose(table[name], values, atol=1e-9, err_msg=name)


def test_items_that_move_against_the_rest_are_reversed(diary):
    assert learn_default(diary)["sets"]["all"] == dict(zip(PAPER_ITEMS, [-1] * 3 + [1] * 7, strict=True))


def test_every_column_falls_in_one_block_of_the_blend(diary):
    columns = table_of(diary).columns
    matches = np.array([columns.str.fullmatch(f".*{end}") for end, _ in BLOCKS])
    assert (matches.sum(axis=0) == 1).all()
    assert matches.any(axis=1).all()


def test_item_order_units_and_labels_do_not_matter(diary):
    other = replace(
        diary,
        items=diary.items[::-1],
        ratings=(diary.ratings[:, ::-1] - 1) * 16,
        scales=dict.fromkeys(diary.items, (0.0, 96.0)),
        people=diary.people[["person"]],
    )
    pd.testing.assert_frame_equal(table_of(other), table_of(diary), check_exact=True)


def test_a_row_depends_only_on_its_person_and_what_was_learned(diary):
    learned = learn_default(diary.keep_people(np.arange(30)))
    alone = default_table(diary.keep_people(np.array([41])), learned)
    np.testing.assert_allclose(alone.loc[0], default_table(diary, learned).loc[41], atol=1e-10)


def test_with_one_beep_a_day_consecutive_days_are_pairs():
    frame = simulate_diary(30, days=1, beeps=30)
    daily = read_diary(frame.assign(day=frame["beep"], beep=1), Columns())
    pd.testing.assert_frame_equal(table_of(daily), table_of(read_diary(frame, Columns())))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("items", [1, 2, 10])
@pytest.mark.parametrize("answer", [None, 3.0, np.nan])
@pytest.mark.parametrize(("days", "beeps"), [(1, 1), (1, 2), (3, 4)])
def test_thin_diaries_and_dead_items_give_no_infinity(items, answer, days, beeps):
    diary = read_diary(simulate_diary(20, days, beeps), Columns(items=list(PAPER_ITEMS[:items])))
    if answer is not None:
        diary = replace(diary, ratings=np.where(np.arange(items) == 0, answer, diary.ratings))
    table = table_of(diary)
    assert len(table) == len(diary)
    assert not np.isinf(table).any(axis=None)


def test_missing_beeps_at_random_hardly_shifts_the_carryover_of_items_near_the_floor():
    diary = read_diary(simulate_diary(1500), Columns())
    diary = replace(diary, ratings=np.maximum(diary.ratings - 2, 1))
    learned = learn_default(diary)
    thinned = diary.keep_beeps(np.random.default_rng(0).random(len(diary.day)) < 0.6)
    full, thin = (default_table(each, learned).filter(like="carryover") for each in (diary, thinned))
    assert abs(((thin - full).mean() / full.std()).mean()) < 0.05
