"""Logistic regression on the columns that a stepwise search by AIC keeps."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit

from beepwise.arrays import Bools, Floats, Ints
from beepwise.learners.catalogue import MODELS, register
from beepwise.learners.linear.logistic import SEPARABLE_PENALTY, Logistic, likeliest_weights
from beepwise.learners.linear.newton import (
    ALIASED,
    Fit,
    column_penalties,
    independent_columns,
    inverse_hessian,
    minimise,
)
from beepwise.learners.tuning.model import Setting

_TIE = 1e-7  # In half the AIC, which is the loss plus the number of columns.
_REPAIRS = 4


@register(MODELS, "logistic-stepwise", "a stepwise logistic regression (AIC)", arrays=Logistic.ARRAYS)
class StepwiseLogistic(Logistic):
    """From the full model, drops or adds the column that lowers AIC most until none does, as `MASS::stepAIC`.

    Columns that are combinations of earlier ones start outside the model and may enter later. Of tied steps,
    a drop goes before an addition, then the earlier column. If the full model is separable, deviances near
    zero cannot rank the steps, so the whole search adds a ridge penalty of 0.001 to the log-loss, and
    `remarks_` holds "separable". The kept columns are then fitted as in `Logistic`.

    Attributes:
        support_: Which columns were kept. The others' `coef_` is zero.
    """

    def _solve(self, design: Floats) -> tuple[Floats, bool]:
        kept = independent_columns(design)
        separable = minimise(design[:, kept]).separable
        for column in steps(design, kept, SEPARABLE_PENALTY if separable else 0.0):
            kept[column] = not kept[column]
        weights = np.zeros(len(kept))
        weights[kept] = likeliest_weights(design[:, kept])[0]
        return weights, separable

    def _fit(self, X: Floats, is_case: Bools, setting: Setting, seed: int) -> None:
        super()._fit(X, is_case, setting, seed)
        self.support_ = self.coef_ != 0


def steps(design: Floats, start: Bools, penalty: float) -> Iterator[int]:
    """The column of the signed design that each step drops or adds.

    A candidate is refitted only while a lower bound on its loss leaves it a chance of being the best.
    """
    kept = start.copy()
    fit = minimise(design[:, kept], penalty)
    while True:
        near = _Neighbours(design, kept, fit, penalty)
        waiting: Ints = np.argsort(near.estimates)
        best, fits, bounded = fit.loss - 2 * _TIE, {}, False
        while len(waiting):
            candidate, waiting = waiting[0], waiting[1:]
            refit = near.refit(candidate)
            fits[candidate] = refit.loss + near.added[candidate], refit
            best = min(best, fits[candidate][0])
            if not bounded:
                waiting, bounded = near.contenders(waiting, best + _TIE), True
            waiting = waiting[near.floors[waiting] <= best + _TIE]
        winners = [candidate for candidate, (half_aic, _) in fits.items() if half_aic <= best + _TIE]
        if not winners:
            return
        column, fit = int(near.columns[min(winners)]), fits[min(winners)][1]
        kept[column] = not kept[column]
        yield column


class _Neighbours:
    """The models one step from a fit, drops first. Arrays have one row a candidate.

    The bounds come from the dual problem. Give each row an error rate between 0 and 1, such that a
    candidate's columns times those rates equal its penalties times some weights. Then the rates' entropy,
    less the penalty on those weights, is at most the candidate's least loss. The rates that one Newton step
    predicts meet the equations, and nearly attain the bound if they also lie between 0 and 1.
    """

    def __init__(self, design: Floats, kept: Bools, fit: Fit, penalty: float) -> None:
        self.design, self.kept, self.penalty = design, kept, penalty
        self.inside, outside = np.flatnonzero(kept), np.flatnonzero(~kept)
        self.model, others = design[:, kept], design[:, outside]
        self.penalties = column_penalties(len(kept), penalty)
        self.weights = np.zeros(len(kept))
        self.weights[kept] = fit.weights
        margins = self.model @ fit.weights
        self.errors = expit(-margins)
        self.curvature = self.errors * expit(margins)
        self.inverse = inverse_hessian(self.model, self.curvature, self.penalties[kept])

        explained = (others.T * self.curvature) @ self.model @ self.inverse
        rests = others.T - explained @ self.model.T
        unexplained = rests**2 @ self.curvature + penalty * (1 + (explained[:, 1:] ** 2).sum(axis=1))
        new = (rests**2).sum(axis=1) > ALIASED * (others**2).sum(axis=0)
        drops = len(self.inside) - 1
        self.columns = np.concatenate([self.inside[1:], outside[new]])
        self.added = np.where(kept[self.columns], -1, 1)

        # A candidate's inverse Hessian is the fit's plus its scale times its direction's outer product.
        self.directions = np.zeros((len(self.columns), len(kept)))
        self.directions[:, kept] = np.vstack([self.inverse[1:], -explained[new]])
        self.directions[np.arange(drops, len(self.columns)), outside[new]] = 1
        self.shifts = np.vstack([self.inverse[1:] @ self.model.T, rests[new]])
        self.scales = 1 / np.concatenate([-self.inverse.diagonal()[1:], unexplained[new]])
        pulls = np.concatenate([fit.weights[1:], self.errors @ others[:, new]])
        self.lengths = pulls * self.scales
        self.estimates = self.added - pulls * self.lengths / 2  # From the Wald and score statistics.
        self.floors = np.where(self.added < 0, fit.loss - 1, 1.0)

    def refit(self, candidate: int) -> Fit:
        columns = self.kept.copy()
        columns[self.columns[candidate]] ^= True
        start = self.weights + self.lengths[candidate] * self.directions[candidate]
        return minimise(self.design[:, columns], self.penalty, start[columns])

    def contenders(self, candidates: Ints, limit: float) -> Ints:
        """Raises the candidates' floors, and returns those whose floor stays within the limit."""
        # Any part of a drop's step meets its equations, so go no further than it takes to pass the limit.
        costs = np.maximum(self.estimates[candidates] + 1, 1e-300)
        needed = np.maximum(limit - self.floors[candidates], 0) + 1e-4
        share = np.where(self.added[candidates] < 0, np.minimum(1.5 * needed / costs, 1), 1)
        lengths = (self.lengths[candidates] * share)[:, None]
        weights = self.weights + lengths * self.directions[candidates]
        rates = self.errors - self.curvature * (lengths * self.shifts[candidates])
        active = candidates
        for repair in range(_REPAIRS + 1):
            valid = (rates.min(axis=1) >= 0) & (rates.max(axis=1) <= 1)
            self._raise_floors(active[valid], rates[valid], weights[valid])
            active, rates, weights = active[~valid], rates[~valid], weights[~valid]
            if not len(active) or repair == _REPAIRS:
                break
            rates, weights = self._repaired(active, rates, weights)
        return candidates[self.floors[candidates] <= limit]

    def _repaired(self, candidates: Ints, rates: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """Pulls the rates well inside 0 to 1, then restores the equations by the least change."""
        rates = np.clip(rates, 0.3 * self.errors, 0.7 + 0.3 * self.errors)
        excess = rates @ self.design - self.penalties * weights
        directions = self.directions[candidates]
        step = directions * (self.scales[candidates] * (directions * excess).sum(axis=1))[:, None]
        step[:, self.inside] += excess[:, self.inside] @ self.inverse
        return rates - self.curvature * (step @ self.design.T), weights + step

    def _raise_floors(self, candidates: Ints, rates: Floats, weights: Floats) -> None:
        entropy = -(rates * np.log(rates + 1e-300) + (1 - rates) * np.log(1 - rates + 1e-300)).sum(axis=1)
        added = self.added[candidates]
        dropped = np.where(added < 0, weights[np.arange(len(weights)), self.columns[candidates]], 0)
        bounds = entropy - (weights**2 @ self.penalties - self.penalty * dropped**2) / 2 + added
        self.floors[candidates] = np.maximum(self.floors[candidates], bounds)
