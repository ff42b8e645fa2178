"""A report as HTML. Everything that a template prints is escaped."""

from html import escape

from jinja2 import Environment, PackageLoader, StrictUndefined

from beepwise.problems import Wording
from beepwise.reporting.cells import leaderboard_cells, shown
from beepwise.reporting.section import Report
from beepwise.words import counted


class _PageWording(Wording):
    def option(self, name: str) -> str:
        return f"<code>{name}</code>"

    def function(self, name: str) -> str:
        return f"<code>{super().function(name)}</code>"


def render(template: str, report: Report, **content: object) -> str:
    environment = Environment(
        loader=PackageLoader("beepwise.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {each.__name__: each for each in (shown, leaderboard_cells, counted)}
    environment.filters["as_html"] = lambda text: _PageWording().text(escape(text))
    environment.filters["kind"] = lambda block: type(block).__name__
    return environment.get_template(template).render(report=report, **content)
