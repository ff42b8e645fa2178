"""Bringing a folder that was written before the disclosure rule under it. Its original files are kept in private."""

import shutil
from contextlib import suppress

from beepwise.diary.diary import Diary
from beepwise.output.files import make_folder, os_errors
from beepwise.problems import FolderError
from beepwise.results.disclosure.options import shared_options
from beepwise.results.disclosure.summaries import shared_summary
from beepwise.results.folder import Folder
from beepwise.results.rerun import stored_diary
from beepwise.results.settings import read_settings, write_settings
from beepwise.results.summary import Summary


def under_the_rule(folder: Folder, summary: Summary) -> Summary:
    """The summary to report. If that is not the stored one, the draft gets the originals and a clean study.toml."""
    if summary.smallest_group:
        return summary
    _keep_originals(folder)
    diary: Diary | None = None
    if folder.settings.is_file():
        settings = read_settings(folder.settings)
        with suppress(FolderError):
            diary = stored_diary(folder, settings)
        columns = shared_options(
            settings.data.columns, summary.items + summary.covariates, summary.audit.reading
        )
        write_settings(settings.changed(data=settings.data.changed(columns=columns)), folder.draft.settings)
    return shared_summary(summary, diary)


def _keep_originals(folder: Folder) -> None:
    shared = [folder.summary, folder.settings, folder.report]
    shared += [*folder.root.glob("figures/*"), *folder.root.glob("tables/*")]
    for path in filter(lambda each: each.is_file(), shared):
        copy = folder.draft.private / "original" / path.relative_to(folder.root)
        make_folder(copy.parent, private=True)
        with os_errors(f"Cannot keep a copy of {path}"):
            shutil.copyfile(path, copy)
