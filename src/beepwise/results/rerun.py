"""A study that was run before: its diary, and what has changed since."""

import hashlib
import json
from pathlib import Path
from typing import Any

from beepwise.diary.diary import Diary
from beepwise.diary.storage import fingerprint, load_diary
from beepwise.events import Listener
from beepwise.execution.versions import other_versions
from beepwise.output.files import intact, user_path, write_json
from beepwise.plans.file import read_toml
from beepwise.problems import Fix, FolderError
from beepwise.results.folder import RESTORE, Folder
from beepwise.results.settings import Settings, read_settings


def stored_diary(folder: Folder, settings: Settings) -> Diary:
    with intact(folder.diary, RESTORE):
        if not folder.diary.is_file():
            raise FolderError(
                "no-data",
                f"{folder.root} has no private/diary.parquet, so it holds no data.",
                Fix("plan", str(folder.settings), when="To run this study on your own copy of the diary"),
            )
        diary = load_diary(folder.diary)
        if fingerprint(diary) != settings.data.sha256:
            raise FolderError(
                "changed-data",
                f"The data have changed: {folder.diary} does not match the hash in study.toml.",
            )
    return diary


def diary_again(path: Path, listener: Listener) -> Diary:
    folder = Folder(path.parent)
    folder.drafts.recover()
    if (settings := read_settings(path)).shortening:
        raise FolderError(
            "not-a-study",
            f"{path} was written by `shorten()`, and `run()` cannot repeat that. To carry on, give `shorten()` "
            "the same diary, options and `out` again.",
        )
    diary = stored_diary(folder, settings)
    try:
        changed = _changed_sources(folder)
    except (OSError, ValueError, AttributeError):
        changed = []
        listener.warn(
            "The original files cannot be compared with this study's copy, on which it is repeated."
        )
    for name in changed:
        listener.warn(
            f"{name} has changed since this study was run. The study is repeated on the data as they were."
        )
    return diary


def compare_with_original(path: Path, diary: Diary, listener: Listener) -> None:
    """Where the plan is an earlier study's, say what keeps this run from being an exact repeat."""
    if "versions" not in read_toml(path):
        return
    original = read_settings(path)
    if original.data.sha256 != fingerprint(diary):
        listener.warn(
            "The data have changed, or how they are read: the hash is not the one in that study.toml."
        )
    if found := other_versions(original.versions):
        listener.warn(f"That study ran with other versions ({'; '.join(found)}), so results may differ.")


def note_sources(folder: Folder, sources: list[Any]) -> None:
    """Keep, in private, which files the diary came from."""
    if paths := [user_path(source).resolve() for source in sources if isinstance(source, str | Path)]:
        write_json(folder.sources, {str(path): _digest(path) for path in paths})


def _changed_sources(folder: Folder) -> list[str]:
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
