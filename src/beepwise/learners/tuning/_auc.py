"""The area under the ROC curve of many score vectors, fold by fold."""

import numpy as np

from beepwise.arrays import Bools, Floats, Ints, compiled


@compiled()
def placements(scores: Floats, is_case: Bools, rows: Ints, starts: Ints) -> Floats:
    """For each score, the share of the other class in its fold that it is correctly ordered against.

    Fold f is `rows[starts[f]:starts[f + 1]]`.
    """
    shares = np.empty(scores.shape)
    for fold in range(len(starts) - 1):
        members = rows[starts[fold] : starts[fold + 1]]
        cases, controls = members[is_case[members]], members[~is_case[members]]
        control_scores, beaten = np.empty(len(controls)), np.empty(len(controls))
        for series in range(len(scores)):
            for j in range(len(controls)):
                control_scores[j] = scores[series, controls[j]]
                beaten[j] = 0.0
            for case in cases:
                score, wins = scores[series, case], 0
                for j in range(len(controls)):
                    halves = int(score > control_scores[j]) + int(score >= control_scores[j])
                    wins += halves
                    beaten[j] += halves
                shares[series, case] = wins / (2 * len(controls))
            for j in range(len(controls)):
                shares[series, controls[j]] = beaten[j] / (2 * len(cases))
    return shares
