"""Column names that SPSS and Stata accept, with the full names as labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class NameRules:
    punctuation: str
    """What a name may hold beside letters and digits."""
    reserved: str
    """A pattern for the words that the program keeps for itself."""
    name_bytes: int
    label_bytes: int

    def names(self, columns: Sequence[str]) -> list[str]:
        """A legal name stays. Names that would be the same, in any case, get _2, _3 and so on."""
        legal = {column: self._legal(column, self.name_bytes) for column in columns}
        names: dict[str, str] = {}
        taken: set[str] = set()
        for column in sorted(columns, key=lambda column: legal[column] != column):
            name, number = legal[column], 1
            while name.casefold() in taken:
                number += 1
                name = f"{self._legal(column, self.name_bytes - len(f'_{number}'))}_{number}"
            names[column] = name
            taken.add(name.casefold())
        return [names[column] for column in columns]

    def labels(self, columns: Sequence[str]) -> list[str]:
        return [_without_middle(column, self.label_bytes, "...") for column in columns]

    def _legal(self, column: str, most_bytes: int) -> str:
        kept = (c if c.isalpha() or c in f"0123456789{self.punctuation}" else " " for c in column)
        name = "_".join("".join(kept).split()).rstrip(".")
        if not name[:1].isalpha() or re.fullmatch(self.reserved, name):
            name = f"v_{name}"
        return _without_middle(name, most_bytes, "__")


SPSS = NameRules("_.", "(?i)all|and|by|eq|ge|gt|le|lt|ne|not|or|to|with", 64, 255)
STATA = NameRules("_", r"byte|double|float|if|in|int|long|strL|str\d.*|using|with", 32, 80)


def _without_middle(text: str, most_bytes: int, mark: str) -> str:
    """A feature's name starts with its series and item, and ends with its measure."""
    whole = text.encode()
    if len(whole) <= most_bytes:
        return text
    half = (most_bytes - len(mark)) // 2
    return whole[:half].decode(errors="ignore") + mark + whole[-half:].decode(errors="ignore")
