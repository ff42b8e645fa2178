"""How the main metric varies with each choice in a pipeline's design."""

import numpy as np
import pandas as pd

from beepwise.results.parts import DesignChoice

CHOICES = ("series", "rule", "filter", "selector", "model")
TOP = 20


def by_design_choice(leaderboard: pd.DataFrame, score: str, metric: str) -> list[DesignChoice]:
    """One row for each option of each choice that varies.

    A grid need not be balanced (the paper runs `mixed` with forests alone), so `adjusted` holds the
    other choices constant, by an additive least-squares fit.
    """
    rows = leaderboard.reindex(columns=[score, *CHOICES]).dropna()
    choices = [choice for choice in CHOICES if rows[choice].nunique() > 1]
    if not choices:
        return []
    values = rows[score].astype(float)
    design = pd.concat({choice: pd.get_dummies(rows[choice], dtype=float) for choice in choices}, axis=1)
    design -= design.mean()
    effects = design * np.linalg.lstsq(design, values - values.mean(), rcond=1e-9)[0]
    is_top = values.rank(ascending=False, method="first") <= TOP
    found = []
    for choice in choices:
        adjusted = effects[[choice]].sum(axis=1) + values.mean()
        for option in sorted(rows[choice].unique()):
            among = rows[choice] == option
            found.append(
                DesignChoice(
                    choice=choice,
                    option=option,
                    pipelines=int(among.sum()),
                    metric=metric,
                    mean=values[among].mean(),
                    adjusted=adjusted[among].mean(),
                    lower_quartile=values[among].quantile(0.25),
                    upper_quartile=values[among].quantile(0.75),
                    best=values[among].max(),
                    in_top_20=int(is_top[among].sum()),
                )
            )
    return found
