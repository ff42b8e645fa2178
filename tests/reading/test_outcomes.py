"""Scores, baselines and several groups are read with the right values, or refused with the cause."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import rdata

import beepwise as bw
from beepwise.cli.main import main
from beepwise.reading.cells.codes import codes_in_score

PEOPLE = 40
RNG = np.random.default_rng(0)
SCORE = np.append(np.zeros(12), RNG.integers(1, 28, PEOPLE - 12))
BEFORE = np.clip(SCORE + RNG.integers(-6, 7, PEOPLE), 0, 27)
GROUP = np.array(["well", "remitted", "ill", "well"] * 10, dtype=object)


def table(**of_people):
    """Two beeps a person, on each of which their values stand."""
    person = np.repeat(np.arange(PEOPLE), 2)
    beeps = {"person": person + 101, "day": 1, "beep": [1, 2] * PEOPLE, "down": np.arange(2 * PEOPLE) % 7 + 1}
    of_people = {"phq": SCORE, "before": BEFORE, "dx": GROUP} | of_people
    return pd.DataFrame(
        beeps | {name: pd.Series(values).array.take(person) for name, values in of_people.items()}
    )


def changed(values, changes):
    values = list(values)
    for place, value in changes.items():
        values[place] = value
    return values


def read(source, **options):
    return bw.read(source, **{"items": "down", "outcome": "phq"} | options)


def problem(source, **options):
    with pytest.raises(bw.BeepwiseError) as refused:
        read(source, **options)
    return refused.value.problem


def test_over_ten_numbers_are_a_score():
    diary = read(table(), baseline_score="before", covariates="dx")
    assert (diary.kind, diary.labels, diary.outcome_name, list(diary.groups)) == (
        "score",
        None,
        "phq",
        ["all"],
    )
    assert diary.people["score"].tolist() == SCORE.tolist()
    assert (diary.baseline, list(diary.covariates)) == ("before", ["dx", "before"])
    assert diary.covariates["before"].tolist() == BEFORE.tolist()
    assert "phq, mean" in diary._repr_html_()


def test_a_baseline_may_be_among_the_covariates_too():
    diary = read(table(), baseline_score="BEFORE", covariates="before,dx")
    assert (diary.baseline, list(diary.covariates)) == ("before", ["before", "dx"])


def test_the_kind_is_asked_for_and_never_guessed():
    few = table(phq=np.arange(PEOPLE) % 5)
    asked = problem(few)
    assert [(fix.option, fix.value) for fix in asked.fixes] == [
        ("case", None),
        ("kind", "groups"),
        ("kind", "score"),
    ]
    assert [read(few, kind=kind).kind for kind in ("groups", "score")] == ["groups", "score"]
    assert [fix.value for fix in problem(few, outcome="dx").fixes] == [None, "groups"]
    assert problem(table(phq=np.arange(PEOPLE) % 10)).code == "unnamed-cases"
    assert read(table(phq=np.arange(PEOPLE) % 11)).kind == "score"


@pytest.mark.parametrize(
    "options",
    [
        {"kind": "score", "case": 1},
        {"kind": "two-groups", "groups": "a,b,c"},
        {"groups": "a,b,c", "also_score": "d"},
        {"kind": "score", "ordered": True},
        {"baseline_score": "phq"},
        {"outcome": "person"},
        {"outcome": "dx", "groups": "well,ill,WELL"},
        {"outcome": "dx", "case": "ill", "also_score": "ill"},
        {"outcome": "dx", "kind": "groups", "scale": "dx=1:3"},
    ],
)
def test_conflicting_options_are_refused(options):
    assert problem(table(), **options).code == "conflicting-options"


BAD_SCORES = [
    (changed(SCORE, {20: "high"}), "not-a-number", "high"),
    (changed(SCORE, {20: "refused"}), "missing-code", "refused"),
    *[(changed(SCORE, {20: code}), "missing-code", str(code)) for code in (999, 99, -9, -99)],
    ([3] * PEOPLE, "constant-score", "3"),
    (changed([0] * PEOPLE, {1: 4, 2: 9, 3: 1}), "constant-score", "0"),
    (pd.date_range("2024-01-01", periods=PEOPLE), "unfit-column", "2024-01-01 00:00:00"),
    ([f"{day % 28 + 1}/2/2024" for day in range(PEOPLE)], "unfit-column", "1/2/2024"),
    (20240101 + np.arange(PEOPLE) % 20, "unfit-column", "20240101"),
    (np.arange(PEOPLE)[::-1], "unfit-column", None),
    ([np.nan] * PEOPLE, "nobody-left", None),
]


@pytest.mark.parametrize("column", ["phq", "before"])
@pytest.mark.parametrize(("values", "code", "value"), BAD_SCORES)
def test_a_bad_score_or_baseline_is_named(column, values, code, value):
    found = problem(table(**{column: values}), kind="score", baseline_score="before")
    assert (found.code, found.place.column, found.value) == (code, column, value)


@pytest.mark.parametrize("column", ["phq", "before"])
def test_both_ways_out_of_a_missing_code_work(column):
    source = table(**{column: changed(SCORE if column == "phq" else BEFORE, {20: 999})})
    found = problem(source, baseline_score="before")
    assert found.place.row == 41
    diary = read(source, baseline_score="before", missing=found.fixes[0].value)
    assert diary.left_out == {"no outcome" if column == "phq" else "no baseline score": ["121"]}
    assert f'"{column}" holds a missing code for 1 person.' in diary.reading.notes
    assert len(read(source, baseline_score="before", scale=f"{column}=0:999")) == PEOPLE
    assert "outside the scale" in problem(source, baseline_score="before", scale=f"{column}=0:27").text


def test_a_long_tail_is_no_code_but_a_code_beyond_it_is():
    rng = np.random.default_rng(1)
    for people in [30, 60, 150, 472] * 25:
        scores = np.rint(np.clip(3 * np.exp(0.7 * rng.normal(size=people)) - 3, 0, 50))
        if asked := codes_in_score(scores):
            # Only of one person who holds over a third of the variance, so that R² would be theirs.
            assert asked == [scores.max()] and scores.var() > 1.5 * np.sort(scores)[:-1].var()
            continue
        assert all(codes_in_score(np.append(scores, code)) == [code] for code in (99, 999, -9))
    assert codes_in_score(np.append(rng.normal(size=60).round(2), -9)) == [-9]
    assert codes_in_score(np.append(np.arange(30.0, 75), 99)) == [99]


def test_two_values_are_no_score():
    found = problem(table(phq=[0, 1] * 20), kind="score")
    assert (found.code, found.fixes[1].choices) == ("two-values", ("0", "1"))


def test_a_score_that_varies_within_a_person_offers_where():
    waves = pd.concat([table().assign(wave=1), table(phq=BEFORE).assign(wave=2, day=2)])
    found = problem(waves)
    assert (found.code, [fix.option for fix in found.fixes]) == ("differing-values", ["where", "people_file"])
    assert read(waves, where="wave=2").people["score"].tolist() == BEFORE.tolist()
    listed = problem(table().drop(columns="phq"), people_file=waves[["person", "phq"]])
    assert "one row" in listed.text
    assert not listed.fixes


def test_decimal_commas_in_a_people_file(tmp_path):
    people = pd.DataFrame({"person": np.arange(PEOPLE) + 101, "after": SCORE / 4, "first": BEFORE / 4})
    people.to_csv(tmp_path / "people.csv", sep=";", decimal=",", index=False)
    diary = read(table(), people_file=tmp_path / "people.csv", outcome="after", baseline_score="first")
    assert diary.people["score"].tolist() == (SCORE / 4).tolist()
    assert diary.covariates["first"].tolist() == (BEFORE / 4).tolist()


def test_spss_labels_and_declared_codes_on_a_score(tmp_path):
    path, scores = tmp_path / "esm.sav", changed(np.arange(PEOPLE) % 5, {0: 8, 1: -1})
    labels = dict(enumerate(["Never", "Rarely", "At times", "Often", "Always"])) | {8: "Don't know"}
    about = {"variable_value_labels": {"phq": labels}, "missing_ranges": {"phq": [-1]}}
    pyreadstat.write_sav(table(phq=scores), path, **about)
    assert "labelled" in problem(path, kind="score").text
    for missing in (8, "Don't know"):
        assert read(path, kind="score", missing=missing).people["score"].tolist() == scores[2:]
    assert read(path, kind="groups", missing=8).labels == ("Never", "Rarely", "At times", "Often", "Always")


@pytest.mark.parametrize(
    "baseline",
    [SCORE, 27 - SCORE, ((SCORE - 9) / 7.3).round(2), changed(SCORE, {0: 5, 20: 0, 30: 2})],
    ids=["copy", "reversed", "standardised", "all but three"],
)
def test_a_baseline_that_is_the_outcome_is_refused(baseline):
    assert problem(table(before=baseline), baseline_score="before").code == "baseline-is-outcome"


def test_a_baseline_that_recodes_the_groups_is_refused():
    source = table(before=pd.factorize(GROUP)[0])
    for options in ({"kind": "groups"}, {"case": "ill", "control": "well"}):
        assert problem(source, outcome="dx", baseline_score="before", **options).code == "baseline-is-outcome"


def test_shared_zeros_make_no_copy():
    zeros = [0] * 32
    source = table(phq=[*zeros, 1, 2, 3, 5, 6, 8, 9, 12], before=[*zeros, 3, 2, 7, 1, 9, 8, 4, 10])
    assert len(read(source, kind="score", baseline_score="before")) == PEOPLE


def test_without_an_outcome_people_who_lack_the_baseline_are_listed():
    diary = read(table(before=changed([5] * PEOPLE, {3: np.nan})), outcome=None, baseline_score="before")
    assert (diary.kind, len(diary), diary.left_out) == (None, PEOPLE - 1, {"no baseline score": ["104"]})


def test_groups_are_picked_and_ordered():
    source = table(dx=changed(GROUP, {0: "other", 1: None}))
    diary = read(source, outcome="dx", groups="WELL,remitted,ill", ordered=True)
    assert (diary.kind, diary.labels, diary.ordered) == ("groups", ("well", "remitted", "ill"), True)
    assert {name: among.sum() for name, among in diary.groups.items()} == {
        "all": 38,
        "well": 19,
        "remitted": 9,
        "ill": 10,
    }
    assert diary.left_out == {"no outcome": ["102"], "an outcome that is in none of the groups": ["101"]}
    small = problem(source, outcome="dx", kind="groups")
    assert (small.code, small.value, small.fixes[0].value) == ("small-group", "other", "ill,remitted,well")


def test_groups_come_in_the_files_order(tmp_path):
    assert read(table(), outcome="dx", kind="groups").labels == ("ill", "remitted", "well")
    assert read(table(dx=[-2, -1, 10, 2] * 10), outcome="dx", kind="groups").labels == ("-2", "-1", "2", "10")
    factor = table(dx=pd.Categorical(GROUP, ["well", "unused", "ill", "remitted"]))
    factor.to_parquet(tmp_path / "esm.parquet")
    rdata.write_rds(tmp_path / "esm.rds", factor)
    for source in (factor, tmp_path / "esm.parquet", tmp_path / "esm.rds"):
        assert read(source, outcome="dx", kind="groups").labels == ("well", "ill", "remitted")


def test_a_group_called_all_stays_apart():
    diary = read(table(dx=["all", "b", "c", "c"] * 10), outcome="dx", kind="groups")
    assert [among.sum() for among in diary.groups.values()] == [40, 10, 10, 20]
    assert len(bw.check(diary).compliance) == 4


@pytest.mark.parametrize(
    ("values", "options", "code", "way_out"),
    [
        (GROUP, {"groups": "ill,well"}, "two-values", "case"),
        (["a", "b"] * 20, {"kind": "groups"}, "two-values", "case"),
        (np.arange(PEOPLE) % 9, {"kind": "groups"}, "too-many-groups", "groups"),
        (GROUP, {"groups": "ill,well,sick"}, "unknown-value", "groups"),
        ([1, 2, 3, 99] * 10, {"kind": "groups"}, "missing-code", "missing"),
        (GROUP, {"ordered": True}, "missing-option", "groups"),
        (GROUP, {"case": "ill", "also_score": "sibling"}, "unknown-value", "also_score"),
    ],
)
def test_bad_groups_are_refused(values, options, code, way_out):
    found = problem(table(dx=values), outcome="dx", **options)
    assert found.code == code
    assert way_out in [fix.option for fix in found.fixes]


def test_aggregate_gives_each_kind_of_outcome():
    options = {"items": "down", "rule": "mean", "with_outcome": True}
    scores = bw.aggregate(table(), outcome="phq", baseline_score="before", **options)
    assert (scores["score"].tolist(), scores["before"].tolist()) == (SCORE.tolist(), BEFORE.tolist())
    assert bw.aggregate(table(), outcome="dx", kind="groups", **options)["group"].tolist() == GROUP.tolist()


def test_the_command_line_takes_the_options(tmp_path, capsys):
    table().to_csv(tmp_path / "esm.csv", index=False)
    options = (
        "--items down --outcome dx --ordered --groups well,remitted,ill --baseline-score before --days 1:"
    )
    main(["check", str(tmp_path / "esm.csv"), *options.split()])
    assert "Groups, in order: well (20), remitted (10), ill (10)." in capsys.readouterr().out


def test_every_real_score_reads_without_a_question(real_data):
    for folder in sorted((real_data / "cohorts").iterdir()):
        people, beeps = pd.read_csv(folder / "people.csv"), pd.read_csv(folder / "diary.csv")
        beeps = beeps[["person", "day", "beep"]].drop_duplicates("person").assign(down=1, day=1, beep=1)
        for name in people.columns[1:][people.nunique()[1:] > 10]:
            baseline = name.replace("_post", "_pre") if name.endswith("_post") else None
            diary = read(beeps, people_file=folder / "people.csv", outcome=name, baseline_score=baseline)
            expected = people[people["person"].isin(beeps["person"])].dropna(subset=[name, baseline or name])
            np.testing.assert_allclose(diary.people["score"], expected.sort_values("person")[name])


def test_four_real_groups(real_data):
    folder = real_data / "kullar"
    name = pd.read_csv(folder / "groups.csv").columns[-1]
    options = {"person": "moniker", "items": "Sad", "people_file": folder / "groups.csv", "outcome": name}
    diary = read(folder / "diary.csv", groups="healthy,remitted,depressed,bipolar", **options)
    assert [among.sum() for among in diary.groups.values()] == [105, 29, 28, 37, 11]
