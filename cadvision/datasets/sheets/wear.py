"""Real sections and details are crowded and irregular. Without this, whatever is untidy would be a plan."""

import numpy as np
import shapely

from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.pen import Pen
from cadvision.datasets.plans.symbols import clutter
from cadvision.datasets.sheets import facades
from cadvision.datasets.sheets.figure import Figure, drawing_of
from cadvision.structures.classes import FLOORPLANCAD
from cadvision.structures.drawing import Drawing

ODDS = dict(worn=0.8, behind=0.35, fittings=0.55, objects=0.5, doubled=0.45, gaps=0.5, stretched=0.4)
_LOOSE = [
    FLOORPLANCAD.names.index(name) for name in ("chair", "sofa", "table", "sink", "toilet", "gas stove")
]


def worn(d: Dice, figure: Figure, floor: Drawing) -> Figure:
    """The figure with more in it, and with some of its lines doubled or missing."""
    if not d.chance(ODDS["worn"]):
        return figure
    rng, parts = np.random.default_rng(d.getrandbits(64)), [figure.drawing]
    x0, y0, x1, y1 = figure.body.bounds
    count = min(60, round(figure.body.area * d(0.03, 0.25)) + 2)
    if figure.to_scale and d.chance(ODDS["behind"]):
        parts.append(
            d.pick(facades.elevation, facades.section)(d).drawing.transform(np.eye(2), (d(-3, 3), 0))
        )
    if figure.what != "roof" and d.chance(ODDS["fittings"] * (1 if figure.to_scale else 0.4)):
        pen, levels = Pen(), [d(y0, y1) for _ in range(6)]
        for _ in range(count):
            pen.put(_fitting(d), d(x0, x1), d.choice(levels))
        parts.append(drawing_of(pen))
    if d.chance(ODDS["objects"]):
        symbols = np.unique(floor.symbol[np.isin(floor.label, _LOOSE)]).tolist()
        things = [drawing_of(d.pick(clutter.doodle, clutter.doodle, clutter.figure)(d)) for _ in range(3)]
        for symbol in d.sample(symbols, min(3, len(symbols))):
            own = floor.take(floor.symbol == symbol)
            things.append(Drawing.from_arrays(own.vertices - own.midpoints.mean(0), own.counts, own.sweep))
        parts += [
            d.choice(things).transform(np.diag([d(0.6, 1.6), d(0.5, 1.2)]), (d(x0, x1), d(y0, y1)))
            for _ in range(count // 2)
        ]
    if d.chance(ODDS["doubled"]):
        some = figure.drawing.take(rng.random(len(figure.drawing)) < d(0.3, 1))
        parts.append(some.transform(np.eye(2), (d(0.03, 0.25), d(0.03, 0.25))))
    added = Drawing.concatenate(parts).take(np.arange(len(figure.drawing), sum(map(len, parts))))
    inside = shapely.contains_xy(figure.body, *added.ends.transpose(2, 0, 1)).all(1)
    drawing = Drawing.concatenate([figure.drawing, added.take(inside)])
    if d.chance(ODDS["gaps"]):
        hole = np.hypot(*(drawing.midpoints - (d(x0, x1), d(y0, y1))).T) < d(0, 0.25) * min(x1 - x0, y1 - y0)
        drawing = drawing.take(~hole & (rng.random(len(drawing)) > d(0, 0.3)) | (np.arange(len(drawing)) < 4))
    figure = figure.replace(drawing=drawing)
    if d.chance(ODDS["stretched"]):
        grown = np.exp(d(-0.3, 1.1))
        return figure.moved(np.diag([grown * d(0.75, 1.3), grown])).replace(to_scale=False)
    return figure


def _fitting(d: Dice) -> Pen:
    """A beam, a post, a band, a cupboard, a screen, a grille or a balustrade, from the side."""
    width, height = d.pick(
        (d(0.2, 0.6), d(0.3, 0.8)), (d(0.1, 0.5), d(2, 9)), (d(2, 12), d(0.1, 0.6)), (d(0.5, 4), d(0.5, 2.6))
    )
    pen, box = Pen().rect(0, 0, width, height), (0, 0, width, height)
    match d.pick("plain", "plain", "framed", "bars", "rungs", "crosses", "arch"):
        case "framed":
            pen.rect(0.08, 0.08, width - 0.08, height - 0.08).bars(*box, d(0.4, 1.5))
        case "bars":
            pen.bars(*box, d(0.08, 0.6))
        case "rungs":
            pen.rungs(*box, d(0.08, 0.4))
        case "crosses" if height < 2.7:
            for left in np.arange(0, width - 0.5, 0.9).tolist():
                pen.cross(left, 0, left + 0.9, height).line(left, 0, left, height)
        case "arch":
            pen.bow(width, height, 0, height, d(0.2, 1))
    return pen
