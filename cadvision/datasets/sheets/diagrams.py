"""What shares a sheet and is no view of a whole building: details, tables, legends, circuits and frames."""

from itertools import pairwise

import numpy as np
import shapely

from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.pen import PI, Box, Pen
from cadvision.datasets.plans.regions import hatch, outline
from cadvision.datasets.plans.symbols import clutter
from cadvision.datasets.sheets import facades
from cadvision.datasets.sheets.figure import Figure
from cadvision.structures.drawing import Drawing


def detail(d: Dice) -> Figure:
    """Layers that meet at a joint, or a reinforced beam, with leaders."""
    pen, around, size = Pen(), Pen(), d(2, 7)
    if d.chance(0.3):
        depth = size * d(0.1, 0.6)
        pen.rect(0, 0, 2 * size, depth).rect(0.1, 0.1, 2 * size - 0.1, depth - 0.1)
        pen.bars(0.1, 0.1, 2 * size - 0.1, depth - 0.1, d(0.15, 0.8))
        for x in (0, 2 * size):
            pen.rect(x - 0.3, -d(0.5, 3), x + 0.3, depth + d(0, 2))
    else:
        for _ in range(d.randint(2, 4)):
            strip, level, length = Pen(), 0.0, size * d(0.4, 1.2)
            for _ in range(d.randint(1, 5)):
                layer = shapely.box(
                    -length * d(0, 1), level, length, level := level + d.pick(0.05, 0.2, d(0.2, 1))
                )
                strip.put(outline(layer)).put(
                    hatch(layer, d(0.08, 0.3), d(0, PI)) if d.chance(0.5) else Pen()
                )
            pen.put(strip, d(-1, 1), d(-size, size) / 2, d.pick(0, PI / 2, PI / 2, d(0, 0.7)))
    if d.chance(0.4):  # tall and thin, as a wall, a post or a meter box is
        pen = Pen().put(pen, sx=d(0.2, 0.6), sy=d(1, 2))
    x0, y0, x1, y1 = pen.box
    for _ in range(d.randint(0, 14)):
        pen.put(d.pick(clutter.doodle, clutter.fitting)(d), d(x0, x1), d(y0, y1), 0, grown := d(1, 3), grown)
    for level in np.linspace(y0, y1, d.randint(0, 8)).tolist():
        around.path([(d(x0, x1), level + d(-1, 1)), (x1 + 0.5, level), (x1 + 2, level)])
    return Figure.drawn(pen.circle(0, 0, 1.3 * size) if d.chance(0.1) else pen, around, what="detail")


def _grid(d: Dice, columns: list[float], rows: list[float]) -> Pen:
    pen = Pen().rect(0, 0, columns[-1], rows[-1])
    if d.chance(0.25):
        pen.rect(-0.15, -0.15, columns[-1] + 0.15, rows[-1] + 0.15)
    for x in columns[1:-1] * d.chance(0.85):
        pen.line(x, 0, x, d.pick(rows[-1], rows[-2]))
    for y in rows[1:-1] * d.chance(0.85):
        pen.line(d.pick(0, 0, 0, columns[1]), y, columns[-1], y)
    return pen


def table(d: Dice) -> Figure:
    """A table of figures or notes, whose lettering may be strokes."""
    step = np.exp(d(-1.4, 0.4))
    columns = np.cumsum([0, *(step * d(1.2, d.pick(3, 12)) for _ in range(d.randint(1, 9)))]).tolist()
    rows = np.cumsum([0, *(step * d.pick(1, 1, 1, 1, 2) for _ in range(d.randint(3, 28)))]).tolist()
    lettered = d.chance(0.4)
    pen = Pen() if lettered and d.chance(0.3) else _grid(d, columns, rows)
    words = [clutter.text(d, step / 2, d.randint(2, 7)) for _ in range(4 * lettered)]
    for left, right in pairwise(columns * lettered if lettered else []):
        for y in rows[:-1]:
            pen.put(d.choice(words), (left + right) / 2, y + step / 2)
    return Figure.drawn(pen, what="schedule")


def legend(d: Dice, floor: Drawing) -> Figure:
    """A key to a floor's own symbols, or to fittings, in a column or two."""
    step, count, across = d(0.7, 2.2), d.randint(3, 14), d.pick(1, 1, 2, 4)
    pitch, rows = step * d(1.5, 7), (np.arange(count + 1) * step).tolist()
    columns = sorted(
        {*(np.arange(across + 1) * pitch).tolist(), *(np.arange(across) * pitch + step).tolist()}
    )
    boxed, symbols = d.chance(0.7), np.unique(floor.symbol[floor.symbol >= 0]).tolist() * d.chance(0.6)
    pen, samples = _grid(d, columns, rows) if boxed else Pen(), []
    for x, y in np.indices((across, count)).reshape(2, -1).T * (pitch, step) + step / 2:
        sample = floor.take(floor.symbol == d.choice(symbols)) if symbols else None
        if sample is None or np.ptp(sample.bounds.reshape(2, 2), axis=0).max() > 1.2 * step:
            pen.put(clutter.fitting(d), x, y, 0, step, step)
        else:
            samples.append(sample.transform(np.eye(2), (x, y) - sample.bounds.reshape(2, 2).mean(0)))
    figure = Figure.drawn(pen.line(0, rows[-1], columns[-1], rows[-1]).line(0, 0, 0.01, 0), what="legend")
    plain = [Drawing.from_arrays(sample.vertices, sample.counts, sample.sweep) for sample in samples]
    return figure.replace(drawing=Drawing.concatenate([figure.drawing, *plain]))


def joinery(d: Dice) -> Figure:
    """A schedule of doors and windows from the front, some with their plans above."""
    columns = np.cumsum([0, *(d(2.8, 5) for _ in range(d.randint(2, 8)))]).tolist()
    rows = (np.arange(d.randint(2, 5)) * d(3.5, 6)).tolist()
    boxed, with_plans = d.chance(0.65), d.chance(0.5)
    pen = _grid(d, columns, rows) if boxed else Pen()
    for low, high in pairwise(rows):
        pen.rungs(0, low, columns[-1], low + 0.9, 0.3) if boxed and d.chance(0.6) else None
        for left, right in pairwise(columns):
            x, is_door = (left + right) / 2, d.chance(0.5)
            pen.put(facades.door(d) if is_door else facades.window(d, d(0.6, 2.6), d(0.6, 2)), x, low + 1)
            if with_plans:
                pen.rect(x - 0.9, high - 1, x - 0.45, high - 0.8).rect(
                    x + 0.45, high - 1, x + 0.9, high - 0.8
                )
                pen.line(x - 0.45, high - 0.9, x - 0.45, high).arc(x - 0.45, high - 0.9, 0.9, 0, PI / 2)
    grown = d.pick(1, 1, 2, d(1, 4))
    return Figure.drawn(Pen().put(pen, sx=grown, sy=grown), what="schedule")


def circuit(d: Dice) -> Figure:
    """A one-line diagram: a busbar whose branches have breakers, which are arcs of any size."""
    step, count, reach = d(0.35, 1.5), d.randint(4, 24), d(3, 9)
    radius, top = step * d(0.15, 0.45), (count - 1) * step
    branch = Pen().line(0, 0, reach * 0.3, 0).line(reach * 0.3 + 2 * radius, 0, reach, 0)
    branch.arc(reach * 0.3 + radius, 0, radius, 0, d.pick(PI, PI / 2)).put(
        clutter.fitting(d), reach * d(0.7, 1)
    )
    pen = Pen().line(0, 0, 0, top).put(branch, -reach, top / 2)
    for row in range(count):
        pen.put(branch, 0, row * step, sx=d.pick(1, 1, 1, 1, -1))
    if d.chance(0.5):
        pen.rect(-reach * 0.3, -step, reach * d(0.7, 1.2), top + step)
    return Figure.drawn(Pen().put(pen, angle=d.pick(0, 0, -PI / 2)), what="diagram")


def frame(d: Dice, box: Box) -> list[Figure]:
    """A border around this box, and perhaps a title block that touches it."""
    x0, y0, x1, y1 = box
    size, block = max(x1 - x0, y1 - y0), Pen()
    wide, tall = size * d(0.08, 0.35), size * d(0.04, 0.15)
    left, bottom = x1 - wide, y0 - tall
    if d.chance(0.35):  # a strip down the side
        left, wide, bottom, tall = x1, size * d(0.06, 0.14), y0, y1 - y0
    levels = sorted([0, tall, *(d(0, tall) for _ in range(d.randint(2, 5 + round(20 * tall / size))))])
    for low, high in pairwise(levels):
        block.rect(0, low, wide, high).bars(0, low, wide, high, wide / d.pick(1, 2, 4) * 1.5)
        if d.chance(0.3):
            block.put(
                clutter.text(d, min(0.6 * (high - low), wide / 10) + 0.01, 6), wide / 2, (low + high) / 2
            )
    x1, y0, gap = left + wide, bottom, size * d(0.004, 0.025)
    border = Pen().rect(x0, y0, x1, y1)
    if d.chance(0.7):
        border.rect(x0 - gap * d.pick(1, 3), y0 - gap, x1 + gap, y1 + gap)
    around = Figure.drawn(border, kind=None).replace(body=shapely.Polygon())
    return [around, *[Figure.drawn(Pen().put(block, left, bottom))] * d.chance(0.8)]
