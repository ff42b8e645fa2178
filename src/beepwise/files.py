"""Writing files so that a crash never leaves half of one."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from beepwise.errors import FolderError
from beepwise.plain import plain

UNFINISHED = ".unfinished"


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """A place to write to, which takes the name `path` only once the block has ended well."""
    draft = path.with_name(path.name + UNFINISHED)
    try:
        draft.touch(mode=0o600 if private else 0o666)
        yield draft
        draft.replace(path)
    except OSError as error:
        raise FolderError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        if draft.exists():
            draft.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def write_json(path: Path, data: Any) -> None:
    """Write strict JSON, with null for what is not a number."""
    write_text(path, json.dumps(plain(data), indent=1, allow_nan=False) + "\n")


def make_folder(path: Path, *, private: bool = False) -> None:
    try:
        path.mkdir(mode=0o700 if private else 0o777, parents=True, exist_ok=True)
    except OSError as error:
        raise FolderError(f"Cannot make the folder {path}: {error.strerror}.") from error


def new_file(path: str | Path) -> Path:
    """The path, with its folder made, if writing there would lose nothing."""
    path = Path(path)
    if path.exists():
        raise FolderError(f"{path} already exists. Name another file, or delete that one first.")
    make_folder(path.parent)
    return path


def refuse_occupied(folder: Path, *ours: Path) -> None:
    """Refuse a folder that holds anything but these paths and the files that a file browser leaves."""
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if path not in ours and path.name not in (".DS_Store", "Thumbs.db", "desktop.ini"):
            raise FolderError(
                f'{folder} already holds "{path.name}". Choose a new or empty folder for --out.'
            )
