"""Platt's sigmoid from scores to probabilities."""

import numpy as np
from scipy.special import expit

from beepwise.arrays import Bools, Floats

# A falling sigmoid would turn a model upside down on inner noise; a flat one would erase its ranking.
SMALLEST_SLOPE = 1e-3


def fit_sigmoid(scores: Floats, is_case: Bools) -> tuple[float, float]:
    """The slope and intercept that turn scores into log-odds. The slope is always positive.

    Platt's softened targets keep both finite where the scores separate the classes.
    """
    cases, controls = int(is_case.sum()), int((~is_case).sum())
    targets = np.where(is_case, (cases + 1) / (cases + 2), 1 / (controls + 2))
    centre, spread = float(scores.mean()), float(scores.std())
    spread = spread if spread > 1e-12 else 1.0
    standard = (scores - centre) / spread
    prior = float(np.log(targets.mean() / (1 - targets.mean())))
    slope, intercept = 0.0, prior
    for _ in range(50):
        probability = expit(slope * standard + intercept)
        weight, residual = probability * (1 - probability), targets - probability
        cross = weight @ standard
        hessian = np.array([[weight @ standard**2 + 1e-9, cross], [cross, weight.sum() + 1e-9]])
        step = np.linalg.solve(hessian, [residual @ standard, residual.sum()])
        size = np.abs(step).max()
        step /= max(1.0, size)
        slope, intercept = slope + step[0], intercept + step[1]
        if size < 1e-8:
            break
    if slope < SMALLEST_SLOPE:
        slope, intercept = SMALLEST_SLOPE, prior
    return float(slope / spread), float(intercept - slope * centre / spread)
