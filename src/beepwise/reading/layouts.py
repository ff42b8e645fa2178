"""What the ESM platforms call their columns. A layout fills in the options that the user left out."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Layout:
    name: str = ""
    marks: tuple[str, ...] = ()
    """Columns that, all together, give the platform away."""
    person: str | None = None
    time: tuple[str, ...] = ()
    scheduled: bool | None = None
    """Whether `time` is when a beep was due, with a row for each missed one, or when it was answered."""
    is_local: bool = False
    """Whether its epoch times show the local clock, not UTC."""
    response_time: str | None = None
    date_order: str | None = None
    form: str | None = None
    missed_forms: tuple[str, ...] = ()
    """What `form` may say, in place of the form's name, at a missed beep."""


LAYOUTS = (
    Layout(
        name="m-Path",
        marks=("connectionId", "timeStampScheduled"),
        person="connectionId",
        time=("timeStampScheduled",),
        scheduled=True,
        is_local=True,
        response_time="timeStampStart",
        form="questionListName",
    ),
    Layout(
        name="Ethica/Avicenna",
        marks=("ID", "Scheduled", "Response", "Duration"),
        person="ID",
        time=("Scheduled",),
        scheduled=True,
        response_time="Response",
    ),
    Layout(
        name="movisensXS",
        marks=("Participant", "Trigger_date", "Trigger_time", "Form"),
        person="Participant",
        time=("Trigger_date", "Trigger_time"),
        scheduled=True,
        form="Form",
        missed_forms=("Missing",),
    ),
    Layout(
        name="SEMA3",
        marks=("PARTICIPANT_ID", "SCHEDULED_TS"),
        person="PARTICIPANT_ID",
        time=("SCHEDULED_TS",),
        scheduled=True,
        response_time="STARTED_TS",
        date_order="dmy",
        form="SURVEY_NAME",
    ),
    Layout(
        name="REDCap", marks=("redcap_repeat_instance",), person="record_id", form="redcap_repeat_instrument"
    ),
    Layout(name="Qualtrics", marks=("ResponseId", "StartDate"), time=("StartDate",), scheduled=False),
    Layout(name="openESM", marks=("id", "day", "beep"), person="id"),
)

# Columns that look as if they had a role, and would give a wrong diary in it.
IMPOSTORS = {
    ("person", "responseid"): "names one response, not a person. Name the column that holds your own ids",
    ("beep", "redcap_repeat_instance"): "counts entries, so it hides missed beeps. Give `time` and `max_gap`",
    ("day", "redcap_repeat_instance"): "counts entries, so it hides missed days. Give `time`",
}


def recognise(header: Sequence[str]) -> Layout:
    present = {name.casefold() for name in header}
    return next((each for each in LAYOUTS if {mark.casefold() for mark in each.marks} <= present), Layout())
