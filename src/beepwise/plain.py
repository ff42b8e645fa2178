"""Turning results into what JSON can hold."""

import math
from dataclasses import is_dataclass
from typing import Any


def plain(data: Any) -> Any:
    """Nested data with NumPy's types, dataclasses and NaN replaced by what JSON has."""
    if hasattr(data, "tolist"):
        return plain(data.tolist())
    if is_dataclass(data):
        return plain(vars(data))
    if isinstance(data, dict):
        return {key: plain(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [plain(value) for value in data]
    return None if isinstance(data, float) and not math.isfinite(data) else data
