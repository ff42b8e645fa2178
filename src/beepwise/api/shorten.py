"""The verb that looks for a shorter diary."""

from collections.abc import Sequence
from numbers import Real
from pathlib import Path
from typing import Any

import pandas as pd

from beepwise.api.publishing import publish
from beepwise.api.studies import study_of
from beepwise.api.terminal import shown_progress
from beepwise.api.workers import executor_for
from beepwise.diary.options import as_list
from beepwise.errors import PlanError, unknown_name
from beepwise.files import user_path, write_json
from beepwise.spreadsheets import write_csv
from beepwise.study.claim import claimed_once, refuse_other_result, refuse_used
from beepwise.study.folder import Folder
from beepwise.study.pieces import PiecesInMemory
from beepwise.study.plan_file import load_plan
from beepwise.study.results import Results
from beepwise.study.shortening.search import PLAN, shortening_summary
from beepwise.study.work import Work

ASKED_BY_THE_PAPER = "suspicious"


def shorten(
    diary: Any,
    *,
    out: str | Path,
    loss: float = 0.02,
    without: str | Sequence[str] | None = None,
    repeats: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    quiet: bool = False,
    **columns: Any,
) -> Results:
    """Find the least burdensome protocol whose AUC is within `loss` of the full diary's, and write a report.

    `without` names items to leave out together in one more comparison. It defaults to "suspicious" where
    the diary has that item; an empty list asks for none.
    """
    if not isinstance(loss, Real) or not 0 <= loss < 0.5:
        raise PlanError(f"--loss is {loss!r}. Give a loss of AUC from 0 to below 0.5, such as 0.02.")
    folder = Folder(user_path(out))
    refuse_used(folder)
    study = study_of(diary, load_plan(PLAN, repeats=repeats, seed=seed), columns)
    if study.diary.options.get("composite"):
        raise PlanError(
            "shorten counts the questions that are asked, and a composite hides several. Give its parts as --items."
        )
    left_out = _items_to_leave_out(without, study.diary.items)
    with (
        shown_progress(quiet) as progress,
        executor_for(study, jobs, None, progress) as executor,
        claimed_once(folder),
    ):
        summary = shortening_summary(Work(study, PiecesInMemory(), executor, progress), float(loss), left_out)
        if without is None and summary["recommended"] is None:
            summary["without"] = None  # With nothing found, an item is named only on request.
        board = pd.DataFrame(
            [{"pipeline": summary["headline"]["pipeline"]} | row for row in summary["protocols"]]
        )
        write_csv(board.assign(simulated=1) if study.diary.simulated else board, folder.draft.leaderboard)
        write_json(folder.draft.summary, summary)
        refuse_other_result(folder)
        return publish(folder)


def _items_to_leave_out(without: str | Sequence[str] | None, items: tuple[str, ...]) -> tuple[str, ...]:
    spelling = {item.casefold(): item for item in items}
    if without is None:
        without = [ASKED_BY_THE_PAPER] if ASKED_BY_THE_PAPER in spelling and len(items) > 1 else []
    named = [name if name in items else spelling.get(name.casefold(), name) for name in as_list(without)]
    if unknown := [name for name in named if name not in items]:
        raise PlanError(f"--without: {unknown_name('item', unknown[0], items)}")
    if set(named) == set(items):
        raise PlanError(f"--without names every item ({', '.join(items)}). Keep at least one.")
    return tuple(dict.fromkeys(named))
