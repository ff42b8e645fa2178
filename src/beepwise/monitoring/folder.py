"""The private folder that `monitor` writes, and may write again the next night."""

import os
from pathlib import Path

from beepwise.monitoring.result import TABLES, Monitoring
from beepwise.output.drafts import Drafts
from beepwise.output.files import (
    UNFINISHED,
    make_folder,
    os_errors,
    refuse_occupied,
    user_path,
    write_text,
)
from beepwise.output.spreadsheets import write_csv
from beepwise.problems import FolderError, Place

MARKER = "CONFIDENTIAL.txt"
NOTICE = "beepwise monitor wrote this folder, and may replace it.\nIt shows single people: do not share it.\n"
REPORT = "report.html"
WORKSPACE = UNFINISHED
OUTPUTS = [name + end for name in (REPORT, *(f"{name}.csv" for name in TABLES)) for end in ("", UNFINISHED)]


def check_folder(folder: Path, source: object) -> None:
    """Refuse a folder in which anything but an earlier run's files would be lost or made private."""
    marker = folder / MARKER
    with os_errors(f"Cannot read {folder}"):
        if folder.exists() and not folder.is_dir():
            text = f"{folder} is a file. Choose a new or empty folder for `out`."
            raise FolderError("file-exists", text, place=Place(option="out"), value=str(folder))
        is_ours = marker.is_file() and marker.read_bytes() == NOTICE.encode()
    names = [MARKER + UNFINISHED, *([MARKER, WORKSPACE, *OUTPUTS] if is_ours else [])]
    refuse_occupied(folder, *(folder / name for name in names))
    if isinstance(source, str | os.PathLike) and user_path(source).resolve().parent == folder.resolve():
        text = f"{source} lies in {folder}, which would be replaced. Choose another `out`."
        raise FolderError("folder-not-empty", text, place=Place(option="out"), value=str(folder))


def write_folder(folder: Path, monitoring: Monitoring, page: str) -> None:
    make_folder(folder, private=True)
    with os_errors(f"Cannot make {folder} private"):
        folder.chmod(0o700)
    write_text(folder / MARKER, NOTICE, private=True)
    drafts = Drafts(folder, folder / WORKSPACE, keystone=REPORT)
    with drafts.held():
        for name, table in monitoring.tables.items():
            marked = table.assign(simulated=1) if monitoring.simulated else table
            write_csv(marked, drafts.draft / f"{name}.csv", private=True)
        write_text(drafts.draft / REPORT, page, private=True)
        drafts.publish(outdated=OUTPUTS)
