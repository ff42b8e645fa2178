"""Writing a page with its figures and tables. Everything that a template prints is escaped."""

from base64 import b64encode
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from beepwise.output.files import make_folder, write_text
from beepwise.output.spreadsheets import write_csv
from beepwise.reporting.cells import shown
from beepwise.reporting.figures.saving import save_figures
from beepwise.reporting.words import feature_label, interval, pipeline_label
from beepwise.words import counted, listed


def write_page(
    folder: Path,
    template: str,
    figures: Mapping[str, Callable[[], Figure | None]],
    tables: Mapping[str, pd.DataFrame],
    *,
    simulated: bool,
    **content: Any,
) -> list[str]:
    """Write report.html, figures/ and tables/. Gives the names of their files, with those that do not apply."""
    names = [f"tables/{name}.csv" for name in tables]
    names += [f"figures/{name}.{kind}" for name in figures for kind in ("svg", "png")]
    tables = {name: table for name, table in tables.items() if not table.empty}
    make_folder(folder / "figures")
    make_folder(folder / "tables")
    for name, table in tables.items():
        write_csv(table.assign(simulated=1) if simulated else table, folder / "tables" / f"{name}.csv")
    drawn = save_figures(figures, folder / "figures", simulated=simulated)
    images = {
        name: f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}" for name, svg in drawn.items()
    }
    write_text(
        folder / "report.html", render(template, images=images, tables=tables, simulated=simulated, **content)
    )
    return names


def render(template: str, **content: Any) -> str:
    environment = Environment(
        loader=PackageLoader("beepwise.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        each.__name__: each for each in (shown, counted, feature_label, interval, listed, pipeline_label)
    }
    return environment.get_template(template).render(**content)
