import subprocess
import sys
import warnings
from functools import partial
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.image import imread
from reporting.legibility import assert_legible

import beepwise as bw
from beepwise.records import UNKNOWN
from beepwise.reporting.figures import burden, diagrams, forests, groups, performance, stability
from beepwise.reporting.figures.saving import marked, save_figures
from beepwise.reporting.figures.text import widest, wrap
from beepwise.results.folder import Folder

STORED = Path(__file__).parents[1] / "stored"
AWKWARD = [
    r"$\frac{a$ <b>&",
    "_hidden",
    "気分が落ち込む",
    "$x$",
    "How much did you enjoy the company you were in just now",
    "W" * 60,
    "bell\x07",
]
OF_ANY_EVALUATION = [
    forests.pipelines,
    forests.subgroups,
    performance.roc,
    performance.calibration,
    performance.risk_distributions,
    performance.decision_curve,
    diagrams.participant_flow,
    groups.compliance,
    groups.items,
]
OF_A_STUDY = [
    forests.sites,
    forests.design_choices,
    performance.box_plots,
    diagrams.pipeline,
    groups.leading_features,
    stability.selection_stability,
]
EVERY_FIGURE = OF_ANY_EVALUATION + OF_A_STUDY
PLAN = {
    "repeats": 2,
    "inner_folds": 3,
    "rankings": "velo-v2",
    "grid": [{"tables": ["base-v1", "accabs-v2"], "selectors": ["lvq"], "models": ["ridge"]}],
}
pytestmark = pytest.mark.filterwarnings("ignore:Glyph")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """A real study, in which every name that a user gives is awkward."""
    table = bw.simulate(people=80, days=2, sites=2, effect=2)
    table = table.rename(columns=dict(zip(table.columns[3:], AWKWARD, strict=False)))
    table = table.replace(
        {"site1": AWKWARD[0], "site2": AWKWARD[5], "patient": AWKWARD[4], "control": "_$x$"}
    )
    table.loc[table["person"] <= 3, AWKWARD] = np.nan
    columns = {"items": AWKWARD, "case": AWKWARD[4], "site": "site", "covariates": "age,sex"}
    out = tmp_path_factory.mktemp("study")
    return bw.run(table, plan=PLAN, prevalence=0.002, out=out, jobs=1, quiet=True, **columns).record


def stored(kind):
    return Folder(STORED / f"{kind}-1").read_summary()


def save(summary, folder, functions, simulated=True):
    return save_figures(
        {draw.__name__: partial(draw, summary) for draw in functions}, folder, simulated=simulated
    )


def words(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def series(axes, label):
    return next(line for line in axes.lines if line.get_label().startswith(label))


def plotted_estimates(axes):
    """A forest's rows, each as its symbol and the ends of its line."""
    return [
        (*symbol.get_xdata(), *line.get_xdata())
        for line, symbol in pairwise(axes.lines)
        if symbol.get_marker() == "o"
    ]


def test_awkward_names_stay_text_without_warnings_or_changed_settings(study, tmp_path, caplog):
    before = dict(mpl.rcParams.copy())
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        svgs = save(study, tmp_path, EVERY_FIGURE)
    assert len(svgs) == len(EVERY_FIGURE)
    assert all("Simulated data" in words(svg) for svg in svgs.values())
    assert set(AWKWARD[:4]) <= set(words(svgs["selection_stability"]))
    assert "Controls (_$x$)" in words(svgs["compliance"])
    assert not [record for record in caplog.records if record.levelname == "WARNING"]
    assert dict(mpl.rcParams.copy()) == before


def test_drawing_leaves_pyplot_and_the_backend_alone():
    code = "import sys, beepwise; assert beepwise.Results(sys.argv[1]).figures; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, STORED / "results-1"], text=True).split()
    assert "matplotlib.figure" in modules
    assert "matplotlib.pyplot" not in modules


def test_a_rebuild_is_identical_and_a_column_wide(study, tmp_path):
    for folder in "ab":
        svg = save(
            study, tmp_path / folder, [forests.pipelines, performance.decision_curve], simulated=False
        )["pipelines"]
    for path in (tmp_path / "a").iterdir():
        assert path.read_bytes() == (tmp_path / "b" / path.name).read_bytes()
    assert imread(tmp_path / "a" / "pipelines.png").shape[1] == 3.5 * 300
    assert "sans-serif" in svg
    assert "Simulated data" not in svg
    assert "dc:date" not in svg


@pytest.mark.parametrize("draw", EVERY_FIGURE)
def test_no_text_is_clipped_or_overlaps(study, draw):
    assert_legible(marked(partial(draw, study), simulated=True))


@pytest.mark.parametrize("draw", [forests.pipelines, performance.roc, performance.box_plots])
@pytest.mark.parametrize("name", ["_mine $x$", "W" * 90])
def test_a_pipeline_may_have_any_name(study, draw, name):
    headline = study.headline.changed(pipeline=name)
    details = study.details | {name: study.details[study.headline.pipeline]}
    figure = draw(study.changed(headline=headline, featured=[headline, *study.featured], details=details))
    assert any(text.get_text().startswith(name[:9]) for text in figure.findobj(mpl.text.Text))
    assert_legible(figure)


@pytest.mark.parametrize("count", [1, 4, 30])
def test_few_and_many_items_are_legible(study, count):
    slider = {"low": 0, "high": 100, "edges": np.linspace(0, 100, 11).tolist()}
    slider["shares"] = {"cases": [0.1] * 10, "controls": [1.0] + [0.0] * 9}
    rated = [study.audit.items[0].changed(item=f"{AWKWARD[n % 7]} {n}", **slider) for n in range(count)]
    figure = groups.items(study.changed(audit=study.audit.changed(items=rated)))
    assert len(figure.axes) == count
    assert_legible(figure)


def test_a_wide_diary_shows_its_first_items_and_says_so(study):
    rated = [study.audit.items[0].changed(item=f"item{n}") for n in range(500)]
    figure = groups.items(study.changed(audit=study.audit.changed(items=rated)))
    assert [axes.get_title("left") for axes in figure.axes] == [f"item{n}" for n in range(40)]
    assert "The first 40 of 500 items." in " ".join(figure.texts[0].get_text().split())


def test_a_wide_diary_shows_its_most_selected_items_and_says_so(study):
    unselected = [f"item{n}" for n in range(493)]
    figure = stability.selection_stability(study.changed(items=[*unselected, *study.items]))
    wide, usual = figure.axes[0], stability.selection_stability(study).axes[0]

    def filled(axes):
        return sum(end[0] - start[0] for start, end in axes.collections[1].get_segments())

    assert len(wide.get_yticks()) == 40
    assert filled(wide) == pytest.approx(filled(usual))
    assert "The 40 most selected of 50" in " ".join(figure.texts[0].get_text().split())


@pytest.mark.parametrize("draw", EVERY_FIGURE)
def test_a_figure_looks_the_same_whatever_the_users_settings(study, draw):
    plain = draw(study)._repr_png_()
    own = {
        "font.size": 20,
        "font.family": "serif",
        "xtick.major.pad": 15,
        "grid.color": "red",
        "axes.grid": True,
    }
    with mpl.rc_context(own):
        assert draw(study)._repr_png_() == plain


def test_a_figure_can_be_changed_and_saved_as_pdf(study):
    figure = marked(partial(performance.roc, study), simulated=True)
    figure.axes[0].set_title("A title of my own", size=14)
    figure.savefig(pdf := BytesIO(), format="pdf")
    assert pdf.getvalue().startswith(b"%PDF")
    assert_legible(figure)


def test_a_forest_shows_each_estimate_and_says_which_are_unknown(study):
    first, *others = study.subgroups
    summary = study.changed(subgroups=[first.with_estimates({"auc": UNKNOWN}), *others])
    (axes,) = forests.subgroups(summary).axes
    estimates = [row.main for row in [summary.headline, *summary.subgroups]]
    drawn = plotted_estimates(axes)
    np.testing.assert_array_equal(drawn, [(each.value, each.low, each.high) for each in estimates])
    top, texts = study.headline.main, [text.get_text() for text in axes.texts]
    assert f"{top.value:.2f} ({top.low:.2f}\N{EN DASH}{top.high:.2f})" in texts
    assert texts.count("not estimable") == sum(not each.is_known for each in estimates)
    assert axes.get_xlim()[0] < np.nanmin([0.5, *np.ravel(drawn)])


def test_quartiles_do_not_stretch_to_an_adjusted_mean_outside_them(study):
    choice = study.design_choices[0].changed(adjusted=0.9, lower_quartile=0.7, upper_quartile=0.8)
    (axes,) = forests.design_choices(study.changed(design_choices=[choice])).axes
    assert plotted_estimates(axes) == [(0.9, 0.7, 0.8)]


def test_curves_hold_the_summarys_numbers(study):
    def drawn(draw, label):
        return list(series(draw(study).axes[0], label).get_ydata())

    name = study.headline.pipeline
    medians = [np.median(study.details[name].by_repeat[metric.name]) for metric in study.metrics]
    assert drawn(performance.box_plots, name) == pytest.approx(medians)
    assert drawn(performance.roc, f"{name} (headline)") == [0, *study.details[name].roc]
    assert drawn(performance.calibration, "Observed") == [
        each.observed.value for each in study.calibration.curve
    ]
    benefits = [100 * point.net_benefit.value for point in study.at_prevalence.net_benefit]
    assert drawn(performance.decision_curve, "Headline") == benefits
    assert drawn(groups.compliance, "Controls") == study.audit.by_day["controls"]


def test_bars_hold_the_summarys_numbers(study):
    cases, controls = performance.risk_distributions(study).axes[0].containers
    assert np.nan_to_num(cases.datavalues).tolist() == study.risk.cases
    assert np.nan_to_num(-controls.datavalues).tolist() == study.risk.controls
    for axes, item in zip(groups.items(study).axes, study.audit.items, strict=True):
        heights = [np.nan_to_num(bars.get_data().values[::2]).tolist() for bars in axes.patches]
        assert heights == [item.shares["cases"], item.shares["controls"]]

    details = next(study.details[row.pipeline] for row in study.featured if row.pipeline in study.recipes)
    cells = stability.selection_stability(study).axes[0].collections[1].get_segments()
    filled = [(end[0] - start[0]) / stability.CELL for start, end in cells if end[0] > start[0]]
    assert sorted(filled) == pytest.approx(
        sorted(count / details.fits for count in details.selected.values())
    )


def test_withheld_percentiles_are_left_out(study):
    feature = study.rankings.leading[0].changed(cases=[np.nan, 2, 3, 5, np.nan], controls=[np.nan] * 5)
    figure = groups.leading_features(study.changed(rankings=study.rankings.changed(leading=[feature])))
    (axes,) = figure.axes
    assert list(series(axes, "cases").get_xdata()) == [3]
    assert np.isnan(series(axes, "controls").get_xdata()).all()
    assert list(axes.dataLim.intervalx) == [2, 5]
    assert_legible(figure)


@pytest.mark.parametrize(
    ("table", "is_inside"),
    [
        ("default", True),
        ("base-usual", True),
        ("base-mean+relsd", True),
        ("base-mean+sd", False),
        ("acc-v2", False),
    ],
)
def test_only_fitted_steps_are_inside_the_training_fold(study, table, is_inside):
    headline = study.headline.changed(cutoff_rule="holdout")
    figure = diagrams.pipeline(
        study.changed(headline=headline, recipes={headline.pipeline: f"{table}/ridge"})
    )
    depth = {text.get_text(): text.get_position()[1] for text in figure.axes[0].texts}
    assert (depth["Features"] > depth["Fitted to the training folds only"]) == is_inside
    assert depth["Model"] < depth["Predict"] < depth["Cut-off"]


def test_a_validation_gets_only_the_figures_that_apply():
    summary = stored("validation")
    assert all(draw(summary) is None for draw in OF_A_STUDY)
    for draw in (forests.pipelines, performance.roc, performance.calibration, diagrams.participant_flow):
        assert_legible(draw(summary))


def test_a_shortening_shows_every_protocol():
    summary = stored("shortening")
    figure = burden.all_burdens(summary)
    shown = [line for line in figure.axes[0].lines if line.get_label().startswith(("Best", "Other"))]
    points = sorted(tuple(point) for line in shown for point in line.get_xydata())
    assert points == sorted((row.answers, row.main.value) for row in summary.protocols)
    by_burden = [each for name in burden.BURDENS if (each := burden.one_burden(summary, name))]
    assert len({each.axes[0].get_ylim() for each in by_burden}) == 1
    for each in [figure, *by_burden]:
        assert_legible(each)


@pytest.mark.parametrize("most", [11, 1100, 2900, 31_000, 450_000])
def test_the_labels_of_a_long_protocol_stay_apart(most):
    summary = stored("shortening")
    full = summary.full.changed(answers=most)
    assert_legible(burden.all_burdens(summary.changed(full=full, protocols=[summary.protocols[0], full])))


def test_wrapped_lines_fit():
    rng = np.random.default_rng(0)
    for _ in range(200):
        text, width = "".join(rng.choice(list("Wil /_気"), rng.integers(80))), rng.uniform(30, 120)
        wrapped = wrap(text, width)
        assert wrapped.count("\n") < 3
        assert widest([wrapped]) <= width + 1e-6
