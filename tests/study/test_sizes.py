"""A huge setting is refused, or announced before any work."""

import pytest

import beepwise as bw
from beepwise.cli.main import main
from beepwise.plans.file import load_plan
from beepwise.plans.fitting import plan_for
from beepwise.problems import PlanError
from beepwise.study import runtime as forecast
from beepwise.study.study import Study

MANY = list(range(1, 102))


@pytest.fixture(scope="module")
def diary():
    return bw.read(bw.simulate(people=30, days=2), days="all")


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("forest", {"trees": 10**9}, "trees is 1,000,000,000, and the limit is 100,000"),
        ("blend", {"trees": 100_001}, "limit is 100,000"),
        ("rfe", {"trees": 10**400}, "limit is 100,000"),
        ("relieff", {"permutations": 10**9}, "limit is 1,000,000"),
        ("relieff", {"neighbours": 10**30}, "neighbours is 1,000"),
        ("lvq", {"resamples": 10**9}, "limit is 10,000"),
        ("neural-net", {"units": [3, 10**6]}, "units is 1,000,000"),
        ("gp-polynomial", {"degree": 10**9}, "limit is 100"),
        ("svm-linear", {"C": 1e15}, "limit is 1,048,576"),
        ("svm-linear", {"tol": 1e-300}, "Give 1e-12 or more"),
        ("svm-radial", {"C": MANY, "gamma": MANY}, "10,201 combinations"),
        ("svm-radial", {"C": [*range(1, 1000), -1]}, "C takes positive"),
    ],
)
def test_a_huge_setting_is_refused_by_name(name, settings, message):
    with pytest.raises(PlanError, match=rf"\[settings.{name}\].*{message}"):
        load_plan({"headline": "default", "settings": {name: settings}})


def test_a_huge_grid_is_refused_before_it_is_listed():
    grid = {"tables": ["acc-v2"] * 1000, "filters": ["corr0.9"] * 1000, "models": ["ridge"] * 1000}
    with pytest.raises(PlanError, match="1,000,000,000 pipelines"):
        load_plan({"grid": [grid]})


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"settings": {"forest": {"trees": 50_000}}}, "[settings.forest] asks for about 100 times"),
        ({"settings": {"relieff": {"permutations": 40_000}}}, "[settings.relieff] asks for about 20 times"),
        ({"repeats": 1000}, "1 pipeline on 30 people: about 5,000 fits"),
        ({"permutations": 999}, "about 5,000 fits"),
    ],
)
def test_a_long_plan_on_few_people_is_announced(keys, message, diary):
    study = Study(diary, load_plan({"headline": "base-v2/forest", "repeats": 1, "ladder": False} | keys))
    assert forecast.is_long(study)
    assert message in forecast.announcement(study)


def test_the_standard_plan_on_few_people_is_not(diary):
    assert not forecast.is_long(Study(diary, plan_for(diary, load_plan("standard"))))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--people 1000000000", "--people: 1,000,000,000 people, and the limit is 200,000"),
        (f"--days {10**400}", "limit is 10,000"),
        ("--beeps 100000", "limit is 1,440"),
        ("--people 100000 --days 100", "100,000,000 rows"),
        ("--sensors --people 200000", "24,000,000 rows"),
    ],
    ids=["people", "days", "beeps", "rows", "sensors"],
)
def test_a_huge_simulation_is_refused(options, message, tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["simulate", str(tmp_path / "esm.csv"), *options.split()])
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_large_simulation_is_announced(monkeypatch, capsys):
    monkeypatch.setattr(bw, "simulate", lambda *_, **__: None)
    main(["simulate", "esm.csv", "--people", "100000"])
    assert "6,000,000 rows" in capsys.readouterr().err
