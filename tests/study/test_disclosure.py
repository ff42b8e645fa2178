"""What is meant for sharing tells no value of fewer than five people, directly or by subtraction."""

import json
import re
import shutil
import tomllib
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

import beepwise as bw
from beepwise.diary.audit.describe import audit
from beepwise.problems import DiaryError, ModelError
from beepwise.results import settings
from beepwise.results.disclosure.options import shared_options
from beepwise.results.disclosure.summaries import shared_audit
from beepwise.results.disclosure.values import shared_median, shared_splits
from beepwise.study import runner

ITEMS = ["down", "anxious", "cheerful"]
PLAN = {"headline": "default", "repeats": 1, "inner_folds": 3, "rankings": "none"}
QUIET = {"jobs": 1, "quiet": True}
PEOPLE = 40
COVARIATES = ["crp", "admissions", "country"]


def diary_of(seed=0, **of_people):
    """Cases come first. Each keyword gives a column, from one value a person."""
    rng = np.random.default_rng(seed)
    table = pd.MultiIndex.from_product(
        [range(PEOPLE), [1, 2], range(1, 6)], names=["person", "day", "beep"]
    ).to_frame(index=False)
    number, is_case = table["person"].to_numpy(), np.arange(PEOPLE) < PEOPLE // 2
    for item in ITEMS:
        level = 3 + is_case + rng.normal(0, 0.8, PEOPLE)
        table[item] = rng.normal(level[number], 1.1).round().clip(1, 7)
    columns = {"person": [f"P{each:03}" for each in range(PEOPLE)]}
    columns |= {"status": np.where(is_case, "patient", "control")} | of_people
    return table.assign(**{name: np.asarray(values)[number] for name, values in columns.items()})


def run(table, out, plan=PLAN, **columns):
    return bw.run(table, plan=plan, items=ITEMS, out=out, **columns, **QUIET)


def planted(seed):
    """A diary in which one person has values of their own, its options, and those values."""
    rng = np.random.default_rng(seed)
    one = int(rng.integers(PEOPLE))
    is_one, in_other_class = np.arange(PEOPLE) == one, np.arange(PEOPLE) // 20 != one // 20
    rating, crp, admissions = (round(rng.uniform(low, low + 4), 4) for low in (8, 12, 5))
    secrets = {"rating": rating, "crp": crp, "admissions": admissions}
    secrets |= {"country": "Zembla", "site": "Quarnby", "person": "Xanthippe"}
    table = diary_of(
        seed,
        person=np.where(is_one, secrets["person"], [f"P{each:03}" for each in range(PEOPLE)]),
        crp=np.select([is_one, in_other_class], [crp, rng.uniform(1, 9, PEOPLE).round(1)], np.nan),
        admissions=np.where(is_one, admissions, rng.permutation(PEOPLE) % 2),
        country=np.where(is_one, secrets["country"], np.array(["NL", "BE"])[rng.permutation(PEOPLE) % 2]),
        site=np.where(is_one, secrets["site"], np.array(["north", "south"])[np.arange(PEOPLE) % 2]),
    )
    table.loc[10 * one + rng.integers(10), "down"] = rating
    options = {"covariates": COVARIATES, "site": "site", "where": {"person": list(table["person"].unique())}}
    return table, options | {"missing": ["-99", f"day={secrets['rating']}"]}, secrets


def shared_texts(root):
    paths = [path for path in root.rglob("*") if path.is_file() and path.suffix != ".png"]
    texts = [path.read_text("utf-8") for path in paths if "private" not in path.relative_to(root).parts]
    return re.sub(r"base64,[^\"]*", "", "\n".join(texts))


def assert_not_printed(secrets, text):
    assert [secret for secret in secrets.values() if re.search(rf"(?i)\b{secret}\b", text)] == []


def assert_not_left_over(found):
    """Each total less its published parts is nobody, or at least five people."""
    by_site = found["audit"]["by_site"]
    rests = [found["people"] - sum(row["people"] for row in by_site if "compliance" in row)]
    rows = pd.DataFrame([*found.get("subgroups", []), *found.get("sites", {}).get("by_site", [])])
    for group, rate in [("cases", "sensitivity"), ("controls", "specificity")] if len(rows) else []:
        rests += list(found[group] - rows.dropna(subset=rate).groupby("by", dropna=False)[group].sum())
    assert all(rest == 0 or rest >= 5 for rest in rests)
    moments = {row["covariate"]: row["moments"] for row in found["audit"]["covariates"] if "moments" in row}
    assert moments["crp"]["cases"] == moments["crp"]["controls"] == {"mean": None, "sd": None}
    assert moments.get("admissions", {"all": {"mean": None}})["all"]["mean"] is None


@pytest.mark.parametrize("seed", range(3))
def test_a_value_planted_in_one_person_is_in_no_shared_file(seed, tmp_path):
    table, options, secrets = planted(seed)
    study = run(table, tmp_path / "study", **options)
    model = bw.export(study, out=tmp_path / "model.zip", **QUIET)
    assert_not_printed(secrets, shared_texts(study.folder.root))
    assert_not_left_over(study.summary)

    with ZipFile(tmp_path / "model.zip") as file:
        assert_not_printed(secrets, (file.read("model.json") + file.read("README.md")).decode())
        arrays = {name: np.load(BytesIO(file.read(f"arrays/{name}.npy"))) for name in model.arrays}
    features = model.description.features
    sum_of_codes = arrays["centre"][features.index("admissions")] * PEOPLE
    assert sum_of_codes <= PEOPLE / 2 + 1  # The zeros and ones, and a typical value for the rare code.
    for name in ("crp", "admissions"):
        column = features.index(name)
        splits = arrays["model.threshold"][arrays["model.column"] == column]
        splits = np.unique(splits * arrays["spread"][column] + arrays["centre"][column])
        assert not ((splits > table[name].drop_duplicates().nlargest(2).min()) & (splits < 1e50)).any()
    assert bw.predict(model, table)["probability"].notna().sum() >= PEOPLE - 1

    table, options, secrets = planted(seed + 100)
    tested = bw.validate(
        model,
        table.assign(crp=table["crp"].clip(upper=9)),
        out=tmp_path / "tested",
        site="site",
        ids_coincide=True,
    )
    assert tested.summary["people"] == PEOPLE
    assert_not_printed(secrets, shared_texts(tested.folder.root))
    assert_not_left_over(tested.summary)


def test_a_shortening_folder_is_under_the_rule(tmp_path):
    table, options, secrets = planted(3)
    results = bw.shorten(table, items=ITEMS[:2], days=1, repeats=1, out=tmp_path, **options, **QUIET)
    assert_not_printed(secrets, shared_texts(tmp_path))
    assert_not_left_over(results.summary)


def test_a_study_is_repeated_from_settings_that_name_nobody(tmp_path):
    chosen = [f"person=P{each:03}" for each in range(3, 37)]
    first = run(diary_of(), tmp_path / "first", where=chosen, missing="person=P001")
    assert "P0" not in first.folder.settings.read_text("utf-8")
    again = bw.run(first.folder.settings, out=tmp_path / "again", **QUIET)
    assert again.summary == first.summary
    assert again.summary["people"] == 34


def test_options_keep_what_many_people_share():
    table = diary_of(wave=np.repeat([1, 2, 3, 4], [20, 10, 2, 8]))
    options = {"where": ["wave=1", "wave=2", "wave=3"], "missing": "-9,down=99,person=P007,beep=55"}
    diary = bw.read(table, items=ITEMS, **options)
    assert shared_options(options, ITEMS, diary.reading) == {
        "where": {"wave": ["1", "2"]},
        "missing": ["-9", "down=99"],
    }


def test_the_owner_still_sees_the_extremes():
    table, _, secrets = planted(0)
    assert bw.check(table, items=ITEMS).items["high"].max() == secrets["rating"]


@pytest.mark.parametrize("scale", [None, "1:7"])
def test_an_item_that_one_person_of_a_class_endorses_is_not_described_by_class(scale):
    table = diary_of()
    table.loc[table["status"] == "control", "down"] = 1
    table.loc[395, "down"] = 6
    diary = bw.read(table, items=ITEMS, scale=scale)
    down, anxious, _ = shared_audit(audit(diary), diary).as_data()["items"]
    assert [group for group, found in down["person_means"].items() if found["mean"]] == ["all"]
    assert "shares" not in down
    assert "shares" in anxious


def test_groups_of_different_tables_do_not_differ_by_one_person(tmp_path):
    smoker = np.arange(PEOPLE) % 2
    table = diary_of(smoker=smoker, drinker=np.where(np.arange(PEOPLE) == 0, 1, smoker))
    rows = pd.DataFrame(run(table, tmp_path, covariates="smoker,drinker").summary["subgroups"]).set_index(
        "by"
    )
    assert rows.loc["smoker", "sensitivity"].notna().all()
    assert rows.loc["drinker", ["sensitivity", "auc"]].isna().all(axis=None)
    assert rows.loc["drinker", "specificity"].notna().all()


def test_percentiles_have_five_people_on_either_side(tmp_path):
    results = run(diary_of(), tmp_path, PLAN | {"rankings": "base-v1"})
    boxes = [row["cases"] for row in results.summary["rankings"]["leading"]]
    assert {tuple(value is not None for value in box) for box in boxes} == {(False, True, True, True, False)}
    assert (tmp_path / "figures/leading-features.svg").is_file()


@pytest.mark.parametrize("seed", range(5))
def test_splits_and_medians_single_out_nobody(seed):
    values = np.sort(np.random.default_rng(seed).lognormal(size=41))
    splits = np.unique(shared_splits((values[1:] + values[:-1]) / 2, values))
    between = np.bincount(np.searchsorted(splits, values))
    assert between[between > 0].min() >= 5
    assert len(splits) >= 7
    assert shared_median(values) not in values


def test_components_keep_nobodys_minimum(tmp_path):
    age = np.random.default_rng(0).uniform(20, 60, PEOPLE)
    study = run(diary_of(age=age), tmp_path, PLAN | {"headline": "base-mean/pca/ridge"}, covariates="age")
    model = bw.export(study, **QUIET)
    assert (age < model.arrays["pca.minimum"][model.description.features.index("age")]).sum() >= 5


def test_a_model_claims_nothing_for_an_item_that_it_ignores(tmp_path):
    table = diary_of().assign(down=1)
    endorsed = table.assign(down=np.where(table.index < 40, 2 + table.index % 5, 1))
    plain_model, model = (
        bw.export(run(each, tmp_path / name), **QUIET) for name, each in [("a", table), ("b", endorsed)]
    )
    assert model.description.performance == plain_model.description.performance
    assert model.description.cutoff == plain_model.description.cutoff


def test_a_model_does_not_clip_a_long_tail(tmp_path):
    table = diary_of()
    table.loc[[0, 10, 20], "down"] = [19, 24, 29]
    model = bw.export(run(table, tmp_path), **QUIET)
    assert model.description.learned["scales"]["down"] == [1, 7 + 4 * 6]
    assert model.description.learned["scales"]["anxious"] == [1, 7]


def test_someone_like_the_most_extreme_in_training_is_scored_alone(tmp_path):
    table = diary_of()
    table.loc[:9, ITEMS] += 7
    model = bw.export(run(table, tmp_path), **QUIET)
    alone, among_all = (bw.predict(model, rows)["probability"][0] for rows in (table[:10], table))
    assert alone == pytest.approx(among_all)


def test_an_item_that_few_answered_is_not_exported(tmp_path):
    table = diary_of()
    table.loc[30:, "down"] = np.nan
    with pytest.raises(ModelError, match='Fewer than 5 people answered "down"'):
        bw.export(run(table, tmp_path), **QUIET)


def test_rare_levels_get_a_score_and_another_coding_is_refused(tmp_path):
    country = np.array(["Zembla", *["NL", "BE", "Other"] * 13])
    table = diary_of(country=country, admissions=[7, *[0, 1, 0] * 13])
    model = bw.export(run(table, tmp_path, covariates="country,admissions"), **QUIET)
    found = bw.predict(model, table)
    assert 'counts as "Other"' in found["note"][0]
    as_listed = table.replace({"country": {"Zembla": "Other"}, "admissions": {7: 0}})
    assert found["probability"].tolist() == bw.predict(model, as_listed)["probability"].tolist()
    with pytest.raises(DiaryError, match='"country" is "Holland" for 13 of 40'):
        bw.predict(model, table.replace({"country": {"NL": "Holland"}}))


@pytest.mark.parametrize(
    ("ids", "codes"),
    [
        (range(PEOPLE), range(PEOPLE)),
        (range(PEOPLE), [f"code {each}" for each in range(PEOPLE)]),
        (range(PEOPLE), [f"code {max(each, 6)}" for each in range(PEOPLE)]),
    ],
)
def test_a_covariate_like_an_id_is_refused(ids, codes, tmp_path):
    with pytest.raises(DiaryError, match=r'covariate "code".*out of `covariates`'):
        run(diary_of(person=ids, code=codes), tmp_path, covariates="code")


def test_markup_in_a_label_stays_text_in_the_card(tmp_path):
    label = "<b>x</b> `[y](z)`"
    table = diary_of().replace({"status": {"patient": label}})
    bw.export(run(table, tmp_path / "study", case=label), out=tmp_path / "model.zip", **QUIET)
    with ZipFile(tmp_path / "model.zip") as file:
        assert f"It tells `` {label} `` from `control`" in file.read("README.md").decode()


@pytest.mark.parametrize("has_diary", [True, False])
def test_report_cleans_an_earlier_folder_and_keeps_its_originals(has_diary, tmp_path, monkeypatch):
    table, options, secrets = planted(4)
    with monkeypatch.context() as before_the_rule:
        before_the_rule.setattr(runner, "shared_summary", lambda found, _: found)
        before_the_rule.setattr(settings, "shared_options", lambda given, *_: given)
        folder = run(table, tmp_path / "old", **options).folder
    originals = {path.name: path.read_bytes() for path in (folder.summary, folder.settings, folder.report)}
    assert json.loads(originals["summary.json"])["audit"]["items"][0]["high"] == secrets["rating"]
    assert (
        secrets["person"]
        in tomllib.loads(folder.settings.read_text("utf-8"))["data"]["columns"]["where"]["person"]
    )
    if not has_diary:
        shutil.rmtree(folder.private)

    for _ in range(2):
        cleaned = bw.report(folder.root)
        assert {name: (folder.private / "original" / name).read_bytes() for name in originals} == originals
    assert_not_printed(secrets, shared_texts(folder.root))
    assert_not_left_over(cleaned.summary)
    assert cleaned.headline == json.loads(originals["summary.json"])["headline"]
    assert (folder.root / "figures/items.png").is_file() == has_diary
