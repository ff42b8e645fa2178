"""The manual's examples run, its links lead somewhere, and it names every option."""

import inspect
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from dataclasses import fields
from pathlib import Path

import pytest

import beepwise as bw
from beepwise.cli.app import app
from beepwise.cli.main import main
from beepwise.plans.file import load_plan
from beepwise.reading.columns import Columns

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def blocks(page):
    return re.findall(r"(?ms)^```(\w*)\n(.*?)^```", PAGES[page].read_text(encoding="utf-8"))


def commands(code):
    return [line for line in code.replace("\\\n", " ").splitlines() if line.startswith("beepwise ")]


@pytest.mark.parametrize("page", PAGES)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    names = {}
    for language, code in blocks(page):
        if language == "python":
            exec(code, names)
        elif language == "toml":
            assert load_plan(tomllib.loads(code)).all_pipelines
        for line in commands(code):
            arguments = shlex.split(line, comments=True)[1:]
            if language != "sh":  # Such a command is about the reader's own files, so it can only be parsed.
                assert app.parse_args(arguments, exit_on_error=False)
            elif line.endswith("# stops"):
                with pytest.raises(SystemExit, match="2"):
                    main(arguments)
            else:
                main(arguments)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_the_command_line_from_r(tmp_path, monkeypatch):
    monkeypatch.setenv(
        "PATH", str(Path(sys.executable).parent), prepend=";" if sys.platform == "win32" else ":"
    )
    bw.simulate(tmp_path / "esm.csv", people=40)
    (tmp_path / "example.R").write_text('esm <- read.csv("esm.csv")\n' + blocks("from-r.md")[0][1])
    assert "baseline-mean-sd" in subprocess.check_output(["Rscript", "example.R"], cwd=tmp_path, text=True)


@pytest.mark.parametrize("page", PAGES)
def test_links(page):
    for target, _, anchor in (
        link.partition("#")
        for link in re.findall(r"\]\((?!http)(.+?)\)", PAGES[page].read_text(encoding="utf-8"))
    ):
        path = PAGES[page].parent / target if target else PAGES[page]
        assert path.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
            assert anchor in [
                re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings
            ]


@pytest.mark.parametrize("name", [name for name in app if not name.startswith("-")])
def test_a_command_has_its_functions_options_and_the_reference_lists_them(name):
    def options(function):
        return {
            key
            for key, each in inspect.signature(function).parameters.items()
            if each.kind == each.KEYWORD_ONLY
        }

    of_command = options(app[name].default_command) - {"columns"}
    assert of_command == options(getattr(bw, name)) - {"classifiers", "regressors", "on_event", "cancel"}
    text = "".join(PAGES[page].read_text(encoding="utf-8") for page in ("reference.md", "monitoring.md"))
    for option in [*of_command, *(field.name for field in fields(Columns))]:
        assert f"--{option.replace('_', '-')}" in text
