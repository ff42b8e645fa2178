"""Names for array types, and the one way in which loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(**options: Any) -> Callable[[Function], Function]:
    """`numba.njit`, cached on disk and without the GIL, keeping the function's type."""
    import numba

    return cast(
        "Callable[[Function], Function]", numba.njit(cache=True, nogil=True, error_model="numpy", **options)
    )
