"""A finished study, read from its folder."""

import shutil
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from beepwise.output.files import intact, os_errors, refuse_occupied, user_path
from beepwise.results.folder import RESTORE, Folder

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Results:
    """A results folder, as `run`, `validate` and `shorten` give it.

    Args:
        folder: One that was written before.

    Attributes:
        record: The summary as typed objects; `summary` holds the same as plain data.
        folder: Its paths, such as `folder.root` and `folder.report`.

    Example:
        >>> results = bw.Results(study.folder.root)
        >>> results.summary["people"], results.record.headline.main.low > 0.5
        (40, True)
        >>> results.figures["figure3-roc"].savefig("roc.pdf")
    """

    def __init__(self, folder: str | Path) -> None:
        self.folder = Folder(user_path(folder))
        self.folder.drafts.recover()
        self.record = self.folder.read_summary()

    def __repr__(self) -> str:
        top, metric = self.record.headline, self.record.metrics[0]
        return f"<Results in {self.folder.root}: {top.pipeline}, {metric.label} {top.main.value:.3f}>"

    def _repr_html_(self) -> str | None:
        if not self.folder.report.is_file():
            return None
        page = escape(self.folder.report.read_text(encoding="utf-8", errors="replace"))
        style = "width:100%;height:44rem;border:0"
        return f'<iframe title="Report" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'

    @cached_property
    def summary(self) -> dict[str, Any]:
        """What summary.json holds."""
        return self.record.as_data()

    @property
    def headline(self) -> dict[str, Any]:
        """The result to quote: `pipeline`, `auc`, `auc_low`, `auc_high` and the other metrics."""
        return self.record.headline.as_data()

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        """One row a pipeline, best first."""
        return self.folder.read_leaderboard(self.record)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """Every out-of-fold prediction. These concern single people: keep them private."""
        with intact(self.folder.predictions, RESTORE):
            return pd.read_parquet(self.folder.predictions)

    @cached_property
    def figures(self) -> "dict[str, Figure]":
        """The report's figures by the names of their files, to show, change or save."""
        from beepwise.reporting.report import figures_of

        return figures_of(self.record)

    def save(self, folder: str | Path) -> "Results":
        """Copy everything to a new or empty `folder`, as for results that were made without `out`."""
        refuse_occupied(target := user_path(folder))
        with os_errors(f"Cannot write {target}"):
            shutil.copytree(self.folder.root, target, dirs_exist_ok=True)
        return Results(target)
