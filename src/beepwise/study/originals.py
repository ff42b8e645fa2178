"""Bringing a folder that was written before the disclosure rule under it. Its original files are kept in private."""

import shutil
from contextlib import suppress
from typing import Any

import tomli_w

from beepwise.diary.diary import Diary
from beepwise.errors import FolderError
from beepwise.files import make_folder, os_errors, write_text
from beepwise.study.disclosure import MARK, shared_options, shared_summary
from beepwise.study.folder import Folder
from beepwise.study.results import Results
from beepwise.study.settings import read_settings
from beepwise.study.stored import stored_diary


def under_the_rule(results: Results) -> dict[str, Any]:
    """The summary to report. If that is not the stored one, the draft gets the originals and a clean study.toml."""
    folder, summary = results.folder, results.summary
    if MARK in summary:
        return summary
    _keep_originals(folder)
    diary: Diary | None = None
    if folder.settings.is_file():
        settings = read_settings(folder.settings)
        with suppress(FolderError):
            diary = stored_diary(folder, settings)
        measured = [*summary["items"], *summary["covariates"]]
        data = settings["data"]
        data["columns"] = shared_options(data["columns"], measured, summary["audit"]["reading"])
        write_text(folder.draft.settings, tomli_w.dumps(settings))
    return shared_summary(summary, diary)


def _keep_originals(folder: Folder) -> None:
    shared = [folder.summary, folder.settings, folder.report]
    shared += [*folder.root.glob("figures/*"), *folder.root.glob("tables/*")]
    for path in filter(lambda each: each.is_file(), shared):
        copy = folder.draft.private / "original" / path.relative_to(folder.root)
        make_folder(copy.parent, private=True)
        with os_errors(f"Cannot keep a copy of {path}"):
            shutil.copyfile(path, copy)
