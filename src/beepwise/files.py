"""Writing files so that a crash never leaves half of one."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from beepwise.errors import FolderError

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
