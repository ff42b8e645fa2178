"""The commands that save a model and use it on new people."""

from pathlib import Path
from typing import Annotated

import beepwise as bw
from beepwise.cli.app import app, call, show
from beepwise.cli.options import (
    NAME,
    NUMBER,
    UNNAMED,
    ColumnOptions,
    File,
    Folder,
    Jobs,
    OutFile,
    OutFolder,
    Quiet,
)
from beepwise.cli.wording import FLAGS
from beepwise.words import counted


@app.command(sort_key=7)
def export(
    results: Folder,
    /,
    *,
    out: OutFile,
    pipeline: Annotated[str | None, NAME] = None,
    include_training_rows: bool = False,
    jobs: Jobs = None,
    quiet: Quiet = False,
) -> None:
    """Fit a study's pipeline on everyone and write a model file.

    Args:
        pipeline: One of the leaderboard's. Default: the headline.
        include_training_rows: Allow a model that must hold participants' features, such as a radial SVM.
    """
    model = call(bw.export, locals())
    from beepwise.reporting.model_card import model_card

    print(f"{model_card(model.description, FLAGS)}\nWrote {out}")


@app.command(sort_key=8)
def predict(
    model: Path,
    diary: File,
    /,
    *,
    out: OutFile,
    prevalence: Annotated[float | None, NUMBER] = None,
    columns: ColumnOptions = UNNAMED,
) -> None:
    """Score new people with a model file.

    Args:
        model: A file from export.
        diary: The diary. Give other names for the items or covariates in the model's order, or as MODEL=FILE.
        prevalence: For two groups, the share of cases among such people. Default: the training sample's.
    """
    table = call(bw.predict, locals())
    scored = table.iloc[:, 1].count()  # The prediction follows the person, whatever its kind.
    print(f"Scored {scored:,} of {counted(len(table), 'person', 'people')}, in {out}")
    notes = table["note"].str.split("; ").explode()
    for note, count in notes[notes != ""].value_counts().items():
        print(f"  {count:,}: {note}")


@app.command(sort_key=9)
def validate(
    model: Path,
    diary: File,
    /,
    *,
    out: OutFolder,
    prevalence: Annotated[float | None, NUMBER] = None,
    ids_coincide: bool = False,
    columns: ColumnOptions = UNNAMED,
) -> None:
    """Test a model file on another labelled study and write a report.

    Args:
        model: A file from export.
        diary: The diary. Give other names for the items or covariates in the model's order, or as MODEL=FILE.
        prevalence: For two groups, the share of cases where the model would be used, such as 0.03.
        ids_coincide: These are other people, although their ids are those of the training people.
    """
    show(call(bw.validate, locals()))
