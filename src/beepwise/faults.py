"""Telling a fault of the machine, which stops the work, from an error that the data would cause again."""

import re
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager

from beepwise.problems import BeepwiseError, MachineError

# Libraries that are not written in Python, and those that catch errors, report these in types of their own.
_NO_MEMORY = re.compile(r"MemoryError|out of memory|bad_alloc|can't start new thread", re.IGNORECASE)
_AGAIN = "give the same command again; `run()` carries on where it was."


def stop_if_machine_fault(error: BaseException) -> None:
    """Raise a `MachineError` if the same work might succeed at another time or on another machine."""
    if isinstance(error, MachineError):
        raise error
    if isinstance(error, BeepwiseError):
        return
    if isinstance(error, MemoryError) or _NO_MEMORY.search(str(error)):
        raise MachineError(
            "out-of-memory", f"The machine ran out of memory. Free some or use fewer `jobs`, and {_AGAIN}"
        ) from error
    if isinstance(error, OSError | ImportError | BrokenExecutor):
        raise MachineError(
            "machine-fault",
            f"The machine could not do the work ({type(error).__name__}: {error}). Put that right, and {_AGAIN}",
        ) from error
    if error.__cause__:
        stop_if_machine_fault(error.__cause__)


@contextmanager
def machine_faults() -> Iterator[None]:
    """Explain a fault of the machine, and let every other error pass."""
    try:
        yield
    except BrokenPipeError:  # The reader of our output has left, which is no fault.
        raise
    except Exception as error:
        stop_if_machine_fault(error)
        raise
