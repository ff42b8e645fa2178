"""Where results go, and giving their draft a report and putting it in place."""

import atexit
import shutil
import tempfile
from pathlib import Path

from beepwise.api.results import Results
from beepwise.events import Listener
from beepwise.output.files import os_errors, user_path
from beepwise.results.folder import Folder


def folder_for(out: str | Path | None) -> Folder:
    """Without `out`, one that only its owner can read, and that goes when Python ends."""
    if out is None:
        with os_errors("Cannot make a temporary folder"):
            out = tempfile.mkdtemp(prefix="beepwise-")
        atexit.register(shutil.rmtree, out, ignore_errors=True)
    return Folder(user_path(out))


def publish(folder: Folder, listener: Listener) -> Results:
    """The folder is held, and its draft has a summary and a leaderboard."""
    # Matplotlib loads slowly, so it waits until there is a report to draw.
    from beepwise.reporting.report import write_report

    with listener.stage("Writing the report"):
        summary = folder.draft.read_summary()
        folder.drafts.publish(
            outdated=write_report(summary, folder.draft.read_leaderboard(summary), folder.draft.root)
        )
    return Results(folder.root)
