"""When two ids may be the same person's."""

import re


def loose_id(id: str) -> str:
    """An id without what a spreadsheet or R may have changed: case, spaces, leading zeros and a final .0."""
    return re.sub(r"(?<!\d)0+(?=\d)|[.,]0+$|\s", "", id.casefold())
