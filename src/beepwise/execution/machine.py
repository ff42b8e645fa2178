"""How many cores and how much memory this process may use."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil
from joblib import cpu_count

from beepwise.problems import check_count

# Slurm, PBS, LSF and Grid Engine. joblib's own count knows of containers and of CPU affinity.
SCHEDULER_LIMITS = ("SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE", "NCPUS", "LSB_DJOB_NUMPROC", "NSLOTS")
OWN_GROUPS, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def usable_jobs(jobs: int | None) -> int:
    """As many as were asked for, up to the cores that this process may use."""
    if jobs is not None:
        check_count("jobs", jobs, otherwise=", or leave it out to use every core")
    limits = [int(text) for name in SCHEDULER_LIMITS if (text := os.environ.get(name, "")).isdecimal()]
    return min(limit for limit in (jobs, int(cpu_count()), *limits) if limit)


def machine_memory() -> float:
    """The bytes that this process and its workers may use."""
    return float(min(psutil.virtual_memory().total, *_group_limits(), _slurm_limit()))


def _group_limits() -> Iterator[int]:
    """The limits of this process's control group and of those around it, in cgroup v1 and v2."""
    for line in _text_of(OWN_GROUPS).splitlines():
        _, controllers, name = line.split(":", 2)
        if not controllers:
            root, file = GROUPS, "memory.max"
        elif "memory" in controllers.split(","):
            root, file = GROUPS / controllers, "memory.limit_in_bytes"
        else:
            continue
        group = PurePosixPath(name.lstrip("/"))
        texts = (_text_of(root / each / file) for each in (group, *group.parents))
        yield from (int(text) for text in texts if text.isdecimal())


def _text_of(path: Path) -> str:
    """Empty where the system has no such file, or hides it."""
    with suppress(OSError):
        return path.read_text(errors="replace").strip()
    return ""


def _slurm_limit() -> float:
    """Slurm may enforce its limit without a control group. It counts in MiB, and 0 is the whole node."""
    per_node, per_core, cores = (
        int(text) if (text := os.environ.get(name, "")).isdecimal() else 0
        for name in ("SLURM_MEM_PER_NODE", "SLURM_MEM_PER_CPU", "SLURM_CPUS_ON_NODE")
    )
    return 2**20 * (per_node or per_core * max(cores, 1)) or float("inf")
