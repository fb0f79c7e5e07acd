"""Fills ``page.html`` with the style, the scripts and the drawing."""

import base64
from importlib.resources import files
from pathlib import Path
from string import Template

import numpy as np
import orjson

from cadvision.geometry.footprints import main_body
from cadvision.io.files import whole_file
from cadvision.io.writers.markup import escape
from cadvision.structures.plan import Plan

_SCRIPTS = ("plan.js", "stage.js", "panel.js")


def write_viewer(plan: Plan, path: Path) -> None:
    def asset(name: str) -> str:
        return files(__package__).joinpath(name).read_text(encoding="utf-8")

    page = Template(asset("page.html")).substitute(
        title=escape(plan.source),
        style=asset("page.css"),
        script="\n".join(map(asset, _SCRIPTS)),
        # With no "<" in it, no name can close the element that holds the data.
        data=orjson.dumps(_data(plan)).decode().replace("<", "\\u003c"),
    )
    with whole_file(path) as scratch:
        scratch.write_text(page, encoding="utf-8")


def _data(plan: Plan) -> dict[str, object]:
    """Positions are metres from the middle of the view with y down, where 32 bits are plenty."""
    drawing, found, view = plan.flat, plan.footprints, main_body(plan.drawing).reshape(2, 2)
    stretch = plan.metres_per_unit * np.array([1, 1 if drawing.y_down else -1])

    def packed(values: np.ndarray, dtype: str) -> str:
        return base64.b64encode(values.astype(dtype).tobytes()).decode()

    return dict(
        size=((view[1] - view[0]) * plan.metres_per_unit).tolist(),
        classes=[dict(name=c.name, colour=c.colour, thing=c.thing) for c in drawing.classes.entries],
        symbols=plan.symbols,
        layers=list(drawing.layer_names),
        warnings=plan.warnings,
        points=packed((drawing.vertices - view.mean(0)) * stretch, "<f4"),
        corners=packed((found.corners - view.mean(0)) * stretch, "<f4"),
        offsets=packed(drawing.offsets, "<i4"),
        label=packed(drawing.label.clip(0), "<i2"),
        symbol=packed(np.where(drawing.symbol < 0, -1, np.searchsorted(found.id, drawing.symbol)), "<i4"),
        layer=packed(drawing.layer, "<i4"),
        metres=packed(plan.drawing.lengths * plan.metres_per_unit, "<f4"),
    )
