"""A finished study, read from its folder."""

import json
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from beepwise.errors import FolderError
from beepwise.files import intact, user_path
from beepwise.study.folder import FORMAT, Folder

RESTORE = "Restore it from a copy, or give the command that wrote the folder again."


class Results:
    """A results folder. `Results("results")` opens one that was written before."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Folder(user_path(folder))
        try:
            self.summary: dict[str, Any] = json.loads(self.folder.summary.read_text(encoding="utf-8"))
            format = int(self.summary["format"])
        except (OSError, ValueError, LookupError, TypeError):
            raise FolderError(
                f"{folder} holds no finished study: summary.json is missing or damaged. "
                "Give the --out folder of `beepwise run`; if that command was cut short, give it again."
            ) from None
        if format != FORMAT:
            raise FolderError(f"{folder} has format {format}, from a later beepwise. Upgrade to open it.")

    def __repr__(self) -> str:
        top = self.headline
        return f"<Results in {self.folder.root}: {top['pipeline']}, AUC {top['auc'] or float('nan'):.3f}>"

    def _repr_html_(self) -> str | None:
        if not self.folder.report.is_file():
            return None
        page = escape(self.folder.report.read_text(encoding="utf-8", errors="replace"))
        style = "width:100%;height:44rem;border:0"
        return f'<iframe title="Report" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'

    @property
    def headline(self) -> dict[str, Any]:
        """The result to quote: `pipeline`, `auc`, `auc_low`, `auc_high` and the other metrics."""
        return dict(self.summary["headline"])

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        """One row a pipeline, best first."""
        with intact(self.folder.leaderboard, RESTORE):
            board = pd.read_csv(self.folder.leaderboard)
            rows = self.summary.get("pipelines") or len(self.summary.get("protocols", [])) or 1
            is_whole = len(board) >= rows and self.folder.leaderboard.read_bytes().endswith(b"\n")
            if not is_whole or not {"pipeline", "auc"} <= set(board):
                raise ValueError("it is cut short or garbled")
        return board

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """Every out-of-fold prediction. These concern single people: keep them private."""
        with intact(self.folder.predictions, RESTORE):
            return pd.read_parquet(self.folder.predictions)
