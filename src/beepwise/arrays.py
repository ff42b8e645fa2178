"""Names for array types, and the one way in which loops are compiled."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

Function = TypeVar("Function", bound=Callable[..., Any])


_kernels: list[Any] = []


def compiled(**options: Any) -> Callable[[Function], Function]:
    """`numba.njit`, cached on disk and without the GIL, keeping the function's type.

    Where the package's folder is read-only, Numba caches in the user's own cache folder.
    """
    import numba

    def compile(function: Function) -> Function:
        _kernels.append(numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function))
        return cast("Function", _kernels[-1])

    return compile


def nothing_is_compiled_yet() -> bool:
    folders = {Path(kernel.stats.cache_path) for kernel in _kernels if hasattr(kernel, "stats")}
    return not any(any(folder.glob("*.nbi")) for folder in folders)
