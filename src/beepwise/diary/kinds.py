"""The kinds of outcome. The command line imports this for its help, so it must not import NumPy or pandas."""

from typing import Literal

OutcomeKind = Literal["two-groups", "score", "groups"]

OUTCOME_COLUMNS: dict[OutcomeKind, str] = {"two-groups": "is_case", "score": "score", "groups": "group"}
"""The column of `Diary.people` that holds each kind."""

DEFAULT_OUTCOME = "status"
"""The file's column, where none is named."""
