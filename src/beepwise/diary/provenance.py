"""What was read and left out. It is no `Record`, so that reading a file need not wait for pydantic."""

from dataclasses import dataclass, field

# Reasons for leaving out rows that a report points out. They are stored, so their words are part of the format.
BEFORE_DAY, AFTER_DAY, UNPLACED, DUPLICATE = "before day", "after day", "no day or beep", "a duplicate"


@dataclass(frozen=True)
class Reading:
    """It names no person and no path."""

    rows: int = 0
    people: int = 0
    """Like `rows`, counts the file's."""
    people_left_out: dict[str, int] = field(default_factory=dict)
    rows_left_out: dict[str, int] = field(default_factory=dict)
    """Like `people_left_out`, maps a reason to a count."""
    notes: list[str] = field(default_factory=list)
    common_where: dict[str, list[str]] | None = None
    """The values of `where` that enough people have for them to be shared."""
