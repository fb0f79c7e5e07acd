"""Background that is larger than a symbol: stray lines, tables and elevations."""

import numpy as np

from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.pen import PI, Pen
from cadvision.datasets.plans.symbols import clutter, surfaces


def stray(d: Dice, width: float, height: float) -> Pen:
    """Lines of no class, about the centre of a room: beams, ceilings, section lines, revision clouds."""
    x, y, kind = (
        width / 2,
        height / 2,
        d.pick(
            "doodle",
            "line",
            "bend",
            "ceiling",
            "cloud",
            "beam",
            "hole",
            "figure",
            "stipple",
            "pipe",
            "measure",
            "measure",
            "box",
            "zigzag",
            "hook",
            "duct",
            "circle",
        ),
    )
    if kind in ("zigzag", "hook", "duct"):
        pen = surfaces.hook(d) if kind == "hook" else getattr(surfaces, kind)(d, x * d(0.5, 2))
        return Pen().put(pen, d(-x, 0), d(-y, y), d.pick(0, PI / 2))
    if kind == "circle":  # room for a wheelchair to turn
        return Pen().circle(d(-x, x) / 2, d(-y, y) / 2, d(0.6, 0.95))
    if kind == "figure":
        return Pen().put(clutter.figure(d), d(-x, x) / 2, d(-y, y) / 2, d(0, 2 * PI))
    if kind == "stipple":
        return clutter.stipple(d, min(x, 1.5), min(y, 1.5))
    if kind == "box":
        return Pen().put(clutter.shaft(d, d(0.2, 0.5), 0.1).rect(-0.5, -0.1, 0.5, 0.1), d(-x, x) / 2, y - 0.1)
    if kind == "pipe":
        pen, level, bend = Pen(), d(-y, y), d(-x, x)
        for shift in np.arange(d.pick(1, 1, 3)) * d(0.08, 0.3):
            pen.path([(-2 * x, level + shift), (bend - shift, level + shift), (bend - shift, y)]).circle(
                bend - shift, y, 0.06
            )
        return pen
    if kind == "measure":
        pen, stops, tick = Pen(), sorted([-x, x, *(d(-x, x) for _ in range(d.randint(0, 3)))]), d(0.04, 0.1)
        for stop in stops:
            pen.line(stop, -0.15, stop, d(0.15, 0.6))
            pen.line(stop - tick, -tick, stop + tick, tick) if tick > 0.055 else pen.arrowhead(
                stop, 0, 0, 0.15
            )
        return Pen().put(pen.path([(stop, 0) for stop in stops]), 0, d(-y, y))
    if kind == "doodle":
        return Pen().put(clutter.doodle(d), d(-x, x) * 0.7, d(-y, y) * 0.7)
    if kind == "line":
        return Pen().put(
            Pen().line(-x * d(0.5, 3), 0, x * d(0.5, 3), 0), 0, d(-y, y), d.pick(0, PI / 2, d(0, PI))
        )
    if kind == "bend":
        return Pen().path(
            [(-x * d(1, 2), level := d(-y, y)), (turn := d(-x, x), level), (turn, y * d(-2, 2))]
        )
    if kind == "ceiling":
        return Pen().rect(-x * (share := d(0.6, 0.9)), -y * share, x * share, y * share)
    if kind == "cloud":
        return clutter.cloud(d, d(0.8, 3), d(0.8, 2))
    if kind == "beam":
        return Pen().dashed(-x, 0, x, 0, dash := d(0.2, 0.6)).dashed(-x, 0.25, x, 0.25, dash)
    return Pen().put(clutter.shaft(d, d(0.15, 0.5), d(0.15, 0.5)), x - 0.5, y - 0.5)


def schedule(d: Dice) -> Pen:
    """A table of figures, a legend or a title block."""
    step, rows = d(0.25, 1.0), d.randint(3, 14)
    stops = np.cumsum([0, *(d(0.5, 3) for _ in range(d.randint(1, 6)))]).tolist()
    pen, content = (
        Pen().rect(0, 0, stops[-1], rows * step).rungs(0, 0, stops[-1], rows * step, step),
        d.pick("", "", "text", "legend"),
    )
    for stop in stops[1:-1]:
        pen.line(stop, 0, stop, (rows - d.pick(0, 0, 1, 2)) * step)
    for row in range(rows):
        if content == "legend":
            pen.put(clutter.fitting(d), stops[1] / 2, (row + 0.5) * step)
        elif content == "text":
            pen.put(
                clutter.text(d, step / 2, d.randint(2, 5)), d.choice(stops[:-1]) + step, (row + 0.5) * step
            )
    return pen


def elevation(d: Dice) -> Pen:
    """A façade, or a section with its slabs and the profile of a stair."""
    width, storey, floors, cut = d(6, 13), d(2.8, 3.6), d.randint(1, 3), d.chance(0.35)
    top, x, y = storey * floors, d(0.4, 1.0), d(1.1, 1.9)
    pen = Pen().rect(0, 0, width, top).line(-1.5, 0, width + 1.5, 0)
    pen.path([(-0.5, top), (width / 2, top + d(1, 3)), (width + 0.5, top)], True) if d.chance(
        0.5
    ) else pen.rect(-0.2, top, width + 0.2, top + 0.4)
    pane = (
        Pen()
        .rect(-x, 0, x, y)
        .rect(0.05 - x, 0.05, x - 0.05, y - 0.05)
        .bars(-x, 0.05, x, y - 0.05, d(0.5, 1))
    )
    pane.rect(-x - 0.08, -0.08, x + 0.08, 0) if d.chance(0.5) else pane.line(-x, y * 0.7, x, y * 0.7)
    if d.chance(0.3):  # cladding
        (pen.rungs if d.chance(0.6) else pen.bars)(d.maybe(0.5, 0, width / 2), 0, width, top, d(0.12, 0.35))
    for floor in range(floors):
        level = floor * storey
        pen.line(0, level, width, level)
        for left in np.arange(x + 0.6, width - x, 2 * x + d(0.6, 2)).tolist():
            pen.put(pane, left, level + 0.9)
        if cut:
            pen.line(0, level - 0.15, width, level - 0.15)
            pen.path(
                [(1 + 0.28 * (step // 2), level + storey / 16 * ((step + 1) // 2)) for step in range(33)]
            )
    return pen
