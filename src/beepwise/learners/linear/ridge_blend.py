"""Ridge regressions with different emphases, averaged by how well each explains the data."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from beepwise.arrays import Floats, Ints
from beepwise.learners.catalogue import REGRESSORS, register
from beepwise.learners.linear.bends import BEND, bends, skew_bend, with_bend
from beepwise.learners.linear.spectrum import RidgeSpectrum
from beepwise.learners.tuning.model import Setting
from beepwise.learners.tuning.regressor import TunedRegressor


class Block(NamedTuple):
    """The columns whose names have one of these endings, and their share of their aspect's signal."""

    endings: tuple[str, ...]
    aspect: int
    share: float


OTHER, LEVEL, SPREAD, DYNAMICS = range(4)
UNNAMED, BENDS = range(2)
BLOCKS = (
    Block((), OTHER, 1.0),
    Block((BEND,), OTHER, 0.0),
    LEVELS := Block((".level",), LEVEL, 0.8),
    Block((".joint_level",), LEVEL, 0.2),
    Block((".spread",), SPREAD, 0.4),
    Block((".joint_spread", ".joint_relative_spread", ".composite_spread"), SPREAD, 0.5),
    Block((".coherence", ".unusual_level", ".unusual_relative_spread"), SPREAD, 0.1),
    Block((".carryover",), DYNAMICS, 0.3),
    Block((".joint_carryover",), DYNAMICS, 0.7),
)
EMPHASES = {
    (0.3, 0.8, 0.19, 0.01): 0.6,
    (0.3, 0.35, 0.6, 0.05): 0.15,
    (0.1, 0.2, 0.1, 0.7): 0.1,
    (5.0, 0.8, 0.19, 0.01): 0.15,
}
"""How the signal may be spread over the aspects, and the prior probability of that."""
OF_BENDS = 0.03
"""Their signal, as a share of all else. It is the same without the diaries, so that those get no credit for it."""
ALIKE = 0.45
"""Items whose levels go together are expected to have like weights. That is this share of the levels' signal."""
NOISE_TO_SIGNAL = np.logspace(-1.3, 2.5, 24)
MOST_CODES = 4


@register(
    REGRESSORS,
    "blend",
    "ridge regressions that stress levels, spread or dynamics, averaged by their marginal likelihood",
    arrays=("coef", "intercept", "bent", "curve", "ends"),
)
class RidgeBlend(TunedRegressor):
    """A Bayesian average over `EMPHASES` and penalties. It has nothing to tune.

    Columns are put in `BLOCKS` by their names. One that fits none, such as age, may have a curved effect, and so
    gets its `bends` beside it. A single output is bent as a whole too, as far as its skew calls for.

    Attributes:
        bent_: The columns whose bends follow the standardised columns.
        coef_: Those columns by outputs.
        intercept_: One for each output.
        curve_: See `skew_bend`.
    """

    shrinks = True

    def _fit(self, X: Floats, target: Floats, setting: Setting, seed: int) -> None:
        block = _blocks(self.names_ or [""] * X.shape[1])
        others = np.flatnonzero(block == UNNAMED)
        self.bent_ = others[[len(np.unique(X[:, column])) > MOST_CODES for column in others]]
        columns = self._with_bends(X)
        centre, mean = columns.mean(axis=0), target.mean(axis=0)
        columns = columns - centre
        # A bend is scaled like any column, or its prior would depend on the shape of its column's distribution.
        scale = np.where((spread := columns.std(axis=0)) > 1e-9, spread, np.inf)
        block = np.append(block, np.full(len(scale) - len(block), BENDS))
        weights, left_out = _averaged(columns / scale, target - mean, block)
        self.coef_ = weights / scale[:, None]
        self.intercept_ = mean - centre @ self.coef_
        self.inner_prediction_ = mean + left_out
        self.curve_ = skew_bend(self.inner_prediction_, target)

    def _with_bends(self, X: Floats) -> Floats:
        return np.hstack([X, bends(X[:, self.bent_])])

    def _score(self, X: Floats) -> Floats:
        return with_bend(self._with_bends(X) @ self.coef_ + self.intercept_, self.curve_)


def _blocks(names: Sequence[str]) -> Ints:
    place = {ending: index for index, block in enumerate(BLOCKS) for ending in block.endings}
    return np.array([place.get(name[name.rfind(".") :], UNNAMED) for name in names], dtype=int)


def _averaged(columns: Floats, target: Floats, block: Ints) -> tuple[Floats, Floats]:
    """The posterior mean of the weights, and the leave-one-out predictions."""
    sizes = np.bincount(block, minlength=len(BLOCKS))
    priors: dict[tuple[float, ...], float] = {}
    for emphasis, probability in EMPHASES.items():
        shares = np.array([emphasis[each.aspect] * each.share for each in BLOCKS]) * (sizes > 0)
        # Without some aspects, emphases become the same.
        shares /= shares.sum() or 1
        shares[BENDS] = OF_BENDS
        key = tuple(shares.round(9))
        priors[key] = priors.get(key, 0) + probability
    root = _root_of_prior(columns, block)
    whitened = columns @ root
    # Indicators of groups sum to 1, so one of them is no further evidence.
    independent = max(target.shape[1] - 1, 1)
    evidence, weights, left_out = [], [], []
    for key, probability in priors.items():
        scale = np.sqrt(np.array(key)[block] / sizes[block])
        spectrum = RidgeSpectrum(whitened * scale, target)
        by_penalty = spectrum.kept(NOISE_TO_SIGNAL)
        likelihood = independent * spectrum.log_evidence(by_penalty)
        kept = softmax(likelihood) @ by_penalty
        evidence.append(np.logaddexp.reduce(likelihood) + np.log(probability))
        weights.append(scale[:, None] * spectrum.weights(kept))
        left_out.append(spectrum.left_out_predictions(kept))
    posterior = softmax(evidence)
    return root @ np.tensordot(posterior, weights, 1), np.tensordot(posterior, left_out, 1)


def _root_of_prior(columns: Floats, block: Ints) -> Floats:
    """Of the weights' correlations. It leaves the variance that each block is expected to explain as it is."""
    root, levels = np.eye(len(block)), np.flatnonzero(block == BLOCKS.index(LEVELS))
    correlations = columns[:, levels].T @ columns[:, levels] / len(columns)
    if squares := (correlations**2).sum():
        alike = correlations * len(levels) / squares
        root[np.ix_(levels, levels)] = np.linalg.cholesky(ALIKE * alike + (1 - ALIKE) * np.eye(len(levels)))
    return root
