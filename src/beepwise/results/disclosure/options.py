"""The column options that may be shared."""

from collections.abc import Mapping, Sequence
from typing import Any

from beepwise.diary.provenance import Reading
from beepwise.reading.columns import Columns


def shared_options(options: Mapping[str, Any], measured: Sequence[str], reading: Reading) -> dict[str, Any]:
    """Without the entries of `where` and `missing` that pick out a few people, or one of their cells.

    `measured` names the items and covariates.
    """
    shared, columns = dict(options), Columns.from_keywords(options)
    conditions = columns.conditions
    # Where nobody counted, a column's only value is known to be everyone's.
    common = reading.common_where
    if common is None:
        common = {name: each for name, each in conditions.items() if len(each) == 1}
    if common != conditions:
        shared["where"] = common
    coded = {name.casefold() for name in ["", *measured, *columns.parts, columns.outcome or "status"]}
    entries = columns.missing_codes
    codes = [entry for entry in entries if entry.rpartition("=")[0].casefold() in coded]
    if codes != entries:
        shared["missing"] = codes
    return {name: value for name, value in shared.items() if value or value == options[name]}
