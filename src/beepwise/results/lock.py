"""Taking a results folder: a new one, or one that holds the same study, finished or not."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from beepwise.diary.diary import Diary
from beepwise.diary.storage import save_diary
from beepwise.output.files import (
    UNFINISHED,
    intact,
    make_folder,
    os_errors,
    refuse_occupied,
    replacing,
)
from beepwise.plans.plan import Plan
from beepwise.problems import Fix, FolderError
from beepwise.results.folder import Folder
from beepwise.results.rerun import note_sources
from beepwise.results.settings import (
    Settings,
    ShorteningSettings,
    differences,
    read_settings,
    settings_of,
    write_settings,
)
from beepwise.results.summary import ShorteningSummary, StudySummary

ANOTHER_FOLDER = Fix("out", example="new-folder", when="To keep both")


@contextmanager
def claimed(
    folder: Folder, diary: Diary, plan: Plan, sources: list[Any], shortening: ShorteningSettings | None = None
) -> Iterator[None]:
    """Hold the folder for a study, whose results go to its draft."""
    settings = settings_of(diary, plan, shortening)
    folder.drafts.recover()
    _check(folder, settings)
    with folder.drafts.held():
        _check(folder, settings)  # Another run may have come and gone since the first look.
        # A new folder must say at once whose pieces it holds. A used one keeps the settings of its results.
        home = folder.draft if folder.settings.is_file() else folder
        write_settings(settings, home.settings)
        make_folder(folder.pieces, private=True)
        make_folder(folder.draft.private, private=True)
        with replacing(home.diary, private=True) as draft:
            save_diary(diary, draft)
        note_sources(home, sources)
        yield


@contextmanager
def claimed_once(folder: Folder) -> Iterator[None]:
    """Hold a new folder, for a command that keeps nothing until it ends."""
    refuse_used(folder)
    with folder.drafts.held():
        yield


def refuse_used(folder: Folder) -> None:
    """Allow what a killed command leaves. If that is a result, `refuse_other_result` has the last word."""
    if not folder.drafts.is_half_published:
        unfinished_settings = folder.settings.with_name(folder.settings.name + UNFINISHED)
        refuse_occupied(folder.root, folder.private, unfinished_settings)
        refuse_occupied(folder.private, *folder.drafts.leftovers)


def refuse_other_result(folder: Folder) -> None:
    """Where results came to light in a folder that was taken as new, only the same ones may replace them."""
    if folder.summary.is_file() and folder.summary.read_bytes() != folder.draft.summary.read_bytes():
        raise FolderError("folder-in-use", f"{folder.root} already holds other results.", ANOTHER_FOLDER)


def _check(folder: Folder, settings: Settings) -> None:
    with os_errors(f"Cannot read {folder.root}"):
        is_new = not folder.settings.is_file()
    if is_new:
        refuse_used(folder)
        return
    finished = None
    with suppress(FolderError):
        if isinstance(summary := folder.read_summary(), StudySummary | ShorteningSummary):
            finished = summary.plan
    with intact(folder.settings, "Choose another folder as `out`."):
        found = list(differences(read_settings(folder.settings), settings, finished))
    if found:
        listed = "".join(f"\n  - {each}" for each in found)
        raise FolderError(
            "other-study", f"{folder.root} holds another study. What differs:{listed}", ANOTHER_FOLDER
        )
