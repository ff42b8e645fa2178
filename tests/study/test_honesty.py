"""Quick versions of benchmarks/honesty.py, with bounds as wide as so few cohorts call for."""

import pytest
from honesty import CHEAP, DEFAULT, FIFTY_FOUR, cell, site_verdict

from beepwise.reporting.sections.contents import report_of
from beepwise.results.summary import StudySummary

ONCE = DEFAULT | {"pipelines": [], "repeats": 1}


def test_intervals_hold_the_truth():
    found = cell(CHEAP | {"repeats": 5}, 100, 0.6, cohorts=30, jobs=1)
    assert found.filter(like="holds").mean().min() >= 0.85


def test_default_finds_nothing_in_noise():
    found = cell(ONCE, 105, 0.0, cohorts=15, jobs=1)
    assert found["auc"].mean() == pytest.approx(0.5, abs=0.05)
    assert found["dynamics add"].sum() <= 1


def test_dynamics_add_where_only_the_order_differs_and_default_is_calibrated():
    found = cell(ONCE, 472, 1.0, "dynamics", cohorts=3, jobs=1)
    assert found["dynamics add"].all()
    assert found["slope"].mean() == pytest.approx(1, abs=0.25)


def test_the_nested_choice_removes_the_winners_luck():
    found = cell(FIFTY_FOUR, 105, 0.0, cohorts=5, jobs=1).mean()
    assert found["auc"] == pytest.approx(0.5, abs=0.08)
    assert found["winner's own"] > found["auc"] + 0.05


def test_a_site_effect_is_called_one():
    summary = site_verdict(0, {"headline": "baseline-mean-sd", "pipelines": ["baseline-site"], "repeats": 2})
    assert summary["headline"]["auc_low"] > 0.5
    assert summary["sites"]["verdict"] == "site explains it"
    findings = report_of(StudySummary.model_validate(summary)).findings
    assert any("site can explain" in finding.answer for finding in findings)
