"""Changes that any symbol can take, so that a model learns a class's outline and not one family's details."""

import numpy as np

from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.pen import Pen
from cadvision.datasets.plans.symbols import clutter


def vary(d: Dice, symbol: Pen) -> Pen:
    """Stretch it, leave strokes out, repeat its outline inside, or add small parts."""
    x0, y0, x1, y1 = symbol.box
    x, y, rx, ry = (x0 + x1) / 2, (y0 + y1) / 2, (x1 - x0) / 2, (y1 - y0) / 2
    pen = Pen().put(symbol, -x, -y)
    if d.chance(0.2) and len(pen.strokes) > 7:
        pen = pen.only(np.array([index < 2 or d.chance(0.88) for index in range(len(pen.strokes))]))
    if d.chance(0.25) and len(pen.strokes) < 60:
        inset = d(0.008, 0.04)
        pen.put(pen, sx=1 - inset / max(rx, 0.1), sy=1 - inset / max(ry, 0.1))
    if d.chance(0.45):
        parts, size = Pen(), min(rx, ry, 0.4)
        for _ in range(d.randint(1, 4)):
            parts.put(_part(d, size * d(0.1, 0.5)), d(-0.8, 0.8) * rx, d(-0.8, 0.8) * ry, d.maybe(0.3, 0, 3))
        pen.put(parts.mirror() if d.chance(0.6) else parts)
    if d.chance(0.12):
        foot = Pen().square(rx - 0.05, ry - 0.05, d(0.015, 0.04), d.pick(0, 0.04)).mirror()
        pen.put(foot).put(foot, sy=-1)
    return Pen().put(pen, x, y, sx=1 - d.maybe(0.5, -0.05, 0.15), sy=1 - d.maybe(0.5, -0.05, 0.15))


def _part(d: Dice, size: float) -> Pen:
    kind = d.pick("ring", "box", "line", "curve", "scribble")
    if kind == "ring":
        return Pen().circle(0, 0, size, size * d.pick(1, d(0.4, 1)))
    if kind == "box":
        return Pen().rect(-size, -size * d(0.2, 1), size, size / 2, d.pick(0, size / 3))
    if kind == "scribble":
        return Pen().put(clutter.doodle(d), sx=size * 1.5, sy=size * 1.5)
    return Pen().bow(-size, 0, size, 0, d(-0.6, 0.6) * (kind == "curve"))
