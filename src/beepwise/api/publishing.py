"""Opening a results folder, and giving its draft a report and putting it in place."""

from pathlib import Path

from beepwise.files import user_path
from beepwise.study.folder import Folder
from beepwise.study.results import Results


def opened(path: str | Path) -> Results:
    Folder(user_path(path)).drafts.recover()
    return Results(path)


def publish(folder: Folder) -> Results:
    """The folder is held, and its draft has a summary and a leaderboard."""
    folder.drafts.publish(outdated=_write_report(Results(folder.draft.root)))
    return Results(folder.root)


def _write_report(results: Results) -> list[str]:
    # Matplotlib loads slowly, and `predict` has no use for it.
    from beepwise.reporting.report import write_report
    from beepwise.reporting.shortening import write_shortening_report

    return (write_shortening_report if results.summary["kind"] == "shortening" else write_report)(results)
