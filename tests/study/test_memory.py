import psutil
import pytest

import beepwise as bw
from beepwise.execution import machine
from beepwise.plans.file import load_plan
from beepwise.problems import PlanError
from beepwise.study import memory
from beepwise.study.study import Study

NO_LIMIT_IN_V1 = 2**63 - 4096


@pytest.fixture(autouse=True)
def groups(tmp_path, monkeypatch):
    """A system with no limits, until a test writes some."""
    monkeypatch.setattr(machine, "OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(machine, "GROUPS", tmp_path)
    for name in ("SLURM_MEM_PER_NODE", "SLURM_MEM_PER_CPU", "SLURM_CPUS_ON_NODE"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


def study(**keys):
    return Study(bw.read(bw.simulate(people=400, days=1)), load_plan({"headline": "base-v2/forest"} | keys))


@pytest.mark.parametrize(
    ("own", "files"),
    [
        ("0::/", {"memory.max": 900}),
        (
            "0::/job/step/task",
            {"job/memory.max": 900, "job/step/memory.max": 950, "job/step/task/memory.max": "max"},
        ),
        ("0::/job", {"job/memory.max": 900, "other/memory.max": 100}),
        ("4:memory:/docker/unseen", {"memory/memory.limit_in_bytes": 900}),
        (
            "5:cpu,cpuacct:/other\n4:memory:/job/step\n0::/",
            {
                "memory/job/memory.limit_in_bytes": 900,
                "memory/job/step/memory.limit_in_bytes": NO_LIMIT_IN_V1,
            },
        ),
    ],
)
def test_the_tightest_group_around_the_process_counts(own, files, groups):
    for name, text in ({"own": own} | files).items():
        path = groups / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{text}\n")
    assert machine.machine_memory() == 900


@pytest.mark.parametrize(
    ("variables", "jobs"),
    [
        ({"SLURM_MEM_PER_NODE": "1800"}, 3),
        ({"SLURM_MEM_PER_CPU": "225", "SLURM_CPUS_ON_NODE": "8"}, 3),
        ({"SLURM_MEM_PER_CPU": "600"}, 1),
    ],
)
def test_a_slurm_jobs_memory_bounds_the_workers(variables, jobs, monkeypatch):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert memory.jobs_that_fit(study(), 8) == jobs


def test_slurms_zero_is_the_whole_node(monkeypatch):
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "0")
    assert machine.machine_memory() == psutil.virtual_memory().total


def test_trees_count_towards_memory(monkeypatch):
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "600")
    with pytest.raises(PlanError, match="fewer trees"):
        memory.jobs_that_fit(study(settings={"forest": {"trees": 20_000}}), 1)
