"""The audit and the common protocol for a score and for several groups."""

from itertools import combinations

import numpy as np
import pytest

import beepwise as bw
from beepwise.diary.audit.score import describe_score
from beepwise.diary.common_protocol import on_common_protocol
from beepwise.diary.thirds import thirds_of

SHAPES = {
    "symptoms": lambda z: np.rint(np.clip(5 * np.exp(0.6 * z) - 3, 0, 40)),
    "mostly zeros": lambda z: np.rint(np.clip(6 * z - 5, 0, 40)),
    "short": lambda z: np.rint(np.clip(z + 1, 0, 3)),
    "halves": lambda z: np.rint(8 * z) / 2,
    "continuous": lambda z: z / 1000,
    "large": lambda z: np.rint(8000 + 3000 * z),
}


def samples(shape):
    rng = np.random.default_rng(0)
    return (SHAPES[shape](rng.normal(size=people)) for people in [10, 13, 20, 40, 60, 150, 472] * 6)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_histogram_tells_of_no_few_people(shape):
    for scores in samples(shape):
        found, ordered = describe_score("s", scores), np.sort(scores)
        edges = found.edges
        assert found.counts == np.histogram(scores, [-np.inf, *edges[1:-1], np.inf])[0].tolist()
        assert min(found.counts) >= 5
        assert edges == sorted(set(edges))
        assert not np.isin(edges, scores).any()
        at_floor = (scores == ordered[0]).sum()
        assert np.isnan(found.at_floor) or (at_floor >= 5 and found.at_floor == at_floor / len(scores))
        if shape != "continuous" and len(scores) >= 40:
            outlying = np.append(ordered[:-1], ordered[-1] + 1000)
            assert describe_score("s", outlying).edges[-1] < ordered[-1] + np.ptp(ordered)


def test_moments_are_right_or_withheld():
    scores = np.repeat([0.0, 1, 2, 7, 20], [20, 8, 6, 5, 1])
    found = describe_score("phq", scores)
    assert (found.edges, found.counts, found.at_floor) == ([-0.5, 0.5, 1.5, 2.5, 7.5], [20, 8, 6, 6], 0.5)
    assert np.isnan([found.mean, found.sd]).all()
    varied = np.arange(30.0)
    assert (describe_score("s", varied).mean, describe_score("s", varied).sd) == (14.5, varied.std(ddof=1))
    assert describe_score("s", varied[:9]).counts == []


@pytest.mark.parametrize("shape", SHAPES)
def test_thirds_are_as_even_as_ties_allow(shape):
    for scores in (each for each in samples(shape) if len(each) <= 60):
        parts = [scores[among] for among in thirds_of(scores).values()]
        assert all(low.max() < high.min() for low, high in combinations(parts, 2))
        cuts = np.flatnonzero(np.diff(np.sort(scores))) + 1
        sizes = [np.diff([0, *pair, len(scores)]) for pair in combinations(cuts, 2)]
        if allowed := [(each**2).sum() for each in sizes if each.min() >= 5]:
            assert sum(len(part) ** 2 for part in parts) == min(allowed)
        else:
            assert len(parts) in (0, 2)


@pytest.fixture(scope="module")
def scored():
    return bw.simulate(people=120, days=8, kind="score", effect=0)


def concerns(table, **options):
    return {concern.kind: concern.text for concern in bw.check(table, **options).audit.concerns}


def test_a_clean_score_raises_no_concern_and_needs_no_cut(scored):
    diary = bw.read(scored, outcome="score", baseline_score="score_before")
    assert bw.check(diary).concerns == []
    assert on_common_protocol(diary)[1] is None
    assert "People by score" in repr(bw.check(diary))


def test_diaries_that_differ_along_the_score_are_noticed_and_cut(scored):
    shorter = scored.query("score < 4 or day <= 4")
    assert "4 days for high scores" in concerns(shorter, outcome="score")["length"]
    assert on_common_protocol(bw.read(shorter, outcome="score"))[1].days == 4
    sparser = scored.assign(down=scored["down"].mask((scored["score"] >= 4) & (scored.index % 3 == 1)))
    assert "for high scores" in concerns(sparser, outcome="score", items="down")["compliance"]
    assert len(on_common_protocol(bw.read(sparser, outcome="score", items="down"))[1].answers) == 3


def test_only_a_near_copy_of_the_score_is_a_concern_in_a_baseline(scored):
    noise = np.random.default_rng(0).normal(size=121)[scored["person"]]
    table = scored.assign(close=scored["score"] + 0.7 * noise, root=scored["score"] ** 0.5)
    assert "rank correlation 0.9" in concerns(table, outcome="score", covariates="close")["giveaway"]
    assert "giveaway" not in concerns(table, outcome="score", baseline_score="close")
    assert "baseline score" in concerns(table, outcome="score", baseline_score="root")["giveaway"]


def test_every_one_of_several_groups_is_compared():
    table = bw.simulate(people=90, days=8, kind="groups", effect=0)
    table = table.assign(carer=table["status"] == "relative").query("status != 'relative' or day <= 4")
    found = concerns(table, kind="groups", covariates="carer")
    assert "4 days for relative" in found["length"]
    assert "for control against relative" in found["giveaway"]
    assert on_common_protocol(bw.read(table, kind="groups"))[1].days == 4
