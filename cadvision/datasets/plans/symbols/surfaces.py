"""Background of repeated lines and large outlines, which looks like stairs, baths or doors."""

import numpy as np

from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.pen import PI, Pen
from cadvision.datasets.plans.symbols import clutter


def paving(d: Dice, width: float, depth: float) -> Pen:
    """Boards, slabs, bricks or rafters over a box from the origin."""
    pen = Pen().rect(0, 0, width, depth) if d.chance(0.7) else Pen()
    kind = d.pick("boards", "boards", "gapped boards", "slabs", "bond", "rafters", "setts")
    if kind == "boards":
        return pen.rungs(0, 0, width, depth, d(0.07, 0.16))
    if kind == "slabs":
        return pen.rungs(0, 0, width, depth, step := d(0.25, 0.8)).bars(0, 0, width, depth, step)
    if kind == "setts":
        step = d(0.25, 0.6)
        sett = Pen().path(
            [(0, 0.8 * step), (0, 0), (0.8 * step, 0), (0.8 * step, 0.8 * step)][: d.pick(3, 4)],
            d.chance(0.5),
        )
        column = Pen()
        for y in np.arange(0, depth - step, step).tolist():
            column.put(sett, 0, y)
        for x in np.arange(0, min(width, 5) - step, step).tolist():
            pen.put(column, x)
        return pen
    if kind == "bond":
        course, length = d(0.18, 0.45), d(0.6, 1.8)
        for index, y in enumerate(np.arange(0, depth - course, course).tolist()):
            pen.line(0, y + course, width, y + course)
            for x in np.arange((1 + index % 2) * length / 2, width, length).tolist():
                pen.line(x, y, x, y + course)
        return pen
    step, gap = (d(0.4, 0.9), d(0.04, 0.12)) if kind == "rafters" else (d(0.11, 0.2), d(0.01, 0.025))
    for x in np.arange(0, width, step).tolist():
        pen.rect(x, 0, x + gap, depth) if kind == "rafters" else pen.line(x, 0, x, depth).line(
            x + gap, 0, x + gap, depth
        )
    return pen


def pool(d: Dice) -> Pen:
    """Centred on the origin."""
    x, y, pen = d(1.8, 5), d(1.2, 2.4), Pen()
    radius, oval = d.pick(0, d(0.2, 1), y), d.chance(0.2)
    for grow in (0, *d.pick((), (0.3,), (0.25, 0.5))):
        pen.circle(0, 0, x + grow, y + grow) if oval else pen.rect(
            -x - grow, -y - grow, x + grow, y + grow, radius and radius + grow
        )
    for _ in range(d.pick(0, 3, 8)):
        pen.bow(left := d(-x, x) * 0.6, level := d(-y, y) * 0.7, left + d(0.3, 0.8), level, d(-0.4, 0.4))
    return pen.circle(0, 0, 0.1) if d.chance(0.4) else pen


def zigzag(d: Dice, length: float) -> Pen:
    """Insulation, a break line, a spring or a flexible duct, along x from the origin."""
    step, height = d(0.05, 0.3), d(0.05, 0.3)
    stops, pen = np.arange(0, length + 2 * step, step).tolist(), Pen()
    if d.chance(0.3):
        for index, stop in enumerate(stops):
            pen.bow(stop, 0, stop + step, 0, (-1) ** index)
        return pen
    return pen.path([(stop, index % 2 * height) for index, stop in enumerate(stops)])


def hook(d: Dice) -> Pen:
    """A line that ends in an arc: a bar's bend, a pipe's elbow or a curved leader."""
    radius, tail = d(0.08, 0.9), d(0.3, 2.5)
    pen = Pen().line(-tail, 0, 0, 0).arc(0, radius, radius, -PI / 2, d.pick(0, PI / 2, d(-0.8, 1.5)))
    return pen.arrowhead(-tail, 0, PI, d(0.1, 0.25)) if d.chance(0.4) else pen


def circuit(d: Dice) -> Pen:
    """A distribution board's diagram: a bus with a breaker on each way."""
    size, ways, bowed = d(0.3, 1.0), d.randint(3, 9), d.chance(0.5)
    way = Pen().line(0, 0, 1, 0).line(2, 0, d(3, 5), 0).circle(1, 0, 0.07).circle(2, 0, 0.07)
    way.bow(1, 0.1, 2, 0.1, -d(0.3, 0.9)) if bowed else way.line(1, 0, 1.9, d(0.3, 0.6))
    way.put(d.pick(clutter.fitting, hook)(d), 5, 0).put(clutter.text(d, 0.3, d.randint(1, 5)), 3, 0.4)
    pen = Pen().line(0, -0.5, 0, 1.3 * ways)
    for index in range(ways):
        pen.put(way, 0, 1.3 * index)
    return Pen().put(pen, sx=size, sy=size)


def swatches(d: Dice) -> Pen:
    """A legend's column of boxes, or a scale bar."""
    x, y, pen = d(0.3, 1.5), d(0.2, 0.9), Pen()
    step = y + d.maybe(0.7, 0.1, 0.5)
    for index in range(d.randint(3, 8)):
        pen.rect(0, index * step, x, index * step + y)
    return pen


def contours(d: Dice, width: float) -> Pen:
    """Wavy lines side by side, along x from the origin."""
    xs, pen, step = np.linspace(0, width, 30), Pen(), d(0.25, 1.2)
    wave = d(0.3, 1.5) * np.sin(xs * d(0.1, 0.5) + d(0, 6)) + 0.3 * np.sin(xs * d(0.5, 1.2))
    for index in range(d.randint(3, 8)):
        pen.path(np.column_stack([xs, wave * (1 + 0.15 * index) - index * step]).tolist())
    return pen


def duct(d: Dice, length: float) -> Pen:
    """A ventilation duct or a cable tray with its joints, along x from the origin."""
    half = d(0.08, 0.3)
    pen = Pen().rect(0, -half, length, half).bars(0, -half, length, half, d.pick(d(0.1, 0.2), d(0.8, 1.5)))
    return pen.put(clutter.fitting(d), length + 0.3)
