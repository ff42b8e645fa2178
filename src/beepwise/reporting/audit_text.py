"""The audit of a diary as text for its owner. Unlike the report, it names people."""

from dataclasses import dataclass, field
from html import escape
from typing import Any

import pandas as pd

from beepwise.reporting.terminal import bullets
from beepwise.words import quoted

DAYS_SHOWN = 28


@dataclass(frozen=True, repr=False)
class Audit:
    """What `check` found. Print it to read it."""

    data: dict[str, Any]
    people: dict[str, list[str]] = field(default_factory=dict)
    """The ids of those left out, by reason, and of those with identical answers."""
    simulated: bool = False

    @property
    def concerns(self) -> list[str]:
        return [concern["text"] for concern in self.data["concerns"]]

    @property
    def compliance(self) -> pd.DataFrame:
        return pd.DataFrame(self.data["by_group"])

    @property
    def items(self) -> pd.DataFrame:
        columns = ["item", "answers", "velocities", "low", "high", "at_floor"]
        return pd.DataFrame(self.data["items"]).reindex(columns=columns)

    def __repr__(self) -> str:
        data, reading = self.data, self.data["reading"]
        read = [
            *(["These data are simulated."] if self.simulated else []),
            f"{reading['rows']:,} rows gave {data['answered_beeps']:,} answered beeps of {data['people']:,} "
            f"{'person' if data['people'] == 1 else 'people'}, at {data['beeps_per_day']} beeps a day.",
            *reading["notes"],
        ]
        left_out = [f"{count:,} rows: {reason}." for reason, count in reading["rows_left_out"].items()]
        for reason, count in reading["people_left_out"].items():
            left_out.append(f"{count:,} people: {reason}. {quoted(self.people.get(reason, []))}")
        concerns = list(self.concerns)
        if identical := self.people.get("identical answers"):
            concerns.append(f"Those with identical answers: {quoted(identical)}.")
        by_day = pd.DataFrame({group: pd.Series(shares) for group, shares in data["by_day"].items()})
        by_day = by_day.groupby(
            by_day.index // (step := -(-len(by_day) // DAYS_SHOWN) or 1) * step + 1
        ).mean()
        sections = {
            "Read": bullets(read),
            "Left out": bullets(left_out or ["Nothing."]),
            "Compliance, and usable pairs and triples of consecutive beeps": _table(self.compliance),
            "By site": _table(pd.DataFrame(data["by_site"])),
            "Compliance by day": _table(
                by_day.reset_index(names="from day" if step > 1 else "day"), list(by_day)
            ),
            "Items": _table(self.items),
            "Concerns": bullets(concerns or ["None."]),
        }
        return "\n\n".join(f"{title}\n{text}" for title, text in sections.items() if text)

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"


def _table(table: pd.DataFrame, shares: list[Any] | None = None) -> str:
    if table.empty:
        return ""
    shown = table.drop(columns="under_a_third", errors="ignore").astype(object)
    for name in shown.columns:
        pattern = "{:.0%}" if name in (shares or ["compliance", "at_floor"]) else "{:,.7g}"
        shown[name] = [
            cell if isinstance(cell, str) else "" if pd.isna(cell) else pattern.format(cell)
            for cell in shown[name]
        ]
    lines = shown.rename(columns=lambda name: name.replace("_", " ")).to_string(index=False).splitlines()
    return "\n".join(f"  {line}" for line in lines)
