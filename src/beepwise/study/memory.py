"""Whether a plan fits in memory, judged before it starts."""

from beepwise.execution.machine import machine_memory
from beepwise.learners.catalogue import LEARNERS
from beepwise.plans.plan import Plan
from beepwise.problems import PlanError
from beepwise.study.rankings import METHODS
from beepwise.study.study import Study

PROCESS = 400e6
COPIES_OF_DIARY = 8


def worker_bytes(study: Study, people: int) -> float:
    """The most that one task needs, if the study had so many people."""
    plan = study.plan
    training = people * (1 - 1 / plan.outer_folds if study.site is None else 1)
    needs = [_learner_bytes(plan, name, training) for name in plan.learners]
    if plan.rankings != "none":
        needs += [_learner_bytes(plan, name, people) for name in METHODS]
    return PROCESS + COPIES_OF_DIARY * study.diary.ratings.nbytes * people / len(study.diary) + max(needs)


def _learner_bytes(plan: Plan, name: str, people: float) -> float:
    learner = plan.catalogue.get(name)
    return learner.bytes_needed(plan.settings.get(name, {}), people) if learner else 0.0


def check_fits(study: Study, available: float, place: str) -> None:
    people = len(study.diary)
    if (needed := worker_bytes(study, people)) <= available:
        return
    while people and worker_bytes(study, people) > available:
        people = int(people * 0.97)
    pairwise = [name for name, learner in LEARNERS.items() if learner.bytes_per_pair]
    raise PlanError(
        "too-little-memory",
        f"This plan needs about {needed / 1e9:.1f} GB for {len(study.diary):,} people, and {place} has "
        f"{available / 1e9:.1f} GB. It would fit with about {round(people, -1):,} people. So may a plan with "
        f'fewer trees, or with rankings = "none" and without {", ".join(pairwise)}, whose memory grows with '
        "people squared; `plan()` prints one to edit.",
    )


def jobs_that_fit(study: Study, jobs: int) -> int:
    """At most `jobs`. Refuses a plan of which not even one task fits."""
    available = machine_memory()
    check_fits(study, available, "this machine or job")
    # A single job runs in this process, and several run beside it.
    return max(1, min(jobs, int((available - PROCESS) // worker_bytes(study, len(study.diary)))))
