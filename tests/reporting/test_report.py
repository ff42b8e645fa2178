import json
import os
import re
import shutil
from dataclasses import replace

import pandas as pd
import pytest

import beepwise as bw
from beepwise.cli.main import main
from beepwise.cli.wording import FLAGS
from beepwise.measures.feature_sets import feature_label
from beepwise.problems import Wording
from beepwise.reporting.report import figures_of, summary_text, write_report
from beepwise.reporting.section import Chapter, Figure, Finding, Section, Table
from beepwise.reporting.sections.contents import CONTENTS

ITEM, SITE, LABEL = '=<img src=x onerror="alert(1)">$a_{', "@$\\frac$</td>", "+<b>ill</b>"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    table = bw.simulate(people=100, days=3, sites=2, effect=2.5).rename(columns={"down": ITEM})
    table = table.assign(person="secret" + table["person"].astype(str)).replace(
        {"site1": SITE, "patient": LABEL}
    )
    options = {"items": [ITEM, "cheerful", "lonely"], "case": LABEL, "site": "site", "covariates": "age,sex"}
    return bw.run(
        table,
        out=tmp_path_factory.mktemp("report"),
        repeats=2,
        prevalence=0.05,
        jobs=1,
        quiet=True,
        **options,
    )


def text_of(results):
    page = results.folder.report.read_text(encoding="utf-8")
    return re.sub(r"(?s)<(style|script)>.*?</\1>|<[^>]*>", " ", page)


def test_the_first_screen_gives_the_result_and_says_what_it_is(results):
    text, top = text_of(results), results.headline
    assert f"{top['auc']:.2f} (95% interval {top['auc_low']:.2f} to {top['auc_high']:.2f})" in text
    assert text.count("research tool") == 1
    assert "Simulated data" in text
    assert "noisy" not in text
    for setting in (
        "2 repeats",
        "prevalence of 5%",
        "each site left out",
        f"beepwise {results.summary['versions']['beepwise']}",
    ):
        assert setting in text


def test_no_signal_says_that_nothing_was_found(tmp_path):
    results = bw.run(bw.simulate(people=60, days=2, effect=0), out=tmp_path, repeats=2, jobs=1, quiet=True)
    assert "Nothing was found" in text_of(results)
    assert "may be noise" in text_of(results)


def test_users_names_stay_text(results):
    page = results.folder.report.read_text(encoding="utf-8")
    assert "<img src=x" not in page
    assert "<b>ill" not in page
    assert "&lt;b&gt;ill" in page
    for path in (results.folder.root / "tables").iterdir():
        cells = pd.read_csv(path, dtype=str, header=None).stack().dropna()
        assert not cells.str.match(r"[=@+]").any(), path.name


def test_the_shared_part_of_a_folder_rebuilds_everything(results, tmp_path):
    root = results.folder.root
    for name in ("summary.json", "leaderboard.csv"):
        shutil.copy(root / name, tmp_path)
    main(["report", str(tmp_path)])
    rebuilt = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert len(rebuilt) > 40
    for path in rebuilt:
        assert path.read_bytes() == (root / path.relative_to(tmp_path)).read_bytes()
        assert b"secret" not in path.read_bytes()
        assert b'height="-' not in path.read_bytes(), "a browser draws nothing in such a box"


def test_one_new_section_reaches_every_output(results, tmp_path, monkeypatch):
    drawing = figures_of(results.record)["aucs"]

    def sleep(summary):
        return Section(
            Chapter(15, "sleep", "Sleep"),
            [
                Table("sleep", [{"people": summary.people}], "Hours slept", "By night."),
                Figure("nights", lambda: drawing, "Nights", "All of them."),
            ],
            findings=[Finding("Did they sleep?", "Soundly", "All <night>.")],
            cautions=["Try a larger `min_beeps`."],
            methods=["We asked about sleep."],
            references=["Sandman A (2020)."],
            tripod={"Sample size": "the nights"},
        )

    study = CONTENTS["study", "two-groups"]
    monkeypatch.setitem(CONTENTS, ("study", "two-groups"), replace(study, sections=[*study.sections, sleep]))
    names = write_report(results.record, results.leaderboard, tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert re.findall('href="#(.*?)"', page)[:3] == ["performance", "sleep", "probabilities"]
    for part in (
        "Hours slept",
        "<h3>Nights",
        "All &lt;night&gt;.",
        "<code>min_beeps</code>",
        "about sleep.",
        "Sandman",
    ):
        assert part in page
    assert "the nights" in page
    assert "why this many people" not in page
    assert pd.read_csv(tmp_path / "tables/sleep.csv")["people"].tolist() == [100]
    assert (tmp_path / "figures/nights.png").is_file()
    assert {"tables/sleep.csv", "figures/nights.svg"} <= set(names)
    assert "Did they sleep? Soundly." in summary_text(results.record, FLAGS)
    assert "--min-beeps" in summary_text(results.record, FLAGS)
    assert "`min_beeps`" in summary_text(results.record, Wording())


def test_a_report_without_its_optional_parts_still_names_their_files(results, tmp_path):
    """So that those of an earlier run are removed."""
    parts = ("calibration", "risk", "at_prevalence", "rankings", "dynamics", "sites", "subgroups")
    names = write_report(results.record.changed(**dict.fromkeys(parts)), results.leaderboard, tmp_path)
    root = results.folder.root
    assert {path.relative_to(root).as_posix() for path in root.glob("[ft]*/*")} <= set(names)
    assert not (tmp_path / "tables/predictive-values.csv").exists()


def test_results_and_diaries_display_in_a_notebook(results):
    assert results._repr_html_().startswith("<iframe")
    assert (
        "&lt;b&gt;"
        in bw.read(bw.simulate(people=5).rename(columns={"down": "<b>"}), items="<b>")._repr_html_()
    )


def test_readable_feature_names():
    assert feature_label("acc.mood.low.interq", ["mood", "mood.low"]) == "mood.low: acceleration, IQR"
    assert feature_label("all.joint_level", ["mood"]) == "all items: joint level"
    assert feature_label("sex=male", ["mood"]) == "sex=male"


@pytest.fixture
def page():
    browser_path = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if browser_path is None and not os.environ.get("BEEPWISE_NEEDS_BROWSER"):
        pytest.skip("no Chromium on this machine")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=browser_path)
        yield browser.new_page(viewport={"width": 380, "height": 700})
        browser.close()


def test_in_a_browser_with_1368_rows(results, page, tmp_path):
    board = results.leaderboard.sample(1368, replace=True, random_state=0)
    board = board.assign(
        pipeline=[f"table{n % 8}/model{n}" for n in range(1368)],
        auc=[n * 7 % 1368 / 1368 for n in range(1368)],
    )
    board.to_csv(tmp_path / "leaderboard.csv", index=False)
    (tmp_path / "summary.json").write_text(json.dumps(results.summary))
    address = bw.report(tmp_path).folder.report.as_uri()
    troubles, requests = [], []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda trouble: troubles.append(trouble))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)

    names = page.locator("#leaderboard tbody td:first-child")
    assert names.count() == 25
    for rising in (False, True):
        page.locator("#leaderboard th", has_text="AUC").click()
        assert (
            names.all_text_contents()
            == board.sort_values("auc", ascending=rising)["pipeline"].head(25).tolist()
        )
    page.get_by_role("searchbox").fill("TABLE3 model13")
    assert set(names.all_text_contents()) == {name for name in board["pipeline"] if "table3/model13" in name}
    page.get_by_role("searchbox").fill("")
    page.get_by_text("Show all").click()
    assert names.count() == 1368

    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    assert troubles == []
    assert [url for url in requests if not url.startswith("data:")] == [address]
