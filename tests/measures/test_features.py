import numpy as np
import pytest

import beepwise as bw
from beepwise.diary.shuffles import shuffled_in_time
from beepwise.measures.feature_sets import OWN_NAMES, feature_label, feature_named, table_named

TABLES = [*OWN_NAMES, "base-usual", "base-differentiation+mean", "base-v1", "velo-v2", "acc-v2", "accabs-v1"]


@pytest.fixture(scope="module")
def diary():
    return bw.read(bw.simulate(people=30, days=3, sites=2), covariates="age,sex", site="site")


def table_and_features(name, diary):
    feature_set = table_named(name)
    table = feature_set.features(diary, feature_set.learned_from(diary))
    return table, feature_set.describe(table.columns, diary.items)


@pytest.mark.parametrize("name", TABLES)
def test_every_column_has_its_feature(name, diary):
    table, features = table_and_features(name, diary)
    assert [feature.name for feature in features] == list(table.columns)
    assert features == [feature_named(column, diary.items) for column in table.columns]
    covariates = [feature.name for feature in features if feature.aspect == "covariate"]
    assert covariates == (["age", "sex=male"] if table_named(name).uses_ratings else list(table.columns))


# A multilevel level weighs days, and a shuffle also moves beeps between days.
@pytest.mark.parametrize("name", [name for name in TABLES if name != "multilevel"])
def test_dynamics_are_exactly_what_a_shuffle_of_the_beeps_changes(name, diary):
    table, features = table_and_features(name, diary)
    shuffled, _ = table_and_features(name, shuffled_in_time(diary, np.random.default_rng(0)))
    changes = ~np.isclose(table, shuffled, rtol=0, atol=1e-8, equal_nan=True).all(axis=0)
    # The median change of an item that is mostly at its floor is 0 in any order.
    could_change = table.nunique().to_numpy() > 1
    is_dynamic = np.array([feature.aspect == "dynamics" for feature in features])
    assert not changes[~is_dynamic].any()
    assert changes[is_dynamic & could_change].all()


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("acc.mood.low.interq", "mood.low: acceleration, IQR"),
        ("mood.q0.1", "mood: 10th percentile"),
        ("group1.differentiation", "item group 1: differentiation"),
        ("all.level", "all: level"),
        ("all.joint_level", "all items: joint level"),
        ("velo.mood.med", "velo.mood: median"),
        ("mood.at_intake", "mood.at_intake"),
    ],
)
def test_a_label_is_looked_up_and_not_guessed_from_the_name(name, label):
    assert feature_label(name, ["mood", "mood.low", "all", "velo.mood"]) == label
