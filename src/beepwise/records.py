"""The typed parts of which summaries are made, and their form in JSON."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_serializer, model_validator

from beepwise.plain import plain

Number = Annotated[float, BeforeValidator(lambda value: math.nan if value is None else value)]
"""NaN where it is unknown or withheld. JSON has null for that."""


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval."""

    value: Number
    low: Number
    high: Number

    @property
    def is_known(self) -> bool:
        return not math.isnan(self.value)

    def named(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


UNKNOWN = Estimate(math.nan, math.nan, math.nan)


class Record(BaseModel):
    """In JSON, an estimate lies flat (`auc`, `auc_low`, `auc_high`), and a part that was not given is absent."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @classmethod
    def of(cls, **fields: Any) -> Self:
        """For fields that are only known as it runs. Those that are None are not given."""
        return cls(**{name: value for name, value in fields.items() if value is not None})

    def as_data(self) -> dict[str, Any]:
        """What the JSON holds."""
        return dict(plain(self.model_dump()))

    def changed(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    @model_validator(mode="before")
    @classmethod
    def _gather_estimates(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        estimates = {
            name: {"value": data[name], "low": data[f"{name}_low"], "high": data[f"{name}_high"]}
            for name in data
            if f"{name}_low" in data
        }
        without_field = {name: each for name, each in estimates.items() if name not in cls.model_fields}
        return {"estimates": without_field} | data | estimates

    @model_serializer(mode="wrap")
    def _flatten_estimates(self, serialise: Any) -> Any:
        flat: dict[str, Any] = {}
        by_outcome = flattened(getattr(self, "estimates", {}))
        for name, data in serialise(self).items():
            value = getattr(self, name)
            if isinstance(value, Estimate):
                flat |= by_outcome | value.named(name)
            elif name != "estimates" and (value is not None or name in self.model_fields_set):
                flat[name] = data
        return flat | by_outcome


class Scored(Record):
    """A record with estimates whose names depend on the kind of outcome."""

    estimates: dict[str, Estimate]

    @property
    def main(self) -> Estimate:
        """The estimate of the metric that ranks, which comes first."""
        return next(iter(self.estimates.values()))

    def with_estimates(self, estimates: Mapping[str, Estimate]) -> Self:
        return self.changed(estimates={**self.estimates, **estimates})


class OfMetric(Record):
    """A record with fields whose names in JSON hold that of the main metric, as `observed_auc` does."""

    IN_JSON: ClassVar[dict[str, str]]
    metric: str

    @model_validator(mode="before")
    @classmethod
    def _without_metric_in_names(cls, data: Any) -> Any:
        if not isinstance(data, dict) or "metric" in data:
            return data
        start = next(iter(cls.IN_JSON.values())).removesuffix("{}")
        metric = next((name.removeprefix(start) for name in data if name.startswith(start)), "")
        return (
            data
            | {"metric": metric}
            | {own: data.get(name.format(metric)) for own, name in cls.IN_JSON.items()}
        )

    @model_serializer(mode="wrap")
    def _flatten_estimates(self, serialise: Any) -> Any:
        fields = (each for each in serialise(self).items() if each[0] != "metric")
        return {self.IN_JSON.get(name, name).format(self.metric): value for name, value in fields}


def flattened(estimates: Mapping[str, Estimate]) -> dict[str, float]:
    return {key: value for name, each in estimates.items() for key, value in each.named(name).items()}
