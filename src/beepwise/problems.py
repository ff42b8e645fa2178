"""What a user can put right, as data that each front end words in its own way.

A text names an option by its Python name in backticks, as in `min_beeps`, and a function as in `run()`.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from numbers import Integral
from typing import Any

_MENTION = re.compile(r"`([a-z_]+)(\(\))?`")


@dataclass(frozen=True)
class Place:
    """Where a problem is. Rows are numbered as the user's own program shows them."""

    file: str | None = None
    row: int | None = None
    column: str | None = None
    option: str | None = None


@dataclass(frozen=True)
class Fix:
    """A way out through one option, which `option` gives by its Python name."""

    option: str
    value: Any = None
    """What to give it. Without a value or `choices`, only the user knows."""
    choices: tuple[str, ...] = ()
    when: str = ""
    """When it is the right one, as the start of a sentence: 'If 99 means "not answered"'."""
    example: Any = None
    """The form of a value that only the user knows."""
    remove: bool = False
    """Whether the option should be left out instead."""


@dataclass(frozen=True)
class Problem:
    code: str
    """The kind of problem, such as "missing-code". Programs can rely on it, and not on the text."""
    text: str
    """What is wrong, and any way out that is not an option."""
    fixes: tuple[Fix, ...] = ()
    place: Place = Place()
    value: Any = None
    """What was found there."""


class Wording:
    """How Python names things. Another front end overrides the first three methods."""

    def option(self, name: str) -> str:
        return f"`{name}`"

    def function(self, name: str) -> str:
        return f"beepwise.{name}()"

    def setting(self, option: str, value: Any) -> str:
        return f"{option}={value!r}"

    def text(self, text: str) -> str:
        return _MENTION.sub(lambda found: (self.function if found[2] else self.option)(found[1]), text)

    def fix(self, fix: Fix) -> str:
        if fix.remove:
            action = f"leave out {self.option(fix.option)}"
        elif fix.value is not None:
            action = f"add {self.setting(fix.option, fix.value)}"
        elif len(fix.choices) > 2:
            action = f"give {self.option(fix.option)} one of: {', '.join(fix.choices)}"
        elif fix.choices:
            action = "add " + " or ".join(self.setting(fix.option, choice) for choice in fix.choices)
        elif fix.example is not None:
            action = f"give {self.option(fix.option)}, as in {self.setting(fix.option, fix.example)}"
        else:
            action = f"give {self.option(fix.option)}"
        return f"{self.text(fix.when)}, {action}." if fix.when else f"{action[0].upper()}{action[1:]}."

    def problem(self, problem: Problem) -> str:
        file, row = problem.place.file, problem.place.row
        opening = "" if file is None else f"{file}: " if row is None else f"{file}, row {row}: "
        return "\n".join([opening + self.text(problem.text), *map(self.fix, problem.fixes)])


class BeepwiseError(ValueError):
    """Something that the user can put right.

    Args:
        code, text, *fixes, place, value: The fields of its `problem`, a `Problem`.

    Example:
        >>> try:
        ...     bw.simulate(people=0)
        ... except bw.BeepwiseError as error:
        ...     error.problem.code, error.problem.place.option
        ('bad-value', 'people')
    """

    def __init__(
        self, code: str, text: str, *fixes: Fix, place: Place | None = None, value: Any = None
    ) -> None:
        # With its arguments in `args`, an error survives the way back from a worker.
        super().__init__(code, text)
        self.problem = Problem(code, text, fixes, place or Place(), value)

    def __str__(self) -> str:
        return Wording().problem(self.problem)


class DiaryError(BeepwiseError):
    """The data cannot be read as asked, or cannot carry the analysis."""


class UnnamedColumns(DiaryError):
    """The file's columns are not the ones that were expected."""

    likely_options: Mapping[str, str] | None = None
    """A guess at the right options, where none were given."""

    def __str__(self) -> str:
        if not self.likely_options:
            return super().__str__()
        keywords = ", ".join(Wording().setting(*option) for option in self.likely_options.items())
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


def bad_value(option: str, value: Any, wanted: str) -> PlanError:
    """For an option whose value cannot be used. `wanted` follows "Give", as in "a share between 0 and 1"."""
    text = f"`{option}` is {value!r}. Give {wanted}."
    return PlanError("bad-value", text, place=Place(option=option), value=value)


def check_count(option: str, value: object, least: int = 1, otherwise: str = "") -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise bad_value(option, value, f"a whole number of at least {least}{otherwise}")


def unknown_name(what: str, given: object, known: Iterable[str]) -> str:
    """A sentence that refuses a name and offers the right ones."""
    known = list(known)
    nearest = get_close_matches(str(given), known, n=1)
    guess = f' Did you mean "{nearest[0]}"?' if nearest else ""
    return f'There is no {what} "{given}".{guess} Choose from: {", ".join(known) or "(none)"}.'
