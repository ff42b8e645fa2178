"""How well experience-sampling diaries separate cases from controls."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from beepwise.api.diaries import aggregate as aggregate
    from beepwise.api.diaries import check as check
    from beepwise.api.diaries import read as read
    from beepwise.api.diaries import simulate as simulate
    from beepwise.api.models import export as export
    from beepwise.api.models import predict as predict
    from beepwise.api.models import validate as validate
    from beepwise.api.monitor import monitor as monitor
    from beepwise.api.results import Results as Results
    from beepwise.api.shorten import shorten as shorten
    from beepwise.api.studies import demo as demo
    from beepwise.api.studies import plan as plan
    from beepwise.api.studies import report as report
    from beepwise.api.studies import run as run
    from beepwise.diary.diary import Diary as Diary
    from beepwise.events import Cancelled as Cancelled
    from beepwise.model.file import load_model as load_model
    from beepwise.model.model import Model as Model
    from beepwise.problems import BeepwiseError as BeepwiseError

# Each name is loaded on first use, so that `beepwise --help` need not wait for the numerical libraries.
_HOMES = {
    "api.diaries": ("aggregate", "check", "read", "simulate"),
    "api.models": ("export", "predict", "validate"),
    "api.monitor": ("monitor",),
    "api.shorten": ("shorten",),
    "model.file": ("load_model",),
    "model.model": ("Model",),
    "api.studies": ("demo", "plan", "report", "run"),
    "diary.diary": ("Diary",),
    "events": ("Cancelled",),
    "problems": ("BeepwiseError",),
    "api.results": ("Results",),
}
__all__ = sorted(name for names in _HOMES.values() for name in names)


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
