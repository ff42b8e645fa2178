"""Where the results of finished tasks are kept."""

import gzip
import hashlib
import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from beepwise.execution.task import Result, Task
from beepwise.output.files import replacing


class TaskStore(Protocol):
    def save(self, task: Task[Result], result: Result) -> None: ...

    def load(self, task: Task[Result]) -> Result: ...

    def has(self, task: Task[Any]) -> bool: ...


class MemoryStore:
    """For work that is too short to be worth resuming. It may read, but never writes, an `earlier` store."""

    def __init__(self, earlier: TaskStore | None = None) -> None:
        self._earlier = earlier
        self._results: dict[str, Any] = {}

    def save(self, task: Task[Result], result: Result) -> None:
        self._results[json.dumps(task.key)] = result

    def load(self, task: Task[Result]) -> Result:
        result: Result = self._results[json.dumps(task.key)]
        return result

    def has(self, task: Task[Any]) -> bool:
        if self._earlier and self._earlier.has(task):
            self.save(task, self._earlier.load(task))
        return json.dumps(task.key) in self._results


@dataclass(frozen=True)
class DiskStore:
    """One small file a task."""

    folder: Path

    def save(self, task: Task[Result], result: Result) -> None:
        # Waiting for the disk would slow every task, and `has` notices what a power cut did.
        with replacing(self._path(task), durable=False) as draft:
            draft.write_bytes(gzip.compress(json.dumps(result).encode(), compresslevel=1, mtime=0))

    def load(self, task: Task[Result]) -> Result:
        result: Result = json.loads(gzip.decompress(self._path(task).read_bytes()))
        return result

    def has(self, task: Task[Any]) -> bool:
        """Whether the task's file is there and whole; gzip's checksum gives a damaged one away."""
        try:
            self.load(task)
        except (OSError, EOFError, ValueError, zlib.error):
            return False
        return True

    def _path(self, task: Task[Any]) -> Path:
        key = json.dumps(task.key)
        return self.folder / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.json.gz"
