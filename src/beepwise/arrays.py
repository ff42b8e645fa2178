"""Names for array types, and the one way in which loops are compiled."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

Function = TypeVar("Function", bound=Callable[..., Any])


_cache_folders: set[Path] = set()


def compiled(**options: Any) -> Callable[[Function], Function]:
    """`numba.njit`, cached on disk and without the GIL, keeping the function's type.

    Where the package's folder is read-only, Numba caches in the user's own cache folder. Where that is
    too, each process compiles anew.
    """
    import numba

    from beepwise.compile_cache import ForgivingCache

    def compile(function: Function) -> Function:
        kernel = numba.njit(nogil=True, error_model="numpy", **options)(function)
        with suppress(RuntimeError):  # Numba found no folder that it may write to.
            kernel._cache = ForgivingCache(function)  # What `cache=True` does, with a class of our own.
            _cache_folders.add(Path(kernel._cache.cache_path))
        return cast("Function", kernel)

    return compile


def aligned_zeros(rows: int, columns: int, dtype: type) -> NDArray[Any]:
    """Starts on a cache line of 64 bytes, so that no vector load straddles two."""
    memory: NDArray[Any] = np.zeros(rows * columns + 64, dtype)
    start = -memory.ctypes.data % 64 // memory.itemsize
    return memory[start : start + rows * columns].reshape(rows, columns)


def nothing_is_compiled_yet() -> bool:
    return not any(any(folder.glob("*.checked.nbi")) for folder in _cache_folders)
