"""The verb that looks for a shorter diary."""

from collections.abc import Sequence
from numbers import Real
from pathlib import Path
from typing import Any

import pandas as pd

from beepwise.api.progress import listening
from beepwise.api.publishing import folder_for, publish
from beepwise.api.results import Results
from beepwise.api.studies import study_of
from beepwise.api.workers import scheduler_for
from beepwise.events import Flag, OnEvent
from beepwise.execution.store import DiskStore
from beepwise.plans.file import load_plan
from beepwise.problems import Fix, PlanError, bad_value, unknown_name
from beepwise.reading.options import as_list
from beepwise.results.lock import claimed
from beepwise.results.settings import ShorteningSettings
from beepwise.shortening.search import PLAN, shortening_summary
from beepwise.study.cross_validation import CrossValidator

ASKED_BY_THE_PAPER = "suspicious"


def shorten(
    diary: Any,
    *,
    out: str | Path | None = None,
    loss: float = 0.02,
    without: str | Sequence[str] | None = None,
    repeats: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    quiet: bool = False,
    on_event: OnEvent | None = None,
    cancel: Flag | None = None,
    **columns: Any,
) -> Results:
    """Find the least burdensome protocol whose AUC or R² is within `loss` of the full diary's, and write a report.

    A search that was cut short carries on when it is called again.

    Args:
        diary: A file, a table or a `Diary`.
        out: The results folder. Default: a private temporary one.
        loss: How much of that the shorter diary may lose.
        without: Items to leave out together in one more comparison. Default: "suspicious", if that is an item.
        repeats: How often to repeat the cross-validation. Default: 3.
        seed, jobs, quiet, on_event, cancel: As for `run`.
        **columns: As for `read`.

    Example:
        >>> bw.shorten(diary, repeats=1, quiet=True).summary["full"]["answers"]
        16
    """
    if not isinstance(loss, Real) or not 0 <= loss < 0.5:
        raise bad_value("loss", loss, "a loss of AUC or R² from 0 to below 0.5, such as 0.02")
    with listening(quiet, on_event, cancel) as listener:
        study = study_of(diary, load_plan(PLAN, repeats=repeats, seed=seed), columns, listener)
        if study.diary.options.get("composite"):
            text = "`shorten()` counts the questions that are asked, and a composite hides several."
            raise PlanError(
                "composite", text, Fix("composite", remove=True, when="With its parts among the `items`")
            )
        left_out = _items_to_leave_out(without, study.diary.items)
        folder, sources = folder_for(out), [diary, columns.get("people_file")]
        asked = ShorteningSettings(loss=float(loss), without=sorted(left_out))
        with (
            scheduler_for(study, DiskStore(folder.pieces), listener, jobs) as scheduler,
            claimed(folder, study.as_read, study.plan, sources, asked),
        ):
            summary = shortening_summary(CrossValidator(study, scheduler), float(loss), left_out)
            if without is None and summary.recommended is None:
                # With nothing found, an item is named only on request.
                summary = summary.changed(without=None)
            board = pd.DataFrame(
                {"pipeline": summary.headline.pipeline} | row.as_data() for row in summary.protocols
            )
            board["recommended"] = board.pop("recommended")
            folder.draft.write(summary, board.assign(simulated=1) if summary.simulated else board)
            return publish(folder, listener)


def _items_to_leave_out(without: str | Sequence[str] | None, items: tuple[str, ...]) -> tuple[str, ...]:
    spelling = {item.casefold(): item for item in items}
    if without is None:
        without = [ASKED_BY_THE_PAPER] if ASKED_BY_THE_PAPER in spelling and len(items) > 1 else []
    named = [name if name in items else spelling.get(name.casefold(), name) for name in as_list(without)]
    if unknown := [name for name in named if name not in items]:
        raise PlanError("unknown-name", f"`without`: {unknown_name('item', unknown[0], items)}")
    if set(named) == set(items):
        raise PlanError("bad-value", f"`without` names every item ({', '.join(items)}). Keep at least one.")
    return tuple(dict.fromkeys(named))
