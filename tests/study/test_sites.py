"""A site without signal is named, and one that was only unlucky is not."""

import numpy as np
import pytest
from cohorts import results
from honesty import CHEAP, named_sites, sites_diary

import beepwise as bw
from beepwise.outcomes.two_groups.outcome import TwoGroups
from beepwise.plans.file import load_plan
from beepwise.plans.fitting import plan_for
from beepwise.results.answers import sites_at_chance
from beepwise.results.summary import StudySummary, ValidationSummary
from beepwise.study.study import Study
from beepwise.study.subgroups import group_scores
from beepwise.validation.intervals import Sample
from beepwise.validation.predictions import Predictions


@pytest.mark.parametrize("first_is_noise", [False, True])
def test_a_study_names_a_site_without_signal(first_is_noise):
    found = named_sites(0, 300, 3, 2.0, first_is_noise)
    assert found["first named"] == found["any named"] == first_is_noise
    assert found["holds"] != first_is_noise


def test_a_validation_names_a_site_without_signal(tmp_path):
    plan, quiet = CHEAP | {"pipelines": [], "repeats": 1, "rankings": "none"}, {"jobs": 1, "quiet": True}
    study = bw.run(bw.simulate(people=100, effect=2, seed=9), plan=plan, out=tmp_path / "study", **quiet)
    model = bw.export(study, **quiet)
    table, first = sites_diary(0, 300, 3, 2.0, first_is_noise=True)
    found = bw.validate(model, table, site="site", out=tmp_path / "validation")
    assert f"Not at site {first}" in found.folder.report.read_text(encoding="utf-8")


def test_among_many_like_sites_the_unluckiest_is_rarely_named():
    is_case, site = np.arange(400) % 2 == 0, np.arange(400) // 50
    outcome, rng, named = TwoGroups(is_case, Sample(400, inflation=1)), np.random.default_rng(0), []
    for _ in range(300):
        predictions = Predictions.of_one_repeat(rng.normal(size=400) + 0.6 * is_case, np.zeros(400, int))
        rows = [group_scores(outcome, predictions, site == each, by="site") for each in range(8)]
        named.append(bool(sites_at_chance(ValidationSummary.model_construct(subgroups=rows))))
    assert np.mean(named) <= 0.08


def test_left_out_sites_weigh_as_their_pairs():
    table, _ = sites_diary(1, 150, 3, 1.0, first_is_noise=True)
    diary = bw.read(table, site="site", days="all")
    plan = load_plan(CHEAP | {"pipelines": [], "repeats": 1}, rankings="none")
    sites = StudySummary.model_validate(results(Study(diary, plan_for(diary, plan)))[1]).sites
    aucs, pairs = zip(*((row.main.value, row.cases * row.controls) for row in sites.by_site), strict=True)
    assert sites.left_out[plan.headline].main.value == pytest.approx(np.average(aucs, weights=pairs))
