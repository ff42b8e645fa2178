"""Every public name explains its parameters, and has an example that runs."""

import doctest
import inspect
import re
import subprocess
import sys
from dataclasses import fields

import pytest

import beepwise as bw
from beepwise.reading.columns import Columns

NAMES = [name for name in bw.__all__ if name not in ("events", "Cancelled")]


def run_example(owner, names):
    """Gives the names as they are afterwards."""
    example = doctest.DocTestParser().get_doctest(owner.__doc__, names, owner.__name__, None, 0)
    outcome = doctest.DocTestRunner(verbose=False).run(example, clear_globs=False)
    assert outcome.attempted > 0
    assert outcome.failed == 0
    return example.globs


@pytest.fixture(scope="module")
def shared_names():
    return run_example(bw, {})


@pytest.mark.parametrize("name", NAMES)
def test_the_example_runs(name, shared_names, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_example(getattr(bw, name), shared_names)


@pytest.mark.parametrize("name", [name for name in NAMES if name != "Diary"])  # Only `read` makes a diary.
def test_each_parameter_is_explained(name):
    public = getattr(bw, name)
    explained = re.findall(r"\w+", " ".join(re.findall(r"(?m)^\s+([\w*, ]+): ", public.__doc__)))
    wanted = [*inspect.signature(public).parameters]
    if name == "read":
        wanted += [option.name for option in fields(Columns)]
    assert [each for each in wanted if each not in explained] == []


def test_events_are_reachable_without_the_numerical_libraries():
    code = "import sys, beepwise; print(beepwise.events.Progress.__name__, 'numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["Progress", "False"]
