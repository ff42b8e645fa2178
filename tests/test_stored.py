"""What a release stored opens in every later one. The examples are of simulated people; never write them again."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import beepwise as bw
from beepwise.diary.storage import load_diary
from beepwise.model.model import FORMAT as MODEL_FORMAT
from beepwise.results.folder import FORMAT as RESULTS_FORMAT

STORED = Path(__file__).parent / "stored"


def holds(opened, stored):
    """Whether nothing is lost or changed. Keys of a later format may be added."""
    if isinstance(stored, dict):
        return all(key in opened and holds(opened[key], value) for key, value in stored.items())
    return opened == stored


def examples(*patterns):
    return sorted(path.name for pattern in patterns for path in STORED.glob(pattern))


@pytest.mark.parametrize("kind", ["results", "validation", "shortening"])
@pytest.mark.parametrize("format", range(1, RESULTS_FORMAT + 1))
def test_each_format_has_an_example(kind, format):
    assert examples(f"{kind}-{format}*")


@pytest.mark.parametrize("name", examples("results-*", "validation-*", "shortening-*"))
def test_a_stored_folder_opens_whole_and_gives_its_report(name, tmp_path):
    stored = json.loads((STORED / name / "summary.json").read_text(encoding="utf-8"))
    assert holds(bw.Results(STORED / name).summary, stored)
    results = bw.report(shutil.copytree(STORED / name, tmp_path / "copy"))
    assert f"{results.record.headline.main.value:.2f}" in results.folder.report.read_text(encoding="utf-8")
    assert len(results.leaderboard) > 0


@pytest.mark.filterwarnings("ignore:That study ran with other versions")
@pytest.mark.parametrize("name", examples("results-*"))
def test_a_stored_study_can_be_repeated_and_exported(name, tmp_path):
    stored = bw.Results(STORED / name)
    again = bw.run(stored.folder.settings, out=tmp_path, jobs=1, quiet=True)
    assert len(again.predictions) == len(stored.predictions)
    assert again.record.headline.main.value == pytest.approx(stored.record.headline.main.value, abs=0.05)
    assert bw.export(stored, jobs=1, quiet=True).description.development.sizes == stored.record.sizes


def test_models_of_format_1_give_their_stored_scores(reference_folder):
    expected = pd.read_csv(STORED / "models-1/probabilities.csv")
    for name in expected:
        found = bw.predict(STORED / f"models-1/{name}.zip", reference_folder / "diary.csv")
        assert found["probability"].head(len(expected)).tolist() == pytest.approx(
            expected[name].tolist(), abs=1e-7
        )


@pytest.mark.parametrize("format", range(2, MODEL_FORMAT + 1))
def test_later_models_give_their_stored_predictions(format, reference_folder):
    expected = json.loads((STORED / f"models-{format}/predictions.json").read_text(encoding="utf-8"))
    assert expected
    for name, columns in expected.items():
        found = bw.predict(STORED / f"models-{format}/{name}.zip", reference_folder / "diary.csv")
        for column, values in columns.items():
            assert found[column].head(len(values)).tolist() == pytest.approx(values, abs=1e-7)


@pytest.mark.parametrize(
    ("format", "study", "people"), [(1, "results-1", 30), (2, "results-2-two-groups", 35)]
)
def test_a_stored_model_still_knows_its_training_people(format, study, people, tmp_path):
    most = load_diary(STORED / study / "private/diary.parquet").keep_people(range(people))
    with pytest.raises(bw.BeepwiseError, match="training data"):
        bw.validate(STORED / f"models-{format}/default.zip", most, out=tmp_path)
