"""Real diaries with random labels, into which one known difference between the groups is planted."""

import os
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

DIARIES = {
    "kullar": "kullar/diary.csv",
    **{name: f"cohorts/{name}/diary.csv" for name in ("swinging_moods", "grommisch2020", "stefan2025")},
}
MOST_PEOPLE, MOST_DAYS, MOST_ITEMS = 120, 14, 10


@cache
def real_diary(name):
    path = Path(os.environ["BEEPWISE_REAL_DATA"], DIARIES.get(name, f"cohorts/{name}/diary.csv"))
    table = pd.read_csv(path).rename(columns={"moniker": "person"}).drop(columns="status", errors="ignore")
    table = table.iloc[:, : 3 + MOST_ITEMS].dropna(subset=table.columns[3:4])
    table["day"] -= table.groupby("person")["day"].transform("min") - 1
    return table[table["day"] <= MOST_DAYS]


class Cohort:
    """Each method is a way in which the cases can differ. Shifts are in SDs within people."""

    def __init__(self, seed, name=None):
        self.rng = np.random.default_rng(seed)
        table = real_diary(name or list(DIARIES)[seed % len(DIARIES)])
        people = self.rng.permutation(table["person"].unique())[:MOST_PEOPLE]
        self.table = table[table["person"].isin(people)].reset_index(drop=True)
        self.items = self.table.columns[3:].tolist()
        self.options = {"items": self.items}
        self.is_case = self.table["person"].isin(people[::2]).to_numpy()
        self.table["status"] = np.where(self.is_case, "patient", "control")
        self.person, self.day, self.beep = (self.table[name] for name in ("person", "day", "beep"))
        self.ratings = self.table[self.items].astype(float)
        self.means = self.ratings.groupby(self.person).transform("mean")
        self.follows = (self.person.diff() == 0) & (self.day.diff() == 0) & (self.beep.diff() == 1)

    def _set(self, ratings):
        """The cases' new answers, at the nearest points that each item really has."""
        for item in self.items:
            points = np.unique(self.ratings[item].dropna())
            nearest = points[np.searchsorted((points[1:] + points[:-1]) / 2, ratings[item].fillna(0))]
            self.table[item] = self.ratings[item].mask(self.is_case & ratings[item].notna(), nearest)

    def _moved(self, mood):
        """Items move together as they do in the diary."""
        within = self.ratings - self.means
        signs = np.sign(np.linalg.eigh(within.corr())[1][:, -1])
        return self.ratings + np.outer(mood, signs * within.std())

    def _reorder(self, wanted):
        """Each case's own answers to each item, in the order of the wanted ones. Level and spread stay the same."""
        for item in self.items:
            own = self.ratings[item].to_numpy(copy=True)
            ties = self.rng.random(len(own))
            own[np.lexsort((ties, wanted[item], self.person))] = own[np.lexsort((own, self.person))]
            self.table[item] = self.ratings[item].mask(self.is_case, own)

    def _shift(self, mood):
        self._reorder(self._moved(mood))

    def _for_each(self, *keys):
        groups = self.table.groupby(list(keys)).ngroup()
        return self.rng.normal(size=groups.max() + 1)[groups]

    def nothing(self):
        pass

    def age(self):
        self.table["age"] = np.round(33 + 10 * self.is_case + 10 * self._for_each("person")).clip(12, 85)
        self.options["covariates"] = "age"

    def drift(self):
        self._shift(0.6 * standard(self.day))

    def first_day_elevation(self):
        self._shift(1.8 * ((self.day == 1) - (self.day == 1).mean()))

    def time_of_day(self):
        self._shift(0.6 * standard(self.beep))

    def midday_peak(self):
        self._shift(0.6 * standard(standard(self.beep) ** 2))

    def drift_with_time_of_day(self):
        self._shift(0.45 * (standard(self.day) + standard(self.beep)))

    def day_level_variance(self):
        self._shift(0.6 * self._for_each("person", "day"))

    def copying(self):
        copied = self.is_case & self.follows & (self.rng.random(len(self.table)) < 0.2)
        source = np.maximum.accumulate(np.where(copied, 0, self.table.index))
        self.table[self.items] = self.ratings.to_numpy()[source]

    def straight_lining(self):
        """From some beep on, on a third of the days."""
        bored = (self._for_each("person", "day") > 0.43) & (
            standard(self.beep) > self._for_each("person", "day")
        )
        middle = (self.ratings.min().min() + self.ratings.max().max()) // 2
        self.table.loc[self.is_case & bored, self.items] = middle

    def fewer_beeps(self):
        self.table["beep"] = self.beep.mask(self.is_case, (self.beep + 1) // 2)
        self.table = self.table[~self.is_case | (self.beep % 2 == 1)]

    def fewer_days(self):
        self.table = self.table[~self.is_case | (self.day <= round(self.day.max() * 6 / 14))]

    def lower_compliance(self):
        self.table = self.table[~self.is_case | (self.rng.random(len(self.table)) > 0.4)]

    def level(self):
        self._set(self._moved(np.full(len(self.table), 0.7)))

    def autocorrelation(self):
        """A share of each deviation carries over to the next beep."""
        deviations, carried = (self.ratings - self.means).to_numpy(copy=True), 0.35
        for row in np.flatnonzero(self.follows):
            deviations[row] = carried * np.nan_to_num(deviations[row - 1]) + deviations[row]
        self._reorder(self.means + deviations)


def standard(values):
    return (values - values.mean()) / values.std()
