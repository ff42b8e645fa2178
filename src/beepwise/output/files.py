"""Writing files so that a crash never leaves half of one."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from beepwise.plain import plain
from beepwise.problems import BeepwiseError, FolderError, Place

UNFINISHED = ".unfinished"


def user_path(path: str | os.PathLike[str]) -> Path:
    """A path as the user meant it. Python never expands a `~`, and a shell does not after an equals sign."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises for an unknown user)


@contextmanager
def os_errors(what_failed: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FolderError("file-system", f"{what_failed}: {error.strerror or error}.") from error


@contextmanager
def intact(what: Path | str, way_out: str) -> Iterator[None]:
    """For using a file that we wrote. Once it is damaged, that can raise an error of any type."""
    try:
        yield
    except (BeepwiseError, MemoryError, ImportError):
        raise
    except Exception as error:
        raise FolderError("damaged-file", f"{what} is missing, unreadable or damaged. {way_out}") from error


@contextmanager
def replacing(path: Path, *, private: bool = False, durable: bool = True) -> Iterator[Path]:
    """A place to write to, which takes the name `path` only once the block has ended well.

    A `durable` file is on the disk by then, so that a power cut cannot leave it empty.
    """
    draft = path.with_name(path.name + UNFINISHED)
    try:
        with os_errors(f"Cannot write {path}"):
            draft.unlink(missing_ok=True)  # One that a crash left would keep its mode.
            draft.touch(mode=0o600 if private else 0o666)
            yield draft
            if durable:
                with draft.open("rb+") as file:
                    os.fsync(file)
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: Path, text: str, *, private: bool = False) -> None:
    with replacing(path, private=private) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def write_json(path: Path, data: Any) -> None:
    """Write strict JSON, with null for what is not a number."""
    write_text(path, json.dumps(plain(data), indent=1, allow_nan=False) + "\n")


def make_folder(path: Path, *, private: bool = False) -> None:
    with os_errors(f"Cannot make the folder {path}"):
        path.mkdir(mode=0o700 if private else 0o777, parents=True, exist_ok=True)


def new_file(path: str | Path) -> Path:
    """The path, with its folder made, if writing there would lose nothing."""
    path = user_path(path)
    with os_errors(f"Cannot write {path}"):
        if path.exists():
            text = f"{path} already exists. Name another file, or delete that one first."
            raise FolderError("file-exists", text, value=str(path))
    make_folder(path.parent)
    return path


def refuse_occupied(folder: Path, *ours: Path) -> None:
    """Refuse a folder that holds anything but these paths and the files that a file browser leaves."""
    with os_errors(f"Cannot read {folder}"):
        held = sorted(folder.iterdir()) if folder.is_dir() else []
    for path in held:
        if path not in ours and path.name not in (".DS_Store", "Thumbs.db", "desktop.ini"):
            text = f'{folder} already holds "{path.name}". Choose a new or empty folder for `out`.'
            raise FolderError("folder-not-empty", text, place=Place(option="out"), value=str(folder))
