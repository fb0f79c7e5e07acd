"""Fills ``page.html`` with the style, the scripts and the result."""

from importlib.resources import files
from pathlib import Path
from string import Template

import orjson

from cadvision.io.files import whole_file
from cadvision.io.writers.markup import escape
from cadvision.structures.plan import Plan
from cadvision.visualization.viewer.payload import payload

_SCRIPTS = (
    *("geometry", "elements", "sheet", "edits", "plan", "copies", "look", "painter", "stage", "gestures"),
    *("tools", "card", "list", "panel", "tables", "app"),
)


def write_viewer(plan: Plan, path: Path) -> None:
    def asset(name: str) -> str:
        return files(__package__).joinpath(name).read_text(encoding="utf-8")

    sheet, data = plan.sheet, payload(plan) | dict(stem=path.stem.encode(errors="replace").decode())
    page = Template(asset("page.html")).substitute(
        title=escape(plan.source + f", page {sheet.page} of {sheet.pages}" * (sheet.pages > 1)),
        style=asset("page.css"),
        script="\n".join(asset(f"{name}.js") for name in _SCRIPTS),
        # With no "<" in it, no name can close the element that holds the data.
        data=orjson.dumps(data, option=orjson.OPT_SERIALIZE_NUMPY).decode().replace("<", "\\u003c"),
    )
    with whole_file(path) as scratch:
        scratch.write_text(page, encoding="utf-8")
