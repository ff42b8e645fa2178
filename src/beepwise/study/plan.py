"""A plan: which pipelines to run, and how to validate them."""

import tomllib
from importlib.resources import files
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, ValidationError

from beepwise.errors import PlanError
from beepwise.study.pipeline import Pipeline


class Plan(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    name: str = "custom"
    days: PositiveInt | Literal["all"] = "all"
    cutoff_rule: Literal["holdout", "training"] = "training"
    outer_folds: int = Field(5, ge=2)
    inner_folds: int = Field(10, ge=2)
    repeats: PositiveInt = 10
    seed: int = Field(0, ge=0)
    headline: str
    pipelines: list[str] = []
    settings: dict[str, dict[str, Any]] = {}

    def all_pipelines(self) -> list[Pipeline]:
        return [Pipeline.parse(name) for name in self.pipelines]


def load_plan(name: str, **changes: Any) -> Plan:
    source = files(__package__) / "plans" / f"{name}.toml"
    if not source.is_file():
        raise PlanError(f'There is no plan "{name}".')
    try:
        return Plan(**tomllib.loads(source.read_text()) | {k: v for k, v in changes.items() if v is not None})
    except ValidationError as error:
        raise PlanError("; ".join(f"{e['loc'][0]}: {e['msg']}" for e in error.errors())) from None
