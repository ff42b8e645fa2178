import numpy as np
import pandas as pd
import pyreadstat
import pytest
from scipy.special import logit
from sklearn.metrics import roc_auc_score

import beepwise as bw
from beepwise.cli.main import main
from beepwise.problems import BeepwiseError
from beepwise.reading.columns import PAPER_ITEMS
from beepwise.simulation.diaries import Scenario, simulate_diary

ITEMS = list(PAPER_ITEMS)
PLAN = {"headline": "default", "pipelines": ["baseline-mean-sd"], "repeats": 5, "rankings": "none"}
QUIET = {"jobs": 1, "quiet": True}


def exported(table, folder, **columns):
    return bw.export(bw.run(table, plan=PLAN, out=folder, **columns, **QUIET), **QUIET)


@pytest.fixture(scope="module")
def training():
    return bw.simulate(people=300, effect=2)


@pytest.fixture(scope="module")
def study(training, tmp_path_factory):
    return bw.run(training, plan=PLAN, out=tmp_path_factory.mktemp("study"), covariates="age,sex", **QUIET)


@pytest.fixture(scope="module")
def model(study):
    return bw.export(study, **QUIET)


@pytest.fixture
def new():
    return bw.simulate(people=12, effect=2, seed=1).drop(columns="status")


def test_export_carries_the_studys_validated_performance(model, study):
    assert model.description.performance["auc"] == pytest.approx(study.headline["auc"])


def test_one_person_scores_as_in_a_batch_and_under_other_names(model, new):
    batch = bw.predict(model, new)
    assert list(batch)[:4] == ["person", "probability", "predicted_case", "note"]
    assert (batch["note"] == "").all()
    for person in (1, 5):
        alone = bw.predict(model, new[new["person"] == person])
        pd.testing.assert_frame_equal(alone, batch.iloc[[person - 1]].reset_index(drop=True), rtol=1e-12)
    renamed = new.rename(columns={"person": "id", "sex": "gender"} | {item: f"q_{item}" for item in ITEMS})
    renamed["gender"] = renamed["gender"].str.upper()
    options = {"person": "id", "items": [f"q_{item}" for item in ITEMS], "covariates": "sex=gender"}
    pd.testing.assert_frame_equal(bw.predict(model, renamed, **options), batch)
    pd.testing.assert_frame_equal(bw.predict(model, new, items=ITEMS[::-1]), batch)


def test_a_prevalence_moves_the_odds_and_not_the_call(model, new):
    plain, rare = bw.predict(model, new), bw.predict(model, new, prevalence=0.02)
    shift = logit(rare["probability"]) - logit(plain["probability"])
    assert shift.tolist() == pytest.approx([logit(0.02) - logit(model.description.cases / 300)] * 12)
    assert rare["predicted_case"].equals(plain["predicted_case"])


def test_the_drivers_of_a_linear_model_are_its_largest_terms(study, new):
    model = bw.export(study, pipeline="baseline-mean-sd", **QUIET)
    features = bw.aggregate(new, rule="mean,sd", covariates="age,sex")[model.description.features]
    weights = model.description.slope * model.arrays["model.coef"] / model.arrays["spread"]
    terms = (features - model.arrays["typical"]) * weights
    for (_, row), text in zip(terms.iterrows(), bw.predict(model, new)["drivers"], strict=True):
        largest = row.abs().idxmax()
        assert text.startswith(largest.partition(".")[0])
        assert text.partition(";")[0].endswith(f"({row[largest]:+.2f})")


def test_who_cannot_be_scored_gets_a_reason(model, new):
    new.loc[(new["person"] == 2) & ((new["day"] > 1) | (new["beep"] > 3)), ITEMS] = np.nan
    new.loc[new["person"] == 3, ITEMS] = np.nan
    new.loc[new["person"] == 4, "sex"] = "unheard of"
    found = bw.predict(model, new).set_index("person")
    assert found.index[found["probability"].isna()].tolist() == ["2", "3", "4"]
    assert found["predicted_case"].isna().sum() == 3
    assert [found["note"][id].split()[0] for id in "234"] == ["too", "no", '"sex"']


@pytest.mark.parametrize(
    ("change", "note"),
    [
        (
            lambda t: t.assign(down=t["down"].mask(t["beep"] + t["day"] == 4, 7.5)),
            "outside the training range",
        ),
        (lambda t: t[t["day"] <= 3], "shorter than the 6 days"),
        (lambda t: t[t["beep"] <= 5], "fewer than the 10 beeps"),
        (lambda t: t.assign(age=np.nan), 'no "age"'),
    ],
)
def test_modest_differences_get_a_note(model, new, change, note):
    found = bw.predict(model, change(new))
    assert found["probability"].notna().all()
    assert found["note"].str.contains(note).mean() > 0.8


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        (lambda t: t.drop(columns="down"), {}, '"down"'),
        (
            lambda t: t.assign(**{item: (t[item] - 1) * 100 / 6 for item in ITEMS}),
            {},
            "training range of 1 to 7",
        ),
        (lambda t: t.assign(**{item: t[item] - 1 for item in ITEMS}), {}, "outside its training range"),
        (lambda t: t.assign(down=t["down"].fillna(9)), {}, "add missing=.*9"),
        (lambda t: t.assign(**{item: t[item].clip(upper=5) for item in ITEMS}), {}, "near the top"),
        (lambda t: t, {"scale": "0:100"}, "0 to 100 here"),
        (lambda t: t, {"items": "a,b"}, "does not match"),
    ],
)
def test_other_items_or_scales_stop_the_command(model, new, change, options, cause):
    with pytest.raises(BeepwiseError, match=cause):
        bw.predict(model, change(new), **options)


def test_a_declared_scale_and_a_day_limit_hold_as_in_training(new, tmp_path):
    model = exported(bw.simulate(people=40), tmp_path, scale="1:7", days=3)
    pd.testing.assert_frame_equal(bw.predict(model, new), bw.predict(model, new[new["day"] <= 3]))
    with pytest.raises(BeepwiseError, match="outside the scale"):
        bw.predict(model, new.replace({"down": {1: 8}}))


def test_likert_ratings_do_not_pass_for_sliders(new, tmp_path):
    table = bw.simulate(people=40)
    model = exported(table.assign(**{item: (table[item] - 1) * 16 for item in ITEMS}), tmp_path)
    with pytest.raises(BeepwiseError, match="run from 1 to 7"):
        bw.predict(model, new[new["person"] == 1])


def test_a_composite_is_built_again(new, tmp_path):
    options = {"composite": "mood=down,-cheerful", "scale": "1:7"}
    model = exported(bw.simulate(people=40), tmp_path, **options)
    pd.testing.assert_frame_equal(bw.predict(model, new), bw.predict(model, bw.read(new, **options)))


def test_validation_agrees_on_a_fresh_cohort_and_shows_the_loss_on_a_shifted_one(model, study, tmp_path):
    fresh = bw.validate(
        model, bw.simulate(people=1500, effect=2, seed=2), out=tmp_path / "fresh", prevalence=0.1
    )
    predictions = fresh.predictions
    assert fresh.headline["auc"] == pytest.approx(
        roc_auc_score(predictions["is_case"], predictions["probability"])
    )
    assert predictions["predicted_case"].equals(predictions["probability"] >= model.description.cutoff)
    assert study.headline["auc_low"] < fresh.headline["auc"] < study.headline["auc_high"]
    assert 0.75 < fresh.summary["calibration"]["slope"] < 1.3
    assert "does worse here" not in fresh.folder.report.read_text(encoding="utf-8")

    other = simulate_diary(
        600, sites=2, effect=2, seed=3, scenario=Scenario(negative_shift=0.1, inertia_shift=0)
    )
    page = bw.validate(model, other, site="site", out=tmp_path / "shifted").folder.report.read_text(
        encoding="utf-8"
    )
    assert "does worse here" in page
    assert "differs from the training sample" in page


@pytest.mark.parametrize("people", [300, 15])
def test_the_training_people_are_noticed_also_among_others(model, training, people, tmp_path):
    others = bw.simulate(people=40, seed=5)
    known = training[(training["person"] <= people) & (training["day"] > 1)].assign(
        person=lambda t: t["person"] + 1000
    )
    with pytest.raises(BeepwiseError, match="training data"):
        bw.validate(model, pd.concat([known, others]), ids_coincide=True, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_commands_on_kullar_split_by_person(real_data, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    table = pd.read_csv(real_data / "kullar/diary.csv")
    for name, half in table.groupby(pd.factorize(table["moniker"])[0] % 2):
        half.to_csv(f"{name}.csv", index=False)
    items = ",".join(table.columns[3:12])
    main(
        f"run 0.csv --person moniker --case clinical --items {items} --repeats 2 --jobs 1 --out study".split()
    )
    for command in (
        "export study --jobs 1 --out m.zip",
        "predict m.zip 1.csv --out p.csv",
        "validate m.zip 1.csv --out v",
    ):
        main(command.split())
    assert "Scored 52 of 52" in capsys.readouterr().out
    assert bw.Results("v").headline["auc"] > 0.7


def test_training_data_that_hardly_vary_are_noticed_too(training, tmp_path):
    table = training.assign(down=(training["down"] > 4).astype(float)).query("day == 1")
    with pytest.raises(BeepwiseError, match="training data"):
        bw.validate(exported(table, tmp_path / "study", items="down"), table, out=tmp_path / "out")


def test_the_training_files_where_and_schedule_hold_again(new, tmp_path):
    def as_exported(table):
        table = pd.concat(
            [table.assign(form="beep"), table.query("beep == 1").assign(beep=11, form="evening", down=7)]
        )
        hours = pd.to_timedelta(24 * table["day"] + 8 + table["beep"], unit="h")
        return table.assign(t=pd.Timestamp("2024-01-01") + hours).drop(columns=["day", "beep"])

    model = exported(as_exported(bw.simulate(people=40)), tmp_path, time="t", where="form=beep")
    diligent = new[new["person"] == 1].ffill().bfill()
    pd.testing.assert_frame_equal(
        bw.predict(model, as_exported(diligent)), bw.predict(model, bw.read(diligent))
    )


def test_validation_goes_by_the_labels_and_not_their_numbers(tmp_path):
    def saved(seed, codes):
        table = bw.simulate(people=60, effect=3, seed=seed).iloc[:, [*range(13), 16]]
        labels = {"status": {code: label for label, code in codes.items()}}
        path = str(tmp_path / f"{seed}.sav")
        pyreadstat.write_sav(
            table.assign(status=table["status"].map(codes)), path, variable_value_labels=labels
        )
        return path

    model = exported(saved(0, {"patient": 1, "control": 2}), tmp_path / "study", case=1)
    other = saved(1, {"patient": 2, "control": 1})
    assert bw.validate(model, other, ids_coincide=True, out=tmp_path / "right").headline["auc"] > 0.8
    with pytest.raises(BeepwiseError, match="the model's controls"):
        bw.validate(model, other, case=1, out=tmp_path / "wrong")


@pytest.mark.parametrize("codes", [[8], [8, 9], [-1], [0], [88, 99]])
def test_codes_beside_the_training_scale_are_never_scored(model, new, codes):
    rows = new.index[new["down"].notna()][: len(codes)]
    coded, clean = new.copy(), new.copy()
    coded.loc[rows, "down"], clean.loc[rows, "down"] = codes, np.nan
    coded = coded.rename(columns={"down": "low"})
    with pytest.raises(BeepwiseError, match="not answered") as caught:
        bw.predict(model, coded, items="down=low")
    (missing,) = (fix.value for fix in caught.value.problem.fixes if fix.option == "missing")
    pd.testing.assert_frame_equal(
        bw.predict(model, coded, items="down=low", missing=missing), bw.predict(model, clean)
    )


def test_labels_with_commas_in_another_encoding_reach_validation(tmp_path):
    def table(seed):
        return bw.simulate(people=60, effect=3, seed=seed).replace({"patient": "depresja, ciężka"})

    model = exported(table(0), tmp_path / "study", case="depresja, ciężka")
    table(1).to_csv(tmp_path / "new.csv", index=False, encoding="cp1250")
    found = bw.validate(model, tmp_path / "new.csv", encoding="cp1250", out=tmp_path / "out")
    assert found.headline["auc"] > 0.8


@pytest.mark.parametrize(("low", "seen", "top"), [(1, 4, 7), (0, 26, 100)])
def test_a_real_answer_above_all_in_training_is_never_offered_as_missing(low, seen, top, tmp_path):
    def near_the_floor(seed, highest):
        table = bw.simulate(people=40, days=3, seed=seed)[["person", "day", "beep", "status"]]
        draws = np.random.default_rng(seed).exponential((highest - low) / 5, len(table))
        return table.assign(down=np.minimum(low + draws.round(), highest))

    model = exported(near_the_floor(0, seen), tmp_path, items="down")
    new = near_the_floor(1, seen)
    new.loc[:2, "down"] = seen + np.round((top - seen) * np.array([0.3, 0.6, 0.9]))
    with pytest.raises(BeepwiseError, match="outside its training range") as refusal:
        bw.predict(model, new)
    assert [fix.option for fix in refusal.value.problem.fixes] == ["scale"]
    assert bw.predict(model, new, scale=(low, top))["probability"].notna().all()
