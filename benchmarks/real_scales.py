"""How the scale holds on altered copies of the real sheets in CADVISION_EXTERNAL_DATA."""

import json
import os
from collections.abc import Callable
from pathlib import Path

import numpy as np

import cadvision
from cadvision.datasets.plans.pen import PI, Pen
from cadvision.datasets.sheets.figure import drawing_of
from cadvision.evaluation.sheets import SCALE_TOLERANCE
from cadvision.geometry.footprints import main_body
from cadvision.io.readers import read_sheet
from cadvision.structures.drawing import Drawing
from cadvision.structures.sheet import Sheet


def buried(drawing: Drawing) -> Drawing:
    """Under 20,000 specks, and 2,000 arcs with a radius drawn in, like doors of 5 to 12 cm."""
    rng, pen = np.random.default_rng(0), Pen()
    spots = rng.uniform(*main_body(drawing).reshape(2, 2), (20_000, 2))
    for (x, y), size in zip(spots, rng.uniform(0.05, 0.12, 2000)):
        pen.arc(x, y, size, 0, PI / 2).line(x, y, x, y + size)
    pen.lines(np.hstack([spots, spots + rng.normal(0, 0.01, spots.shape)]))
    return Drawing.concatenate([drawing, drawing_of(pen)])


COPIES: dict[str, tuple[float, Callable[[Drawing], Drawing]]] = {
    "in centimetres": (0.01, lambda drawing: drawing),
    "in inches": (0.0254, lambda drawing: drawing),
    "in feet": (0.3048, lambda drawing: drawing),
    "in metres, buried in stipple and small arcs": (1.0, buried),
    "in units of 2 mm": (0.002, lambda drawing: drawing),
}
"""The metres in each copy's unit, and what is done to it. None has text, dimensions or a header."""


def main() -> None:
    data, spotter, drawings = Path(os.environ["CADVISION_EXTERNAL_DATA"]), cadvision.SpottingInferencer(), {}
    for path in sorted([*data.glob("plans/*.dxf"), *data.glob("sheets/*.dxf")]):
        truth = json.loads(path.with_suffix(".sheet.json").read_bytes())
        if any(view["kind"] == "plan" for view in truth["views"]):
            drawings[path.stem] = read_sheet(path).drawing.replace(metres_per_unit=truth["metres_per_unit"])
    print("| Copy | Right | Right and sure | Wrong and sure | Wrong |\n|---|---|---|---|---|")
    for title, (metres, change) in COPIES.items():
        rows = []
        for name, drawing in drawings.items():
            copy = change(drawing.in_metres()).transform(np.eye(2) / metres).replace(metres_per_unit=None)
            scale = spotter(Sheet(copy), phases=["survey"]).scale
            rows.append((name, abs(scale.metres_per_unit / metres - 1) <= SCALE_TOLERANCE, scale))
        right = [scale.sure for _, is_right, scale in rows if is_right]
        wrong = {f"{name} ({scale.name})": scale.sure for name, is_right, scale in rows if not is_right}
        print(
            f"| {title} | {len(right)} | {sum(right)} | {sum(wrong.values())} | {', '.join(wrong)} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
