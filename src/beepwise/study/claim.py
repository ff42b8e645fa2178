"""Taking a folder for a study without overwriting anything else."""

import platform
import tomllib
from importlib.metadata import version
from typing import Any

import tomli_w

from beepwise.diary.storage import fingerprint, save_diary
from beepwise.errors import FolderError
from beepwise.files import make_folder, replacing, write_text
from beepwise.study.folder import FORMAT, Folder
from beepwise.study.study import Study

LIBRARIES = ("beepwise", "numba", "numpy", "pandas", "scikit-learn", "scipy")


def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}


def claim(folder: Folder, study: Study) -> None:
    settings: dict[str, Any] = {
        "format": FORMAT,
        "plan": study.plan.model_dump(exclude_none=True) | {"settings": study.plan.full_settings()},
        "data": {"sha256": fingerprint(study.diary), "columns": study.diary.options},
        "versions": versions(),
    }
    if folder.settings.is_file():
        if tomllib.loads(folder.settings.read_text(encoding="utf-8")) != settings:
            raise FolderError(f"{folder.root} holds another study. Choose another --out.")
    elif folder.root.is_dir() and (other := next(folder.root.iterdir(), None)):
        raise FolderError(f'{folder.root} already holds "{other.name}". Choose a new or empty --out.')
    make_folder(folder.root)
    write_text(folder.settings, tomli_w.dumps(settings))
    make_folder(folder.private, private=True)
    make_folder(folder.pieces)
    with replacing(folder.diary, private=True) as draft:
        save_diary(study.diary, draft)
