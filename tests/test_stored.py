"""What a release stored opens in every later one. The examples are of simulated people; never write them again."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import beepwise as bw
from beepwise.diary.storage import load_diary
from beepwise.model.model import FORMAT as MODEL_FORMAT
from beepwise.results.folder import FORMAT as RESULTS_FORMAT

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("kind", ["results", "validation", "shortening"])
@pytest.mark.parametrize("format", range(1, RESULTS_FORMAT + 1))
def test_a_stored_folder_gives_its_report(kind, format, tmp_path):
    results = bw.report(shutil.copytree(STORED / f"{kind}-{format}", tmp_path / "copy"))
    assert f"{results.headline['auc']:.2f}" in results.folder.report.read_text(encoding="utf-8")
    assert len(results.leaderboard) > 0


@pytest.mark.filterwarnings("ignore:That study ran with other versions")
@pytest.mark.parametrize("format", range(1, RESULTS_FORMAT + 1))
def test_a_stored_study_can_be_repeated_and_exported(format, tmp_path):
    stored = bw.Results(STORED / f"results-{format}")
    again = bw.run(stored.folder.settings, out=tmp_path, jobs=1, quiet=True)
    assert len(again.predictions) == len(stored.predictions)
    assert again.headline["auc"] == pytest.approx(stored.headline["auc"], abs=0.05)
    assert bw.export(stored, jobs=1, quiet=True).description.cases == stored.summary["cases"]


@pytest.mark.parametrize("format", range(1, MODEL_FORMAT + 1))
def test_stored_models_give_their_stored_scores(format, reference_folder):
    expected = pd.read_csv(STORED / f"models-{format}" / "probabilities.csv")
    for name in expected:
        found = bw.predict(STORED / f"models-{format}" / f"{name}.zip", reference_folder / "diary.csv")
        assert found["probability"].head(len(expected)).tolist() == pytest.approx(
            expected[name].tolist(), abs=1e-7
        )


@pytest.mark.parametrize("format", range(1, MODEL_FORMAT + 1))
def test_a_stored_model_still_knows_its_training_people(format, tmp_path):
    most = load_diary(STORED / "results-1/private/diary.parquet").keep_people(range(30))
    with pytest.raises(bw.BeepwiseError, match="training data"):
        bw.validate(STORED / f"models-{format}/default.zip", most, out=tmp_path)
