"""The reports of scores, follow-ups, several groups and a group that was left out."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from reporting.legibility import assert_legible

import beepwise as bw
from beepwise.problems import Wording
from beepwise.records import Estimate
from beepwise.reporting.figures import forests, scores
from beepwise.reporting.report import summary_text
from beepwise.reporting.sections.contents import report_of
from beepwise.reporting.words import interval

QUICK = {"repeats": 2, "jobs": 1, "quiet": True}
ITEMS = ["down", "cheerful", "lonely"]
OF_TWO_GROUPS = r"\bcases?\b|\bcontrols?\b|cut.?off|sensitivity|specificity|prevalence|\bROC curves\b"
OF_ANY_GROUPS = (
    rf"{OF_TWO_GROUPS}|auc\b|\bclass|coin toss|label|logistic|probabilit|stratified|groups apart|DeLong"
)
HOSTILE = ["all", "people", "characteristic", "group", "group_low", "=<img src=x>$a_{", "_auc", "W" * 60]
pytestmark = pytest.mark.filterwarnings("ignore:Glyph")


def scored(seed=1, **options):
    table = bw.simulate(**{"people": 120, "days": 4, "kind": "score", "effect": 3, "seed": seed} | options)
    return table.rename(columns={"score": "phq", "score_before": "phq_pre"})


def grouped(seed=1):
    return bw.simulate(people=120, days=3, kind="groups", effect=3, sites=2, seed=seed)


def validated(results, table, **options):
    bw.export(results.folder.root, out=(model := results.folder.root.with_suffix(".model")))
    return bw.validate(model, table, out=results.folder.root.with_suffix(".validation"), **options)


@pytest.fixture(scope="module")
def score(tmp_path_factory):
    columns = {"outcome": "phq", "site": "site", "covariates": "sex", "items": ITEMS}
    return bw.run(
        scored(people=240, sites=2), out=tmp_path_factory.mktemp("score"), permutations=2, **columns, **QUICK
    )


@pytest.fixture(scope="module")
def follow_up():
    columns = {"outcome": "phq", "baseline_score": "phq_pre", "days": "2:3", "items": ITEMS}
    return bw.run(scored(), permutations=2, **columns, **QUICK)


@pytest.fixture(scope="module")
def shifted(score):
    table = scored(seed=2, sites=2)
    return validated(score, table.assign(phq=table["phq"] + round(1.5 * table["phq"].std())), site="site")


@pytest.fixture(scope="module")
def shorter_score():
    return bw.shorten(scored(people=80, days=2), outcome="phq", items=ITEMS[:2], **QUICK)


@pytest.fixture(scope="module")
def groups(tmp_path_factory):
    columns = {"groups": "well,relative,patient", "ordered": True, "site": "site", "items": ITEMS}
    table = grouped().replace({"control": "well"})
    return bw.run(table, out=tmp_path_factory.mktemp("groups"), **columns, **QUICK)


@pytest.fixture(scope="module")
def groups_elsewhere(groups):
    return validated(groups, grouped(seed=2).replace({"control": "well"}))


@pytest.fixture(scope="module")
def hostile():
    table = bw.simulate(people=128, days=2)
    table["status"] = np.take(HOSTILE, table["person"] % len(HOSTILE))
    return bw.run(table, kind="groups", items=ITEMS, **QUICK)


@pytest.fixture(scope="module")
def left_out():
    return bw.run(grouped(), case="patient", control="control", also_score="relative", items=ITEMS, **QUICK)


def page_text(results):
    page = results.folder.report.read_text(encoding="utf-8")
    return html.unescape(re.sub(r"(?s)<(style|script)>.*?</\1>|<[^>]*>", " ", page))


def all_words(results):
    """Of the page, the terminal, and each table and figure with its name."""
    root = results.folder.root
    texts = [page_text(results), summary_text(results.record, Wording())]
    texts += [f"{path.name} {path.read_text(encoding='utf-8')}" for path in root.glob("tables/*")]
    texts += [
        f"{path.name} {re.sub('<[^>]*>', ' ', path.read_text(encoding='utf-8'))}"
        for path in root.glob("figures/*.svg")
    ]
    return " ".join(texts).replace("_", " ")


def table(results, name):
    return pd.read_csv(results.folder.root / f"tables/{name}.csv").drop(columns="simulated")


def finding(summary, start):
    return next(each for each in report_of(summary).findings if each.question.startswith(start))


@pytest.mark.parametrize("name", ["score", "follow_up", "shifted", "shorter_score"])
def test_a_scores_report_has_no_word_of_groups(name, request):
    words = all_words(request.getfixturevalue(name))
    assert re.findall(OF_ANY_GROUPS, words, re.IGNORECASE) == []
    assert not re.search(
        r"[-\N{MINUS SIGN}]0\.0+\b(?![\d.e])|\bnan\b|\bNone\b", page_text(request.getfixturevalue(name))
    )


@pytest.mark.parametrize("name", ["groups", "groups_elsewhere", "hostile"])
def test_several_groups_are_not_cases_and_controls(name, request):
    assert re.findall(OF_TWO_GROUPS, all_words(request.getfixturevalue(name)), re.IGNORECASE) == []


@pytest.mark.parametrize(
    "name", ["score", "follow_up", "shifted", "shorter_score", "groups", "hostile", "left_out"]
)
def test_every_figure_is_legible(name, request):
    for figure in request.getfixturevalue(name).figures.values():
        assert_legible(figure)


def test_a_scores_finding_gives_the_summarys_numbers(score):
    top, plain = score.headline, score.summary["score_calibration"]
    evidence = finding(score.record, "How well").evidence
    for part in (
        f"R² is {top['r2']:.2f} (95% interval {top['r2_low']:.2f} to {top['r2_high']:.2f})",
        f"{top['r2']:.0%} of the variance in phq",
        f"miss by {top['mae']:.2f} ({top['mae_low']:.2f} to {top['mae_high']:.2f}) points",
        f"against {plain['mae_without_predictors']:.2f} if",
        f"RMSE is {top['rmse']:.2f}",
        f"observed scores is {top['r']:.2f}",
    ):
        assert part in evidence
    assert evidence in page_text(score)
    assert list(table(score, "table1-performance"))[1:-1:3] == ["r2", "mae", "rmse", "r"]


def test_a_negative_r2_is_nothing_found_and_stays_on_the_axis(score):
    headline = score.record.headline.with_estimates({"r2": Estimate(-0.3, -0.6, -0.1)})
    far_below = headline.changed(pipeline="other").with_estimates({"r2": Estimate(-4, -9, -2)})
    summary = score.record.changed(headline=headline, featured=[headline, far_below])
    assert finding(summary, "How well").answer == "Nothing was found"
    assert "correlation" not in finding(summary, "How well").evidence
    (axes,) = forests.pipelines(summary).axes
    assert axes.get_xlim() == (-1, 1)
    assert [line.get_xdata()[0] for line in axes.lines if line.get_marker() in "o<"] == [-0.3, -1]
    assert_legible(axes.figure)


def test_a_sizeable_r2_with_a_wide_interval_is_not_called_nothing(score):
    headline = score.record.headline.with_estimates(
        {"r2": Estimate(0.4, -0.02, 0.66), "r": Estimate(0.65, 0.4, 0.8)}
    )
    assert finding(score.record.changed(headline=headline), "How well").answer == "Too few to tell"


def test_a_tiny_loss_has_no_minus_sign():
    tiny = Estimate(-1e-4, -2e-4, 0.1)
    assert interval(tiny) == "0.00 (0.00 to 0.10)"
    assert interval(tiny, signed=True) == "+0.000 (+0.000 to +0.100)"


def test_errors_on_a_small_scale_keep_their_digits(score):
    audit = score.record.audit
    headline = score.record.headline.with_estimates({"mae": Estimate(0.0021, 0.0018, 0.0025)})
    summary = score.record.changed(
        headline=headline, audit=audit.changed(score=audit.score.changed(sd=0.003))
    )
    assert "0.0021 (0.0018 to 0.0025) points" in finding(summary, "How well").evidence


def test_a_scores_figures_show_bins_of_five_or_more(score):
    summary, bins = score.record, table(score, "score-distribution")
    assert bins["people"].tolist() == summary.audit.score.counts
    assert min(bins["people"].min(), table(score, "calibration-curve")["people"].min()) >= 5
    assert bins["from"].isna().iloc[0] and bins["below"].isna().iloc[-1]
    bars = scores.distribution(summary).axes[0].patches
    assert [bar.get_width() * bar.get_height() for bar in bars] == pytest.approx(summary.audit.score.counts)
    _, points = scores.calibration(summary).axes[0].lines
    assert points.get_xydata().tolist() == [
        [each.predicted, each.observed.value] for each in summary.score_calibration.curve
    ]


def test_a_withheld_distribution_leaves_no_trace(score):
    audit = score.record.audit
    hidden = audit.score.changed(mean=np.nan, sd=np.nan, at_floor=np.nan, edges=[], counts=[])
    summary = score.record.changed(audit=audit.changed(score=hidden))
    tables = {each.name: each for each in report_of(summary).tables}
    assert scores.distribution(summary) is None
    assert not tables["score-distribution"].rows
    assert tables["sample"].rows[1] == {"characteristic": "phq (the outcome), mean (SD)", "all": ""}


def test_a_follow_up_asks_whether_the_diaries_add(follow_up):
    report, summary = report_of(follow_up.record), follow_up.record
    first = report.findings[0]
    assert report.title == "Do the diaries add to phq_pre in predicting phq?"
    assert first.question == "Do the diaries add to the baseline score phq_pre?"
    assert (first.answer == "Yes") == summary.answers.diaries_tell
    assert f"{summary.beyond_covariates.gain.value:+z.3f}" in first.evidence
    assert f"phq_pre gives {interval(summary.ladder[0].estimate)}" in first.evidence
    assert "baselines" not in summary_text(summary, Wording()) + report.methods
    for part in ("phq_pre, was never shrunk", "stayed with the outcome", "days 2 to 3 of each diary"):
        assert part in report.methods
    assert any(re.search("before day 2 and .* after day 3 .* first answer", each) for each in report.cautions)
    assert follow_up.figures["compliance"].axes[0].lines[0].get_xdata().tolist() == [2, 3]


def test_a_shifted_score_is_not_called_unpredictable(shifted):
    summary = shifted.record
    assert finding(summary, "How well").answer == "It ranks people, but its scores are off"
    assert any("too low here" in each for each in report_of(summary).cautions)
    assert f"{summary.interval_coverage.value:.0%}" in finding(summary, "Do the 95%").evidence


@pytest.mark.parametrize(
    ("low", "high", "answer"),
    [(0.7, 0.9, "No"), (0.85, 0.98, "Too few"), (0.91, 0.98, "Yes"), (0.96, 1, "Yes, and they are wider")],
)
def test_coverage_is_judged_by_its_interval(shifted, low, high, answer):
    summary = shifted.record.changed(interval_coverage=Estimate((low + high) / 2, low, high))
    assert finding(summary, "Do the 95%").answer.startswith(answer)


def test_the_tables_of_groups_hold_the_summarys_numbers(groups):
    pairs, confusion = table(groups, "pairs"), table(groups, "confusion")
    assert list(pairs) == ["first", "second", "auc", "auc_low", "auc_high"]
    pd.testing.assert_frame_equal(pairs, pd.DataFrame(groups.summary["pairs"]))
    assert pairs["auc"].mean() == pytest.approx(groups.headline["auc"])
    shares = [list(row.called.values()) for row in groups.record.confusion]
    np.testing.assert_allclose(confusion.iloc[:, 2:], shares)
    assert table(groups, "sites").filter(like="people (").to_numpy().sum() == groups.record.people
    assert f"mean AUC is {interval(groups.record.headline.main, first=True)}" in page_text(groups)


@pytest.mark.parametrize(
    ("verdict", "answer"), [("in order", "Yes"), ("out of order", "No,"), ("not shown", "Not")]
)
def test_the_order_follows_its_verdict(groups, verdict, answer):
    summary = groups.record.changed(group_order=groups.record.group_order.changed(verdict=verdict))
    assert finding(summary, "Do the groups fall in the order well, relative, patient?").answer.startswith(
        answer
    )


def test_no_pair_is_named_unless_their_mean_beats_chance(groups):
    headline = groups.record.headline.with_estimates({"auc": Estimate(0.55, 0.45, 0.65)})
    assert finding(groups.record, "Which groups")
    assert "Which groups" not in summary_text(groups.record.changed(headline=headline), Wording())


def test_eight_groups_with_any_names_keep_their_own_columns_and_looks(hostile):
    assert "<img src=x" not in hostile.folder.report.read_text(encoding="utf-8")
    assert table(hostile, "sample").shape[1] == table(hostile, "confusion").shape[1] == 2 + len(HOSTILE)
    shown = {
        each.name: each.cells(hostile.record.metrics)
        for each in report_of(hostile.record).tables
        if each.rows
    }
    assert sorted(shown["confusion"].headings[1:]) == sorted(f"Put in {name}" for name in HOSTILE)
    assert len(shown["sample"].headings) == 2 + len(HOSTILE)
    for path in hostile.folder.root.glob("tables/*"):
        cells = pd.read_csv(path, dtype=str, header=None).stack().dropna()
        assert not cells.str.startswith("=").any(), path.name
    lines = hostile.figures["compliance"].axes[0].lines
    assert len({line.get_color() for line in lines}) == len(HOSTILE)
    assert len({(line.get_marker(), line.get_linestyle()) for line in lines}) == len(HOSTILE)


def test_a_left_out_group_gets_a_finding_a_table_and_a_figure(left_out):
    (group,) = left_out.record.other_groups
    evidence = finding(left_out.record, "Where does the group relative lie?").evidence
    assert all(
        interval(each) in evidence for each in (group.probability, group.above_controls, group.below_cases)
    )
    assert table(left_out, "other-groups")["people"].tolist() == [group.people]
    assert "other-groups" in left_out.figures
    assert any(
        "`also_score`" in each for each in report_of(left_out.record.changed(other_groups=[])).cautions
    )


@pytest.mark.parametrize(
    ("above", "below", "answer"),
    [
        (0.8, 0.8, "Between"),
        (0.8, 0.5, "Above the controls"),
        (0.5, 0.8, "Below the cases"),
        (0.9, 0.3, "Above even"),
        (0.3, 0.9, "Below even"),
        (0.55, 0.55, "Not shown"),
    ],
)
def test_a_left_out_group_is_placed_by_both_intervals(left_out, above, below, answer):
    above, below = (Estimate(auc, auc - 0.1, auc + 0.1) for auc in (above, below))
    group = left_out.record.other_groups[0].changed(above_controls=above, below_cases=below)
    assert finding(left_out.record.changed(other_groups=[group]), "Where").answer.startswith(answer)
