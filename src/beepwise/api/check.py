"""The verb that audits a diary."""

from typing import Any

from beepwise.diary.audit.concerns import unvarying_people
from beepwise.diary.audit.describe import audit
from beepwise.events import Flag, Listener, OnEvent
from beepwise.reading.as_diary import as_diary
from beepwise.reporting.audit_text import AuditReport


def check(
    diary: Any, *, on_event: OnEvent | None = None, cancel: Flag | None = None, **columns: Any
) -> AuditReport:
    """What was read and left out, how well people answered, and what could mislead. Needs no outcome.

    Args:
        diary: A file, a table or a `Diary`.
        on_event, cancel, **columns: As for `read`.

    Example:
        >>> len(bw.check(diary).items)
        2
    """

    listener = Listener(on_event, cancel)
    with listener.stage("Reading"):
        diary = as_diary(diary, columns)
    with listener.stage("Checking"):
        identical = diary.people["person"][unvarying_people(diary)].tolist()
        return AuditReport(audit(diary), diary.outcome_facts(), diary.left_out, identical, diary.simulated)
