"""The private folder that `monitor` writes, and may write again the next night."""

import os
from pathlib import Path

from beepwise.errors import FolderError
from beepwise.files import UNFINISHED, make_folder, refuse_occupied, replacing
from beepwise.monitoring.result import TABLES, Monitoring
from beepwise.spreadsheets import write_long_csv

MARKER = "CONFIDENTIAL.txt"
NOTICE = "beepwise monitor wrote this folder, and may replace it.\nIt shows single people: do not share it.\n"
REPORT = "report.html"
FILES = (MARKER, REPORT, *(f"{name}.csv" for name in TABLES))


def check_folder(folder: Path, source: object) -> None:
    """Refuse a folder in which anything but an earlier run's files would be lost or made private."""
    if folder.exists() and not folder.is_dir():
        raise FolderError(f"{folder} is a file. Choose a new or empty folder for --out.")
    marker = folder / MARKER
    try:
        is_ours = marker.is_file() and marker.read_bytes() == NOTICE.encode()
        names = (
            [name + end for name in FILES for end in ("", UNFINISHED)] if is_ours else [MARKER + UNFINISHED]
        )
        refuse_occupied(folder, *(folder / name for name in names))
    except OSError as error:
        raise FolderError(f"Cannot read {folder}: {error.strerror}. Choose another --out.") from error
    if isinstance(source, str | os.PathLike) and Path(source).resolve().parent == folder.resolve():
        raise FolderError(f"{source} lies in {folder}, which would be replaced. Choose another --out.")


def write_folder(folder: Path, monitoring: Monitoring, page: str) -> None:
    make_folder(folder, private=True)
    tables = {f"{name}.csv": table for name, table in monitoring.tables.items()}
    try:
        folder.chmod(0o700)
        for name in FILES:
            (folder / (name + UNFINISHED)).unlink(missing_ok=True)
            if name not in (MARKER, REPORT, *tables):
                (folder / name).unlink(missing_ok=True)
    except OSError as error:
        raise FolderError(f"Cannot take over {folder}: {error.strerror}. Choose another --out.") from error
    _write(folder / MARKER, NOTICE)
    for name, table in tables.items():
        write_long_csv(table.assign(simulated=1) if monitoring.simulated else table, folder / name)
    _write(folder / REPORT, page)


def _write(path: Path, text: str) -> None:
    with replacing(path, private=True) as draft:
        draft.write_bytes(text.encode())
