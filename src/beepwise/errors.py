"""The errors that a user can put right. The command line prints them and exits with 2."""

from collections.abc import Iterable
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


def unknown_name(what: str, given: object, known: Iterable[str]) -> str:
    """A sentence that refuses a name and offers the right ones."""
    known = list(known)
    nearest = get_close_matches(str(given), known, n=1)
    guess = f' Did you mean "{nearest[0]}"?' if nearest else ""
    return f'There is no {what} "{given}".{guess} Choose from: {", ".join(known) or "(none)"}.'
