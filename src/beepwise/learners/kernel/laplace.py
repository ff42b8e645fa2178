"""The mode and curvature of a posterior with a normal prior and a logistic likelihood."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import blas, lapack
from scipy.special import expit

from beepwise.arrays import Bools, Floats

# Newton's method stops at a step that moves no latent value by more than this. It takes that step, which
# leaves an error of about the square in the mode; the curvature is that from before it.
_TOLERANCE = 3e-4
_MAX_STEPS = 100
_MAX_HALVINGS = 40

_ROUGH_STEPS = 15
_ROUGH_ITERATIONS = 30
_FLOAT32_LIMIT = 1e4  # Rounding grows with the kernel's trace; below this it is within the tolerance.


class Mode(NamedTuple):
    """Only the lower triangle of `cholesky` has a meaning."""

    coef: Floats
    root_precision: Floats
    cholesky: Floats
    converged: bool


def kernel_mode(matrix: Floats, is_case: Bools, start: Floats) -> Mode:
    """Latent values are `matrix @ coef`. The factor is of I + S K S (Rasmussen and Williams, section 3.4)."""
    precision: type[np.floating[Any]] = np.float32 if matrix.trace() < _FLOAT32_LIMIT else np.float64

    def newton_step(gradient: Floats, root: Floats) -> tuple[Floats, Floats]:
        system, scale = matrix.astype(precision), root.astype(precision)
        system *= scale
        system *= scale[:, None]
        cholesky = _factor_plus_identity(system.T)
        return root * _solve(cholesky, gradient / root), cholesky

    return _newton(matrix, is_case, start, newton_step, in_weight_space=False)


def weight_mode(X: Floats, is_case: Bools, start: Floats) -> Mode:
    """Latent values are `X @ coef`, with standard normal weights. The factor is of their precision."""

    def newton_step(gradient: Floats, root: Floats) -> tuple[Floats, Floats]:
        scaled = X * root[:, None]
        cholesky = _factor_plus_identity((scaled.T @ scaled).T)
        return _solve(cholesky, gradient), cholesky

    return _newton(X, is_case, start, newton_step, in_weight_space=True)


def _newton(
    design: Floats,
    is_case: Bools,
    coef: Floats,
    newton_step: Callable[[Floats, Floats], tuple[Floats, Floats]],
    *,
    in_weight_space: bool,
) -> Mode:
    against = np.where(is_case, -1.0, 1.0)

    def loss(coef: Floats, latent: Floats) -> float:
        penalty = coef @ (coef if in_weight_space else latent) / 2
        return float(np.logaddexp(0, against * latent).sum() + penalty)

    latent = design @ coef
    current, at_zero = loss(coef, latent), len(latent) * np.log(2)
    if current > at_zero:
        coef, latent, current = np.zeros_like(coef), np.zeros_like(latent), at_zero
    for _ in range(_MAX_STEPS):
        residual, root = _residual_and_root_precision(latent, is_case)
        step, cholesky = newton_step((residual @ design if in_weight_space else residual) - coef, root)
        change = design @ step
        if (np.abs(change) < _TOLERANCE).all():
            return Mode(coef + step, root, cholesky, True)
        for _ in range(_MAX_HALVINGS):
            trial = loss(coef + step, latent + change)
            if trial <= current * (1 + 1e-10):
                break
            step, change = step / 2, change / 2
        else:
            break
        coef, latent, current = coef + step, latent + change, trial
    return Mode(coef, root, cholesky, False)


def _residual_and_root_precision(latent: Floats, is_case: Bools) -> tuple[Floats, Floats]:
    probability = expit(latent)
    # The floor allows division by the root.
    return is_case - probability, np.sqrt(np.maximum(probability * (1 - probability), 1e-14))


def _factor_plus_identity(system: Floats) -> Floats:
    """The lower Cholesky factor of `system` plus the identity, computed in place."""
    system[np.diag_indices(len(system))] += 1
    potrf = lapack.spotrf if system.dtype == np.float32 else lapack.dpotrf
    cholesky, failed = potrf(system, lower=True, overwrite_a=True, clean=False)
    if failed:
        raise ValueError(
            f"The kernel's values are too large to solve with (up to {np.abs(system).max():.0e}). "
            "Lower its parameters."
        )
    return np.asarray(cholesky)


def _solve(cholesky: Floats, target: Floats) -> Floats:
    trsv = blas.strsv if cholesky.dtype == np.float32 else blas.dtrsv
    halfway = trsv(cholesky, target, lower=True)
    solution: Floats = trsv(cholesky, halfway, lower=True, trans=1).astype(np.float64)
    return solution


def rough_kernel_modes(matrix: Floats, is_case: Bools, training: Bools) -> Floats:
    """Starts for `kernel_mode`, one for each row of `training`, most so near that it factorises only once.

    Newton steps by conjugate gradients, in float32, with one matrix product for all the training sets.
    """
    with np.errstate(all="ignore"):  # A start that fails is replaced by zeros.
        matrix = matrix.astype(np.float32)
        coef, latent = np.zeros((2, *training.shape), dtype=np.float32)
        for _ in range(_ROUGH_STEPS):
            residual, root = _residual_and_root_precision(latent, is_case)
            root = np.maximum(root, 1e-3)
            step, change = _conjugate_gradients(matrix, root * training, (residual - coef) * training / root)
            coef += step
            latent += change
            if not np.abs(change).max() > _TOLERANCE:
                break
    return np.where(np.isfinite(coef).all(axis=1, keepdims=True), coef, 0).astype(np.float64)


def _conjugate_gradients(matrix: Floats, root: Floats, residual: Floats) -> tuple[Floats, Floats]:
    """For each row, roughly solve (I + S K S) u = residual. Returns S u and K S u."""
    diagonal = 1 + root**2 * matrix.diagonal()
    step, change = np.zeros_like(root), np.zeros_like(root)
    direction = residual / diagonal
    size = np.vecdot(residual, direction)[:, None]
    enough = size * 1e-3
    for _ in range(_ROUGH_ITERATIONS):
        scaled = root * direction
        product = scaled @ matrix
        image = direction + root * product
        length = np.where(size > 0, size / np.vecdot(direction, image)[:, None], 0)
        step += length * scaled
        change += length * product
        residual = residual - length * image
        preconditioned = residual / diagonal
        previous, size = size, np.vecdot(residual, preconditioned)[:, None]
        if not (size > enough).any():
            break
        direction = preconditioned + np.where(previous > 0, size / previous, 0) * direction
    return step, change
