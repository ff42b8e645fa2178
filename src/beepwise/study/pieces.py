"""Where the results of finished tasks are kept."""

import gzip
import hashlib
import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from beepwise.files import replacing
from beepwise.study.task import Task


class Pieces(Protocol):
    def save(self, task: Task, result: dict[str, Any]) -> None: ...

    def load(self, task: Task) -> dict[str, Any]: ...

    def has(self, task: Task) -> bool: ...


class PiecesInMemory:
    """For work that is too short to be worth resuming."""

    def __init__(self) -> None:
        self._results: dict[str, dict[str, Any]] = {}

    def save(self, task: Task, result: dict[str, Any]) -> None:
        self._results[json.dumps(task.key)] = result

    def load(self, task: Task) -> dict[str, Any]:
        return self._results[json.dumps(task.key)]

    def has(self, task: Task) -> bool:
        return json.dumps(task.key) in self._results


@dataclass(frozen=True)
class PiecesOnDisk:
    """One small file a task."""

    folder: Path

    def save(self, task: Task, result: dict[str, Any]) -> None:
        # Waiting for the disk would slow every task, and `has` notices what a power cut did.
        with replacing(self._path(task), durable=False) as draft:
            draft.write_bytes(gzip.compress(json.dumps(result).encode(), compresslevel=1, mtime=0))

    def load(self, task: Task) -> dict[str, Any]:
        result: dict[str, Any] = json.loads(gzip.decompress(self._path(task).read_bytes()))
        return result

    def has(self, task: Task) -> bool:
        """Whether the task's piece is there and whole; gzip's checksum gives a damaged one away."""
        try:
            self.load(task)
        except (OSError, EOFError, ValueError, zlib.error):
            return False
        return True

    def _path(self, task: Task) -> Path:
        key = json.dumps(task.key)
        return self.folder / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.json.gz"
