"""Kernels, which say how alike two rows are, and the grids on which they are tuned."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

import numpy as np

from beepwise.arrays import Floats
from beepwise.learners.catalogue import Size
from beepwise.learners.tuning.inputs import positive_values
from beepwise.learners.tuning.model import Setting, crossed

Kernel = Literal["radial", "polynomial", "linear"]

GAMMAS = (0.0625, 0.125, 0.25, 0.5, 1.0)
DEGREES = (2, 3)
SCALES = (0.25, 1.0)
DEGREE_SIZE = Size(100)

_BLOCK_ENTRIES = 2**15  # Keeps float64 intermediates in the processor's cache.


def radial_grid(gamma: Any) -> list[Setting]:
    """Settings of exp(-gamma |x - z|^2 / p) for p columns, smoothest first."""
    return crossed(gamma=positive_values("gamma", gamma))


def polynomial_grid(degree: Any, scale: Any, offset: Any) -> list[Setting]:
    """Settings of (scale x.z / p + offset)^degree for p columns, by degree and then by scale."""
    return crossed(
        degree=positive_values("degree", degree, whole=True),
        scale=positive_values("scale", scale),
        offset=[0.0] if np.array_equal(offset, 0) else positive_values("offset", offset),
    )


def kernel_matrix(
    kernel: Kernel, setting: Mapping[str, Any], rows: Floats, others: Floats, out: Floats | None = None
) -> Floats:
    """Rows by others. Computed in float64, then rounded to the type of `out` if that is given."""
    matrix = np.empty((len(rows), len(others))) if out is None else out
    for block, values in _kernel_blocks(kernel, setting, rows, others):
        with np.errstate(over="ignore"):
            matrix[block] = values
        if not np.isfinite(matrix[block]).all():
            raise ValueError(f"The {kernel} kernel overflows at {dict(setting)}. Lower its parameters.")
    return matrix


def kernel_sums(
    kernel: Kernel, setting: Mapping[str, Any], rows: Floats, others: Floats, weights: Floats
) -> Floats:
    """The kernel matrix times `weights`, without holding the matrix."""
    return np.concatenate([values @ weights for _, values in _kernel_blocks(kernel, setting, rows, others)])


def _kernel_blocks(
    kernel: Kernel, setting: Mapping[str, Any], rows: Floats, others: Floats
) -> Iterator[tuple[slice, Floats]]:
    left, right = _factors(kernel, setting, rows, others)
    height = max(64, _BLOCK_ENTRIES // max(1, len(others)))
    for start in range(0, len(rows), height):
        block = slice(start, start + height)
        values = left[block] @ right.T
        if kernel == "radial":
            np.exp(values, out=values)
        elif kernel == "polynomial":
            base = values
            for _ in range(setting["degree"] - 1):  # Many times faster than a general power.
                values = values * base
        yield block, values


def _factors(
    kernel: Kernel, setting: Mapping[str, Any], rows: Floats, others: Floats
) -> tuple[Floats, Floats]:
    """Two tables whose rows' dot products are what the kernel exponentiates or raises to a power."""
    if kernel == "linear":
        return rows, others
    row_ones, other_ones = np.ones(len(rows)), np.ones(len(others))
    if kernel == "polynomial":
        left = np.column_stack([rows * (setting["scale"] / rows.shape[1]), row_ones * setting["offset"]])
        return left, np.column_stack([others, other_ones])
    left = np.column_stack([2 * rows, -(rows**2).sum(axis=1), -row_ones]) * (setting["gamma"] / rows.shape[1])
    return left, np.column_stack([others, other_ones, (others**2).sum(axis=1)])
