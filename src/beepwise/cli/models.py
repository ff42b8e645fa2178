"""The commands that save a model and use it on new people."""

from pathlib import Path

import beepwise as bw
from beepwise.cli.app import UNNAMED, ColumnOptions, Jobs, Out, Quiet, app, show
from beepwise.cli.wording import FLAGS


@app.command(sort_key=7)
def export(
    folder: Path,
    /,
    *,
    out: Out,
    pipeline: str | None = None,
    include_training_rows: bool = False,
    jobs: Jobs = None,
    quiet: Quiet = False,
) -> None:
    """Fit a study's pipeline on everyone and write a model file.

    Args:
        folder: A results folder.
        pipeline: One of the leaderboard's. Default: the headline.
        include_training_rows: Allow a model that must hold participants' features, such as a radial SVM.
    """
    from beepwise.reporting.model_card import model_card

    model = bw.export(
        folder,
        out=out,
        pipeline=pipeline,
        include_training_rows=include_training_rows,
        jobs=jobs,
        quiet=quiet,
    )
    print(f"{model_card(model.description, FLAGS)}\nWrote {out}")


@app.command(sort_key=8)
def predict(
    model: Path, file: Path, /, *, out: Out, prevalence: float | None = None, columns: ColumnOptions = UNNAMED
) -> None:
    """Score new people with a model file.

    Args:
        model: A file from export.
        file: The diary. Give other names for the items or covariates in the model's order, or as MODEL=FILE.
        prevalence: The share of cases among such people. Default: the training sample's.
    """
    table = bw.predict(model, file, out=out, prevalence=prevalence, **vars(columns))
    print(f"Scored {table['probability'].count():,} of {len(table):,} people, in {out}")
    for note, count in (
        table["note"].str.split("; ").explode().value_counts().drop("", errors="ignore").items()
    ):
        print(f"  {count:,}: {note}")


@app.command(sort_key=9)
def validate(
    model: Path, file: Path, /, *, out: Out, prevalence: float | None = None, columns: ColumnOptions = UNNAMED
) -> None:
    """Test a model file on another labelled study and write a report.

    Args:
        model: A file from export.
        file: The diary. Give other names for the items or covariates in the model's order, or as MODEL=FILE.
        prevalence: The share of cases where the model would be used, such as 0.03, for PPV and net benefit.
    """
    show(bw.validate(model, file, out=out, prevalence=prevalence, **vars(columns)))
