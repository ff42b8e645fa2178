import json
import os

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score, roc_auc_score

import beepwise as bw

QUICK = {"plan": "paper-best", "repeats": 2, "quiet": True, "covariates": "age,sex"}


@pytest.fixture(scope="module")
def table():
    table = bw.simulate(people=80, days=8, effect=2)
    return table.assign(person="secret-" + table["person"].astype(str))


@pytest.fixture(scope="module")
def results(table, tmp_path_factory):
    return bw.run(table, out=tmp_path_factory.mktemp("run"), jobs=1, **QUICK)


def test_the_leaderboard_follows_from_the_predictions(results):
    predictions, row = results.predictions, results.leaderboard.iloc[0]
    assert (predictions.groupby(["repeat", "person"]).size() == 1).all()
    assert len(predictions) == 2 * 80
    folds = [fold for _, fold in predictions.groupby(["repeat", "fold"])]
    repeats = [repeat for _, repeat in predictions.groupby("repeat")]
    assert row["auc"] == pytest.approx(np.mean([roc_auc_score(f.is_case, f.probability) for f in folds]))
    assert row["kappa"] == pytest.approx(
        np.mean([cohen_kappa_score(r.is_case, r.predicted_case) for r in repeats])
    )
    assert 0.5 < row["auc_low"] < row["auc"] < row["auc_high"] < 1
    assert (row["pipeline"], row["days"], row["cutoff_rule"]) == ("paper-best", 6, "holdout")


def test_the_summary_counts_people_and_the_days_left_out(results, table):
    summary = json.loads(results.folder.summary.read_text())
    assert (summary["people"], summary["cases"], summary["controls"]) == (80, 44, 36)
    late = table[table["day"] > 6].dropna(subset=table.columns[3:13], how="all")
    assert summary["audit"]["reading"]["rows_left_out"]["after day 6"] == len(late)
    assert "simulated" in results.folder.report.read_text(encoding="utf-8")


def test_results_depend_on_neither_row_order_nor_item_order_nor_jobs(results, table, tmp_path):
    items = list(table.columns[3:13])[::-1]
    again = bw.run(table.sample(frac=1, random_state=0), out=tmp_path, jobs=2, items=items, **QUICK)
    pd.testing.assert_frame_equal(again.predictions, results.predictions, check_exact=True)


def test_ids_and_paths_stay_in_the_private_folder(results):
    root = results.folder.root
    for path in root.rglob("*"):
        if path.is_file() and "private" not in path.relative_to(root).parts:
            assert b"secret-" not in path.read_bytes()
            assert root.name.encode() not in path.read_bytes()
    assert os.name == "nt" or results.folder.private.stat().st_mode & 0o077 == 0


def test_the_real_kullar_diary(real_data, tmp_path):
    items = "Angry,Enthusiastic,Happy_e,Irritated,Nervous,Pleased,Relaxed,Sad,Stressed"
    diary = bw.read(
        real_data / "kullar/diary.csv", person="moniker", case="clinical", days="all", items=items
    )
    results = bw.run(diary, out=tmp_path, plan="paper-best", repeats=20, jobs=1, quiet=True)
    assert (results.summary["cases"], results.summary["controls"]) == (76, 29)
    assert 0.82 < results.headline["auc"] < 0.88
