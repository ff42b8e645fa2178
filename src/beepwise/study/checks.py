"""Running the headline again on shuffled diaries, and on shuffled labels."""

import numpy as np

from beepwise.results.parts import PermutationTest, ShuffleTest
from beepwise.study.choice import headline_trials
from beepwise.study.cross_validation import CrossValidator
from beepwise.study.history import PipelineHistory
from beepwise.study.study import Round, Shuffle


def shuffle_test(
    validator: CrossValidator, histories: dict[str, PipelineHistory], shuffle: Shuffle
) -> ShuffleTest:
    """The first pipeline against itself on diaries that are shuffled anew in each repeat."""
    pipeline = validator.study.plan.all_pipelines[0]
    real = histories[pipeline.name]
    rounds = [Round(repeat, shuffle=shuffle) for repeat in range(real.rounds)]
    shuffled = validator.metrics(f"Shuffling {shuffle}", rounds, [pipeline])[pipeline]
    return ShuffleTest(
        pipeline=pipeline.name,
        estimates=real.metrics.main() | {f"shuffled_{name}": each for name, each in shuffled.main().items()},
        difference=real.metrics.lead_over(shuffled),
    )


def permutation_test(validator: CrossValidator, observed: float) -> PermutationTest:
    """`observed` is the first repeat's score, since each permutation gets one repeat too."""
    study = validator.study
    rounds = [Round(0, permutation=number + 1) for number in range(study.plan.permutations)]
    null = np.array([trial.score() for trial in headline_trials(validator, "Shuffling the labels", rounds)])
    # A permutation that failed counts against the result.
    as_high = int((~(null < observed)).sum())
    return PermutationTest(
        permutations=len(null),
        within_sites=study.site is not None,
        metric=study.outcome.metric.name,
        observed=observed,
        p_value=(1 + as_high) / (1 + len(null)),
        shuffled=null.tolist(),
    )
