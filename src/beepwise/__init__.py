"""How well experience-sampling diaries tell groups apart, or predict a score.

The examples in this package carry on from here:

>>> import beepwise as bw
>>> small = {"people": 40, "days": 2, "beeps": 4, "effect": 3}
>>> diary, new_people = bw.read(bw.simulate(**small), items="down,anxious"), bw.simulate(**small, seed=1)
>>> study = bw.run(diary, repeats=1, quiet=True)
>>> model = bw.export(study, quiet=True)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from beepwise import events as events
from beepwise.events import Cancelled as Cancelled
from beepwise.problems import BeepwiseError as BeepwiseError

if TYPE_CHECKING:
    from beepwise.api.aggregate import aggregate as aggregate
    from beepwise.api.check import check as check
    from beepwise.api.models import export as export
    from beepwise.api.models import validate as validate
    from beepwise.api.monitor import monitor as monitor
    from beepwise.api.predict import predict as predict
    from beepwise.api.read import read as read
    from beepwise.api.results import Results as Results
    from beepwise.api.shorten import shorten as shorten
    from beepwise.api.simulate import simulate as simulate
    from beepwise.api.studies import demo as demo
    from beepwise.api.studies import plan as plan
    from beepwise.api.studies import report as report
    from beepwise.api.studies import run as run
    from beepwise.diary.diary import Diary as Diary
    from beepwise.model.file import load_model as load_model
    from beepwise.model.model import Model as Model

# Each name is loaded on first use, so that the help of a command need not wait for the numerical libraries.
_HOMES = {
    **{
        f"api.{verb}": (verb,)
        for verb in ("read", "check", "aggregate", "simulate", "predict", "monitor", "shorten")
    },
    "api.models": ("export", "validate"),
    "model.file": ("load_model",),
    "model.model": ("Model",),
    "api.studies": ("demo", "plan", "report", "run"),
    "diary.diary": ("Diary",),
    "api.results": ("Results",),
}
__all__ = ["BeepwiseError", "Cancelled", "events"]
__all__ += [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
