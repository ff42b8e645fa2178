"""Taking a folder for a study: a new one, or one that holds the same study, finished or not."""

from collections.abc import Iterator
from contextlib import contextmanager

import tomli_w
from filelock import FileLock, Timeout

from beepwise.diary.storage import save_diary
from beepwise.errors import FolderError
from beepwise.files import UNFINISHED, make_folder, refuse_occupied, replacing, write_text
from beepwise.study.folder import Folder
from beepwise.study.results import Results
from beepwise.study.settings import Settings, differences, read_settings, settings_of
from beepwise.study.study import Study


@contextmanager
def claimed(folder: Folder, study: Study) -> Iterator[None]:
    """Hold the folder for this process alone. The system frees the lock however the process ends."""
    settings = settings_of(study)
    _check(folder, settings)
    make_folder(folder.root)
    make_folder(folder.private, private=True)
    try:
        lock = FileLock(folder.lock, mode=0o600).acquire(timeout=0)
    except Timeout:
        raise FolderError(
            f"{folder.root} is in use by another run. Wait for it, or choose another --out."
        ) from None
    except OSError as error:
        raise FolderError(f"Cannot lock {folder.root}: {error.strerror}.") from error
    with lock:
        _check(folder, settings)  # Another run may have come and gone since the first look.
        write_text(folder.settings, tomli_w.dumps(settings))
        make_folder(folder.pieces, private=True)
        with replacing(folder.diary, private=True) as draft:
            save_diary(study.diary, draft)
        yield


def _check(folder: Folder, settings: Settings) -> None:
    if not folder.settings.is_file():
        # What a run leaves if it is killed before it has written its settings.
        refuse_occupied(
            folder.root, folder.private, folder.settings.with_name(folder.settings.name + UNFINISHED)
        )
        refuse_occupied(folder.private, folder.lock)
        return
    try:
        finished = Results(folder.root).summary["plan"]
    except FolderError:
        finished = {}
    if found := list(differences(read_settings(folder.settings), settings, finished)):
        listed = "".join(f"\n  - {each}" for each in found)
        raise FolderError(f"{folder.root} holds another study. What differs:{listed}\nChoose another --out.")
