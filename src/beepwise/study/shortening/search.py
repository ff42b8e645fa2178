"""Comparing the protocols, recommending one, and summing that up as plain data about groups."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from beepwise.study.disclosure import shared_summary
from beepwise.study.shortening.protocols import DiaryProtocol, kept_beeps, least_burdensome, protocols_for
from beepwise.study.shortening.tasks import PIPELINE, ChoiceTask, ProtocolsTask, Trainer
from beepwise.study.study import Round
from beepwise.study.summary import summary_of_sample
from beepwise.study.work import Work
from beepwise.validation.tally import Tally

MANY_FITS = 10_000
PLAN = {
    "name": "shorten",
    "repeats": 3,
    "headline": PIPELINE.name,
    "pipelines": ["baseline-covariates", "baseline-compliance"],
    "rankings": "none",
}


class Comparison:
    """Every protocol, cross-validated on the same folds."""

    def __init__(self, work: Work, without: tuple[str, ...]) -> None:
        self.work, self.study, plan = work, work.study, work.study.plan
        self.protocols = protocols_for(self.study.diary)
        self.rounds = [Round(repeat) for repeat in range(plan.repeats)]
        self.folds = [self.study.split(round).folds for round in self.rounds]
        self.tasks = [
            ProtocolsTask(repeat, fold, without)
            for repeat, folds in enumerate(self.folds)
            for fold in range(int(folds.max()) + 1)
        ]
        if (fits := len(self.tasks) * len(self.protocols)) > MANY_FITS:
            work.progress.say(
                f"{len(self.protocols)} protocols in {plan.repeats:,} repeats: {fits:,} fits or more."
            )
        work.complete("Comparing protocols", self.tasks)
        self.tallies = {each: self.tally_of(place) for place, each in enumerate(self.protocols)}
        self.full = self.tallies[self.protocols[-1]]

    def tally_of(self, place: int) -> Tally:
        return self.tally_by_fold(lambda _: place)

    def tally_by_fold(self, place: Callable[[ProtocolsTask], int]) -> Tally:
        """Each fold's people, as scored under the protocol that `place` gives for that fold."""
        scores = np.empty((len(self.folds), len(self.study.diary)))
        for task in self.tasks:
            held_out = self.folds[task.repeat] == task.fold
            scores[task.repeat, held_out] = self.work.pieces.load(task)["scores"][place(task)]
        tally = Tally(self.study.sample)
        for repeat, (probability, folds) in enumerate(zip(scores, self.folds, strict=True)):
            tally.add(probability, probability >= 0.5, folds, repeat=repeat)
        return tally

    def item_shares(self, protocol: DiaryProtocol) -> dict[str, float]:
        """The share of the training folds that chose each item."""
        place = self.protocols.index(protocol)
        chosen = Counter(item for task in self.tasks for item in self.work.pieces.load(task)["items"][place])
        return {item: chosen[item] / len(self.tasks) for item in self.study.diary.items}

    def figures(self, tally: Tally) -> dict[str, float]:
        return _auc(tally) | self.full.lead_over(tally).named("loss")


def shortening_summary(work: Work, loss: float, without: tuple[str, ...]) -> dict[str, Any]:
    study, diary = work.study, work.study.diary
    comparison = Comparison(work, without)
    protocols, tallies = comparison.protocols, comparison.tallies
    full = protocols[-1].described() | _auc(comparison.full)
    alone = _parts_alone(comparison)
    obstacle = _obstacle(full, alone, loss)
    best = None if obstacle else least_burdensome(protocols, tallies.__getitem__, loss)
    summary = summary_of_sample("shortening", diary) | {
        "headline": {"pipeline": PIPELINE.name} | full,
        "allowed_loss": loss,
        "full": full,
        "alone": alone,
        "obstacle": obstacle,
        "recommended": None,
        "without": None,
        "protocols": [
            each.described() | comparison.figures(tallies[each]) | {"recommended": each == best}
            for each in protocols
        ],
        "plan": study.plan.model_dump(),
        "several_sites": study.site is not None,
    }
    if without:
        rest = comparison.tally_of(len(protocols))
        difference = rest.lead_over(comparison.full).named("difference")
        summary["without"] = {"items": without} | _auc(rest) | difference
    return shared_summary(summary | _recommendation(comparison, best, loss) if best else summary, diary)


def _auc(tally: Tally) -> dict[str, float]:
    return tally.sample.share(tally.auc()).named("auc")


def _parts_alone(comparison: Comparison) -> dict[str, dict[str, float]]:
    """The AUC of compliance alone and, where there are covariates, of those alone and of the ratings alone."""
    study, baselines = comparison.study, comparison.study.plan.all_pipelines[1:]
    tallies = {each.table: Tally(study.sample) for each in baselines}
    for each in comparison.work.run("Baselines", comparison.rounds, baselines):
        if each.is_whole:
            tallies[each.pipeline.removeprefix("baseline-")].add(
                each.probability, each.predicted_case, each.folds, repeat=each.round.repeat
            )
    if study.diary.covariates.shape[1]:
        tallies["ratings"] = comparison.tally_of(-1)
    return {name: _auc(tally) for name, tally in tallies.items() if tally.repeats}


def _obstacle(full: Mapping[str, float], alone: dict[str, dict[str, float]], loss: float) -> str | None:
    """Why nothing can be recommended. Where others do the work, any item would do, and naming one misleads."""
    if full["auc_low"] <= 0.5:
        return "no signal"
    if "ratings" in alone and alone["ratings"]["auc_low"] <= 0.5:
        return "no signal in the ratings"
    for name, obstacle in [("covariates", "covariates suffice"), ("compliance", "compliance suffices")]:
        if name in alone and full["auc"] - alone[name]["auc"] <= loss and alone[name]["auc_low"] > 0.5:
            return obstacle
    return None


def _recommendation(comparison: Comparison, best: DiaryProtocol, loss: float) -> dict[str, Any]:
    study, protocols = comparison.study, comparison.protocols
    ranking = Trainer(study, np.arange(len(study.diary))).ranking(best.schedule)
    shares = comparison.item_shares(best)
    is_shorter = best != protocols[-1]
    # The full protocol was fixed in advance, so its own score needs no correction.
    tally, choices = _nested_choice(comparison, loss) if is_shorter else (comparison.full, [])
    corrected = comparison.figures(tally)
    return {
        "headline": {"pipeline": PIPELINE.name} | best.described() | corrected,
        "recommended": {
            "is_shorter": is_shorter,
            "items": ranking[: best.items],
            "beeps": kept_beeps(study.diary.beeps_per_day, best.beeps_per_day),
            "days": best.days,
            "uncorrected": comparison.figures(comparison.tallies[best]),
            "exceeds_loss": round(corrected["loss"], 12) > loss,
        },
        "item_ranking": [
            {"rank": rank, "item": item, "share": shares[item]} for rank, item in enumerate(ranking, start=1)
        ],
        "item_shares": _shares_by_count(comparison),
        "choices": choices,
    }


def _shares_by_count(comparison: Comparison) -> list[dict[str, Any]]:
    """With all beeps and days, how often each item was in the top 1, top 2 and so on; the most chosen first."""
    *shorter, full = comparison.protocols
    tops = {
        f"top_{each.items}": comparison.item_shares(each)
        for each in shorter
        if each.schedule == full.schedule
    }
    items = sorted(
        comparison.study.diary.items, key=lambda item: (-sum(top[item] for top in tops.values()), item)
    )
    return [{"item": item} | {name: top[item] for name, top in tops.items()} for item in items if tops]


def _nested_choice(comparison: Comparison, loss: float) -> tuple[Tally, list[dict[str, Any]]]:
    """The score of choosing anew inside each outer training fold, and how often each protocol won."""
    work = comparison.work
    tasks = {task: ChoiceTask(task.repeat, task.fold, loss) for task in comparison.tasks}
    work.complete("Correcting for the choice", list(tasks.values()))
    winners = {task: work.pieces.load(choice)["protocol"] for task, choice in tasks.items()}
    return comparison.tally_by_fold(winners.__getitem__), [
        comparison.protocols[place].described() | {"share": count / len(winners)}
        for place, count in sorted(Counter(winners.values()).items())
    ]
