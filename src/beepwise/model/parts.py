"""The parts of a model's description."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Tail = Literal["none", "short", "long"]


class Plain(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Item(Plain):
    low: float
    high: float
    is_declared: bool
    """If not, the ends are those that five training people reached, on this item or on those like it."""
    mean: float
    tails: tuple[Tail, Tail] = ("none", "none")
    """How far a few training people went below `low`, and above `high`."""


class Covariate(Plain):
    levels: list[str] | None = None
    codes: list[float] | None = None
    """The values of a number that takes only a few."""
    has_rare_codes: bool = False
    """Whether some training people had codes that are not listed."""
    mean: float | None = None
    sd: float | None = None


class Schedule(Plain):
    first_day: int = 1
    days: int | Literal["all"]
    """From `first_day` on."""
    usual_days: float
    beeps_per_day: int
    fewest_answers: int

    @property
    def stretch(self) -> str:
        """In words."""
        if self.days == "all":
            return "all days" if self.first_day == 1 else f"the days from day {self.first_day} on"
        return f"days {self.first_day} to {self.first_day + self.days - 1}"
