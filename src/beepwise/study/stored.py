"""The diary of a study that was run before, and whether it has changed since."""

import hashlib
import json
from pathlib import Path
from typing import Any

from beepwise.diary.diary import Diary
from beepwise.diary.storage import fingerprint, load_diary
from beepwise.errors import FolderError
from beepwise.files import write_json
from beepwise.study.folder import Folder
from beepwise.study.settings import Settings


def stored_diary(folder: Folder, settings: Settings) -> Diary:
    if not folder.diary.is_file():
        raise FolderError(
            f"{folder.root} has no private/diary.parquet, so it holds no data. If you have the diary, give "
            f"beepwise run FILE --plan {folder.settings} --out DIR."
        )
    diary = load_diary(folder.diary)
    if fingerprint(diary) != settings["data"].get("sha256"):
        raise FolderError(f"The data have changed: {folder.diary} does not match the hash in study.toml.")
    return diary


def note_sources(folder: Folder, sources: list[Any]) -> None:
    """Keep, in private, which files the diary came from."""
    if paths := [Path(source).expanduser().resolve() for source in sources if isinstance(source, str | Path)]:
        write_json(folder.sources, {str(path): _digest(path) for path in paths})


def changed_sources(folder: Folder) -> list[str]:
    """The names of the files that the diary came from and that now hold something else."""
    noted = json.loads(folder.sources.read_text(encoding="utf-8")) if folder.sources.is_file() else {}
    return [
        Path(path).name
        for path, digest in noted.items()
        if Path(path).is_file() and _digest(Path(path)) != digest
    ]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
