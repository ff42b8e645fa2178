"""Where things are in a results folder, and reading and writing its summary and leaderboard."""

import json
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from beepwise.output.drafts import Drafts
from beepwise.output.files import intact, write_json
from beepwise.output.spreadsheets import write_csv
from beepwise.problems import FolderError
from beepwise.results.summary import FORMAT, SUMMARIES, AnySummary, Summary

RESTORE = "Restore it from a copy, or give the command that wrote the folder again."


@dataclass(frozen=True)
class Folder:
    root: Path

    @property
    def settings(self) -> Path:
        return self.root / "study.toml"

    @property
    def summary(self) -> Path:
        return self.root / "summary.json"

    @property
    def leaderboard(self) -> Path:
        return self.root / "leaderboard.csv"

    @property
    def report(self) -> Path:
        return self.root / "report.html"

    @property
    def private(self) -> Path:
        return self.root / "private"

    @property
    def diary(self) -> Path:
        return self.private / "diary.parquet"

    @property
    def predictions(self) -> Path:
        return self.private / "predictions.parquet"

    @property
    def other_groups(self) -> Path:
        return self.private / "other-groups.parquet"

    @property
    def sources(self) -> Path:
        return self.private / "sources.json"

    @property
    def drafts(self) -> Drafts:
        return Drafts(self.root, self.private, keystone=self.summary.name)

    @property
    def draft(self) -> "Folder":
        """Where the next results are written."""
        return Folder(self.drafts.draft)

    @property
    def pieces(self) -> Path:
        return self.private / "pieces"

    def write(self, summary: Summary, leaderboard: pd.DataFrame) -> None:
        write_csv(leaderboard, self.leaderboard)
        write_json(self.summary, summary.as_data())

    def read_summary(self) -> AnySummary:
        try:
            data = json.loads(self.summary.read_text(encoding="utf-8"))
            if (format := int(data["format"])) <= FORMAT:
                return SUMMARIES[data["kind"]].model_validate(data)
        except (OSError, ValueError, LookupError, TypeError):
            raise FolderError(
                "no-results",
                f"{self.root} holds no finished study: summary.json is missing or damaged. "
                "Give the `out` folder of `run()`; if that was cut short, run it again.",
            ) from None
        raise newer_format(self.root, format)

    def read_leaderboard(self, summary: AnySummary) -> pd.DataFrame:
        with intact(self.leaderboard, RESTORE):
            board = pd.read_csv(self.leaderboard)
            is_whole = len(board) >= summary.leaderboard_rows and self.leaderboard.read_bytes().endswith(
                b"\n"
            )
            if not is_whole or not {"pipeline", summary.metrics[0].name} <= set(board):
                raise ValueError("it is cut short or garbled")
        return board


def newer_format(path: Path, format: int) -> FolderError:
    return FolderError(
        "newer-format", f"{path} has format {format}, from a later beepwise. Upgrade to open it."
    )
