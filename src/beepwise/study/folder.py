"""Where things are in a results folder."""

from dataclasses import dataclass
from pathlib import Path

from beepwise.drafts import Drafts

FORMAT = 1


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
