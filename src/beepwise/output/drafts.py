"""Replacing the files of a folder together, so that it never shows a mix of two runs.

New files are written to `draft`. Publishing moves the files that they replace to `earlier`, renames `draft`
to `ready`, and moves its files in. A crash before that rename is undone, and one after it is completed.
"""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from beepwise.output.files import UNFINISHED, make_folder, os_errors
from beepwise.problems import FolderError


@dataclass(frozen=True)
class Drafts:
    root: Path
    workspace: Path
    """A folder inside `root` that is never shared."""
    keystone: str
    """The file that leaves first and arrives last. Where it is, all the others are too."""

    @property
    def draft(self) -> Path:
        return self.workspace / f"draft{UNFINISHED}"

    @property
    def _ready(self) -> Path:
        return self.workspace / f"ready{UNFINISHED}"

    @property
    def _earlier(self) -> Path:
        return self.workspace / f"earlier{UNFINISHED}"

    @property
    def _lock(self) -> Path:
        return self.workspace / "lock"

    @property
    def leftovers(self) -> list[Path]:
        """What a command leaves in the workspace if it is killed before it publishes."""
        return [self._lock, self.draft]

    @property
    def is_half_published(self) -> bool:
        with suppress(OSError):  # In someone else's folder, the workspace cannot be read.
            return self._ready.is_dir() or self._earlier.is_dir()
        return False

    @contextmanager
    def held(self) -> Iterator[None]:
        """Hold the folder for this process alone, with an empty draft. The system frees the lock after a crash."""
        make_folder(self.root)
        make_folder(self.workspace, private=True)
        with os_errors(f"Cannot lock {self.root}"):
            try:
                lock = FileLock(self._lock, mode=0o600).acquire(timeout=0)
            except Timeout:
                text = f"{self.root} is in use by another run. Wait for it, or choose another `out`."
                raise FolderError("folder-in-use", text, value=str(self.root)) from None
        with lock:
            self._settle()
            try:
                make_folder(self.draft, private=True)
                yield
            finally:
                self._settle()
        with suppress(OSError):
            if list(self.workspace.iterdir()) in ([], [self._lock]):
                shutil.rmtree(self.workspace)

    def recover(self) -> None:
        """Make the folder whole, if a command was killed while it published."""
        if self.is_half_published:
            with self.held():
                pass

    def publish(self, outdated: Iterable[str] = ()) -> None:
        """Put the draft in place. The `outdated` files go even if it has none of their name."""
        with os_errors(f"Cannot replace the files in {self.root}"):
            names = self._in_order({*_files(self.draft), *outdated})
            replaced = [name for name in reversed(names) if (self.root / name).is_file()]
            _move(replaced, self.root, self._earlier)
            self.draft.rename(self._ready)
        self._settle()

    def _settle(self) -> None:
        with os_errors(f"Cannot replace the files in {self.root}"):
            source = self._ready if self._ready.is_dir() else self._earlier
            _move(self._in_order(_files(source)), source, self.root)
            for folder in (self._earlier, self._ready, self.draft):  # `ready` must outlast `earlier`.
                if folder.is_dir():
                    shutil.rmtree(folder)

    def _in_order(self, names: Iterable[str]) -> list[str]:
        return sorted(names, key=lambda name: (name == self.keystone, name))


def _files(folder: Path) -> list[str]:
    return [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]


def _move(names: list[str], source: Path, target: Path) -> None:
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).replace(target / name)
