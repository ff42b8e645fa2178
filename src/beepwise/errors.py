"""The errors that a user can put right. The command line prints them and exits with 2."""

import re
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from difflib import get_close_matches


class BeepwiseError(ValueError):
    """A mistake in what was asked. The message names the place, the value and the way out."""


class DiaryError(BeepwiseError):
    """The data cannot be read as asked, or cannot carry the analysis."""


class UnnamedColumns(DiaryError):
    """The file's columns are not the ones that were expected."""

    likely_options: dict[str, str] | None = None
    """A guess at the right options, where none were given."""

    def __str__(self) -> str:
        if not self.likely_options:
            return super().__str__()
        keywords = ", ".join(f"{name}={value!r}" for name, value in self.likely_options.items())
        return f"{super().__str__()}\nA guess, to check before you use it: {keywords}"


class PlanError(BeepwiseError):
    """A plan or an option holds a wrong key or value."""


class WorkerError(BeepwiseError):
    """The cores or the cluster cannot do the work."""


class ModelError(BeepwiseError):
    """A pipeline cannot be exported, or a file is no model that can be used."""


class FolderError(BeepwiseError):
    """An output cannot be written where asked, or a folder is not what it should be."""


class MachineError(BeepwiseError):
    """The machine lacks memory, disk space or a working installation. It says nothing about the data."""


# Libraries that are not written in Python, and those that catch errors, report these in types of their own.
_NO_MEMORY = re.compile(r"MemoryError|out of memory|bad_alloc|can't start new thread", re.IGNORECASE)
_AGAIN = "give the same command again; `run` carries on where it was."


def stop_if_machine_fault(error: BaseException) -> None:
    """Raise a `MachineError` if the same work might succeed at another time or on another machine."""
    if isinstance(error, MachineError):
        raise error
    if isinstance(error, BeepwiseError):
        return
    if isinstance(error, MemoryError) or _NO_MEMORY.search(str(error)):
        raise MachineError(
            f"The machine ran out of memory. Free some or use fewer --jobs, and {_AGAIN}"
        ) from error
    if isinstance(error, OSError | ImportError | BrokenExecutor):
        raise MachineError(
            f"The machine could not do the work ({type(error).__name__}: {error}). Put that right, and {_AGAIN}"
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


def unknown_name(what: str, given: object, known: Iterable[str]) -> str:
    """A sentence that refuses a name and offers the right ones."""
    known = list(known)
    nearest = get_close_matches(str(given), known, n=1)
    guess = f' Did you mean "{nearest[0]}"?' if nearest else ""
    return f'There is no {what} "{given}".{guess} Choose from: {", ".join(known) or "(none)"}.'
