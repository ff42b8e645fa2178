"""A fitted estimator as plain data, and back."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from sklearn import config_context

from beepwise.arrays import Floats
from beepwise.diary.kinds import OutcomeKind
from beepwise.learners.catalogue import SELECTORS, Learner
from beepwise.learners.tuning.model import Setting
from beepwise.learners.wrappers.wrapper import Wrapper
from beepwise.model.parts import Plain
from beepwise.outcomes.kinds import OUTCOMES
from beepwise.plans.plan import Plan

Arrays = dict[str, Any]


class Predictor(Plain):
    """With its arrays, all that turns features into scores."""

    outcome_kind: OutcomeKind = "two-groups"
    features: list[str]
    baseline_score: str | None = None
    """The last of the `features`."""
    components: str | None = None
    """The selector that turns the features into the model's inputs, if it does more than keep some."""
    family: str
    """The model's name in the catalogue."""
    setting: Setting
    slope: float = 1.0
    intercept: float = 0.0
    """With `slope`, turns a two-class model's own score into log-odds."""

    @property
    def learner(self) -> Learner:
        return learners_for(self.outcome_kind)[self.family]

    def scores(self, arrays: Arrays, features: Floats) -> Floats:
        """The outcome's scores, from rows of the `features`. A gap counts as a typical value."""
        features = np.where(np.isnan(features), arrays["typical"], features)
        with config_context(assume_finite=True):  # One person's overflow must not stop the others' scores.
            if self.components:
                others, baseline = np.hsplit(features, [len(self.features) - bool(self.baseline_score)])
                components = SELECTORS[self.components].restored(arrays, "pca").transform(others)
                features = np.hstack([components, baseline])
            return OUTCOMES[self.outcome_kind].scores(self._restored(arrays), features)

    def _restored(self, arrays: Arrays) -> Any:
        model = self.learner.restored(arrays, "model")
        model.centre_, model.spread_ = arrays["centre"], arrays["spread"]
        model.setting_, model.sigmoid_ = self.setting, (self.slope, self.intercept)
        estimator = OUTCOMES[self.outcome_kind].estimator(model, beside_baseline=bool(self.baseline_score))
        for key, wrapper, attribute in _wrappers_arrays(estimator):
            setattr(wrapper, attribute, arrays[key])
        return estimator


def learners_for(kind: OutcomeKind) -> Mapping[str, Learner]:
    return Plan.model_validate({"kind": kind}).catalogue


def exported(estimator: Any, learner: Learner) -> Arrays:
    """The arrays from which a `Predictor` restores this fitted estimator."""
    model = innermost(estimator)
    return {
        **learner.exported(model, "model"),
        "centre": model.centre_,
        "spread": model.spread_,
        **{key: getattr(wrapper, attribute) for key, wrapper, attribute in _wrappers_arrays(estimator)},
    }


def innermost(estimator: Any) -> Any:
    """The catalogue's model inside any wrappers."""
    return innermost(estimator.model) if isinstance(estimator, Wrapper) else estimator


def _wrappers_arrays(estimator: Any, depth: int = 1) -> Iterator[tuple[str, Wrapper, str]]:
    """Each one's name in a file, its owner and its attribute, from the outside in."""
    if isinstance(estimator, Wrapper):
        yield from ((f"wrapper{depth}.{name}", estimator, f"{name}_") for name in estimator.ARRAYS)
        yield from _wrappers_arrays(estimator.model, depth + 1)
