import warnings
from functools import partial
from itertools import combinations
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.image import imread
from matplotlib.lines import Line2D
from matplotlib.text import Text

from beepwise.measures.affect_dynamics import MEASURES
from beepwise.measures.feature_sets import OWN_NAMES, table_named
from beepwise.reporting.figures.saving import save_figures
from beepwise.reporting.figures.study import FIGURES
from beepwise.reporting.figures.style import text_width, wrap

AWKWARD = [
    r"$\frac{a$ <b>&",
    "_hidden",
    "気分が落ち込む",
    "How much did you enjoy the company you were in just now",
    "W" * 60,
]
METRICS = ["auc", "sensitivity", "specificity", "accuracy", "kappa"]


def estimate(key, value, reach=0.06):
    known = value is not None
    return {
        key: value,
        f"{key}_low": value - reach if known else None,
        f"{key}_high": value + reach if known else None,
    }


def make_summary(names=("down", "calm", "tense"), slider=False):
    rng = np.random.default_rng(0)
    names, sizes = list(names), {"cases": 40, "controls": 60}
    pipelines = ["default", "accabs-v2/corr0.9/relieff/svm-polynomial", *names[:5]]
    featured = [
        {"pipeline": name, "repeats": 5, "cutoff_rule": "holdout"} | estimate("auc", 0.85 - 0.1 * place)
        for place, name in enumerate(pipelines)
    ]
    features = [
        f"{s}{n}.{m}" for n in names for s in ("", "velo.", "accabs.") for m in ("q0.1", "med", "interq")
    ]
    edges = np.linspace(0, 100, 11) if slider else np.arange(0.5, 8)
    scale = {"low": 0 if slider else 1, "high": 100 if slider else 7, "edges": edges.tolist()}
    scores = [estimate("auc", None if place == 1 else 0.7) | sizes for place in range(5)]
    return sizes | {
        "people": 100,
        "labels": names[-1:] + names[:1],
        "items": names,
        "covariates": ["age"],
        "headline": featured[0],
        "featured": featured,
        "pipelines": len(pipelines),
        "recipes": {name: name for name in pipelines} | {"default": "acc-v2/corr0.9/svm-radial"},
        "plan": {"outer_folds": 5, "inner_folds": 10, "settings": {}},
        "folds": {"fewest_inner": 10},
        "details": {
            name: {
                "by_repeat": {metric: rng.uniform(0.5, 0.8, 5).tolist() for metric in METRICS},
                "roc": (np.linspace(0, 1, 101) ** (0.2 + 0.2 * place)).tolist(),
                "fits": 25,
                "selected": {feature: int(rng.integers(1, 26)) for feature in [*features, "age"]},
            }
            for place, name in enumerate(pipelines)
        },
        "audit": {
            "people": 100,
            "answered_beeps": 4000,
            "reading": {"rows": 9000, "people": 112, "people_left_out": {"no outcome": 2, names[-1]: 10}},
            "by_group": [{"group": group, "people": n, "compliance": 0.7} for group, n in sizes.items()],
            "by_day": {group: rng.uniform(0.6, 0.9, 90 if slider else 6).tolist() for group in sizes},
            "items": [
                {"item": name, "shares": {g: rng.dirichlet([2] * (len(edges) - 1)).tolist() for g in sizes}}
                | scale
                for name in names
            ],
        },
        "rankings": {
            "leading": [
                {"feature": feature, "auc": 0.7, "cases": [0, 1, 2, 3, 4], "controls": [0] * 5}
                for feature in features[8::9][:5]
            ]
        },
        "design_choices": [
            {
                "choice": "model",
                "option": name,
                "adjusted_auc": 0.8,
                "lower_quartile": 0.78,
                "upper_quartile": 0.83,
            }
            for name in names[:5]
        ],
        "calibration": {
            "slope": None,
            "brier": 0.2,
            "curve": [{"predicted": p} | estimate("observed", p) for p in (0.2, 0.5, 0.8)],
        },
        "risk": {"edges": [0, 0.5, 1], "cases": [0, 1], "controls": [0.7, 0.3]},
        "at_prevalence": {
            "prevalence": 0.002,
            "net_benefit": [
                {"threshold": t, "flag_everyone": 0.002 - t} | estimate("net_benefit", 0.001, 0.0003)
                for t in (0.0004, 0.005, 0.016)
            ],
        },
        "sites": estimate("within_site_auc", None)
        | {"left_out": {}, "by_site": [{"site": n} | s for n, s in zip(names, scores, strict=False)]},
        "subgroups": [{"by": names[-1], "group": n} | s for n, s in zip(names, scores, strict=False)],
    }


def save(summary, folder, names=FIGURES, simulated=True):
    return save_figures(
        {name: partial(FIGURES[name], summary) for name in names}, folder, simulated=simulated
    )


def words(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_awkward_names_stay_text_without_warnings_or_changed_settings(tmp_path, caplog):
    before = dict(mpl.rcParams.copy())
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        svgs = save(make_summary([*AWKWARD, "bell\x07"]), tmp_path)
    assert list(svgs) == list(FIGURES)
    assert all("Simulated data" in words(svg) for svg in svgs.values())
    assert set(AWKWARD[:3]) <= set(words(svgs["aucs"]))
    assert not [record for record in caplog.records if record.levelname == "WARNING"]
    assert dict(mpl.rcParams.copy()) == before


def test_a_rebuild_is_identical_and_a_column_wide(tmp_path):
    for folder in "ab":
        svgs = save(make_summary(), tmp_path / folder, ["aucs", "decision-curve"], simulated=False)
    for path in (tmp_path / "a").iterdir():
        assert path.read_bytes() == (tmp_path / "b" / path.name).read_bytes()
    assert imread(tmp_path / "a" / "aucs.png").shape[1] == 3.5 * 300
    assert "sans-serif" in svgs["aucs"]
    assert "Simulated data" not in svgs["aucs"]
    assert "dc:date" not in svgs["aucs"]


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("names", [["down"], [*(f"item {n}" for n in range(35)), *AWKWARD][::-1]])
def test_no_text_is_clipped_or_overlaps(names):
    summary = make_summary(names, slider=len(names) > 1)
    for name, draw in FIGURES.items():
        figure = draw(summary)
        figure.set_dpi(288)
        renderer = FigureCanvasAgg(figure).get_renderer()
        boxes = [
            (t.get_text(), t.get_window_extent(renderer).padded(-2).extents) for t in figure.findobj(Text)
        ]
        for text, (left, bottom, right, top) in boxes:
            assert 0 <= left <= right <= figure.bbox.width, (name, text)
            assert 0 <= bottom < top <= figure.bbox.height, (name, text)
        for (one, a), (other, b) in combinations(boxes, 2):
            assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1], (name, one, other)


def test_an_auc_is_drawn_where_the_axis_says():
    figure = FIGURES["aucs"](make_summary())
    at = {text.get_text(): text.get_position()[0] for text in figure.findobj(Text)}
    first = next(line for line in figure.findobj(Line2D) if line.get_marker() == "o")
    assert first.get_xdata()[0] == pytest.approx(at["0.8"] + (at["1.0"] - at["0.8"]) / 4)
    assert "0.85 (0.79\N{EN DASH}0.91)" in at


@pytest.mark.parametrize("table", [*OWN_NAMES, "acc-v2", "base-usual", *(f"base-mean+{m}" for m in MEASURES)])
def test_only_fitted_steps_are_inside_the_training_fold(table):
    summary, is_inside = make_summary(), table_named(table).learn is not None
    summary["recipes"]["default"] = f"{table}/ridge"
    depth = {text.get_text(): text.get_position()[1] for text in FIGURES["pipeline"](summary).findobj(Text)}
    assert (depth["Features"] > depth["Fitted to the training folds only"]) == is_inside
    assert depth["Model"] < depth["Predict"] < depth["Cut-off"]


def test_an_external_validation_gets_the_figures_that_apply():
    summary = make_summary()
    for key in ("plan", "rankings", "design_choices", "recipes", "folds", "sites"):
        del summary[key]
    summary["featured"] = summary["featured"][:1]
    summary["details"] = {"default": {"roc": [1] * 101, "by_repeat": {metric: [1] for metric in METRICS}}}
    absent = {name for name, draw in FIGURES.items() if draw(summary) is None}
    assert absent == {"pipeline", "leading-features", "selection-stability", "design-choices", "sites"}
    assert all(draw({}) is None for draw in FIGURES.values())


def test_wrapped_lines_fit():
    rng = np.random.default_rng(0)
    for _ in range(200):
        text, width = "".join(rng.choice(list("Wil /_気"), rng.integers(80))), rng.uniform(30, 120)
        lines = wrap(text, width)
        assert len(lines) <= 3
        assert all(text_width(line) <= width + 1e-6 for line in lines)
