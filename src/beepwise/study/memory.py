"""Whether a plan fits in memory, judged before it starts."""

from pathlib import Path

import psutil

from beepwise.errors import PlanError
from beepwise.study.study import Study

PROCESS = 400e6
# Bytes for each pair of training people: these learners hold a matrix of everyone against everyone.
PER_PAIR = {
    "relieff": 2.5,
    "svm-radial": 5,
    "svm-polynomial": 5,
    "svm-linear": 5,
    "gp-radial": 28,
    "gp-polynomial": 28,
}
PER_PERSON = {"relieff": 12_000, "forest": 20_000, "rfe": 20_000}
COPIES_OF_DIARY = 8
CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def machine_memory() -> float:
    texts = [path.read_text().strip() for path in map(Path, CONTAINER_LIMITS) if path.is_file()]
    return float(min([psutil.virtual_memory().total, *(int(text) for text in texts if text.isdecimal())]))


def worker_bytes(study: Study, people: int) -> float:
    """The most that one task needs, if the study had so many people."""
    plan, needs = study.plan, [0.0]
    training = people * (1 - 1 / plan.outer_folds if study.site is None else 1)
    for name in {name for each in plan.all_pipelines for name in (each.selector, each.model) if name}:
        needs.append(PER_PAIR.get(name, 0) * training**2 + PER_PERSON.get(name, 0) * training)
    if plan.rankings != "none":
        needs.append(PER_PAIR["relieff"] * people**2 + PER_PERSON["rfe"] * people)
    return PROCESS + COPIES_OF_DIARY * study.diary.ratings.nbytes * people / len(study.diary) + max(needs)


def check_fits(study: Study, available: float, place: str) -> None:
    people = len(study.diary)
    if (needed := worker_bytes(study, people)) <= available:
        return
    while people and worker_bytes(study, people) > available:
        people = int(people * 0.97)
    raise PlanError(
        f"This plan needs about {needed / 1e9:.1f} GB for {len(study.diary):,} people, and {place} has "
        f"{available / 1e9:.1f} GB. It would fit with about {round(people, -1):,} people. So may a plan with "
        f'rankings = "none" and without {", ".join(PER_PAIR)}, whose memory grows with people squared; '
        "`beepwise plan` prints one to edit."
    )


def jobs_that_fit(study: Study, jobs: int) -> int:
    """At most `jobs`. Refuses a plan of which not even one task fits."""
    available = machine_memory() - PROCESS
    check_fits(study, available, "this machine")
    return min(jobs, int(available // worker_bytes(study, len(study.diary))))
