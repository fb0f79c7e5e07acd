"""Doors, for an opening ``width`` wide in a wall ``thick``. They open towards +y."""

import math

from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.pen import PI, Pen

_DOUBLE_ACTING = 0.05
_SWINGS = {"arc": 17, "loose": 2, "dashed": 2, "chord": 1, "none": 1.8}
_LEAVES = {"open": 16, "open and shut": 3, "shut, with a line for open": 1.5, "shut": 0.9}
_SLIDERS = {"lapped": 6, "pocket": 2, "on the face": 1.5}


def single_door(d: Dice, width: float, thick: float) -> Pen:
    pen, jamb = _frame(d.fork(), width, thick)
    light = d.maybe(0.25, 0.2, 0.35) * (width > 1.05)
    if light:
        pen.rect(width / 2 - jamb - light, -0.03, width / 2 - jamb, 0.03).line(
            width / 2 - jamb - light, 0, width / 2 - jamb, 0
        )
    leaf = _leaf(d, width - 2 * jamb - light, thick)
    return pen.put(leaf.put(leaf, sy=-1) if d.chance(_DOUBLE_ACTING) else leaf, jamb - width / 2)


def double_door(d: Dice, width: float, thick: float) -> Pen:
    pen, jamb = _frame(d.fork(), width, thick)
    style, clear = d.getrandbits(32), width - 2 * jamb
    share = d(0.6, 0.78) if width < 1.45 and d.chance(0.35) else 0.5
    leaves = Pen().put(_leaf(Dice(style), clear * share, thick), -clear / 2)
    leaves.put(_leaf(Dice(style), clear * (1 - share), thick), clear / 2, sx=-1)
    return pen.put(leaves.put(leaves, sy=-1) if d.chance(0.1) else leaves)


def sliding_door(d: Dice, width: float, thick: float) -> Pen:
    pen, jamb = _frame(d.fork(), width, thick) if d.chance(0.4) else (Pen(), 0.0)
    if width < 1.6 and (kind := d.weighted(_SLIDERS)) != "lapped":
        return pen.put(_one_slider(d, width, thick, kind == "pocket"))
    leaf, lap, stile = d(0.03, 0.06), d(0.02, 0.12), d.maybe(0.25, 0.04, 0.08)
    arrows, gap, ajar = d.chance(0.35), d.maybe(0.3, 0.005, 0.02), d.maybe(0.3, 0.1, 0.5)
    sides = [0, -1, -1, 0] if width > 2.3 else [0, -1] if width > 0.85 or d.chance(0.5) else [0]
    step = (width - 2 * jamb) / len(sides)
    for index, side in enumerate(sides):
        x = jamb - width / 2 + (index - ajar * (index == len(sides) - 1)) * step
        x0, x1, y = x - lap * (index > 0), x + step + lap * (index < len(sides) - 1), side * (leaf + gap)
        pen.rect(x0, y, x1, y + leaf)
        if stile:
            pen.line(x0 + stile, y, x0 + stile, y + leaf).line(x1 - stile, y, x1 - stile, y + leaf)
        if arrows:
            y = (thick / 2 + 0.08) * (1 + 2 * side)
            pen.line(x + 0.25 * step, y, x + 0.75 * step, y).arrowhead(x + 0.75 * step, y, 0, 0.1, False)
    return pen


def _one_slider(d: Dice, width: float, thick: float, pocket: bool) -> Pen:
    """A leaf that runs into the wall or along its face, drawn partly open."""
    half, start = d(0.015, 0.025), width * (d.maybe(0.8, 0.2, 0.8) - 0.5)
    y = 0 if pocket else thick / 2 + half + d(0.005, 0.03)
    pen = Pen().rect(start, y - half, start + width, y + half)
    if d.chance(0.4):
        pen.dashed(-width / 2, y, start + 1e-3, y, 0.12)
    if d.chance(0.5):
        level = thick / 2 + 0.15
        pen.line(-0.2, level, 0.25, level).arrowhead(0.25, level, 0, 0.1, d.chance(0.5))
    return pen


def folding_door(d: Dice, width: float, thick: float) -> Pen:
    both, angle, leaf = d.chance(0.5), d(0.35, 1.2), d.maybe(0.55, 0.02, 0.04)
    span = width / (1 + both)
    count = 2 * max(1, round(span / d.pick(d(0.6, 1.0), d(0.6, 1.5), d(0.25, 0.5))))
    size, pen = span / count, Pen()
    for index in range(count):
        panel = Pen().rect(0, 0, size, leaf) if leaf else Pen().line(0, 0, size, 0)
        x, y = -width / 2 + index * size * math.cos(angle), index % 2 * size * math.sin(angle)
        pen.put(panel, x, y, -angle if index % 2 else angle)
    if both:
        pen.mirror()
    return pen.line(-width / 2, 0, width / 2, 0) if d.chance(0.4) else pen


def revolving_door(d: Dice, width: float, thick: float) -> Pen:
    radius, half, wings, start = width / 2, d(0.7, 1.05), d.pick(3, 4, 4), d(0, PI)
    pen = Pen().arc(0, 0, radius, -half, half)
    if d.chance(0.7):
        pen.arc(0, 0, radius - d(0.03, 0.07), -half, half)
    pen.mirror().circle(0, 0, d(0.04, 0.15))
    if d.chance(0.4):
        pen.circle(0, 0, radius - 0.08)
    wing = (
        Pen().rect(0.05, -0.02, radius - 0.08, 0.02) if d.chance(0.6) else Pen().line(0, 0, radius - 0.05, 0)
    )
    for index in range(wings):
        pen.put(wing, angle=start + 2 * PI * index / wings)
    return pen


def rolling_door(d: Dice, width: float, thick: float) -> Pen:
    y, depth, dash, half = thick / 2 + d(0.02, 0.08), d(0.1, 0.4), d(0.15, 0.4), width / 2 + 0.06
    pen = Pen().rect(half - 0.08, y - 0.03, half + 0.04, y + d(0.06, 0.12)).mirror()
    if d.chance(0.5):
        return pen.dashed(-half, y, half, y, dash).dashed(-half, y + depth, half, y + depth, dash)
    pen.line(-half, y, half, y).dashed(-half, y + 0.05, half, y + 0.05, dash)
    return pen.line(0, y + 0.7, 0, y + 0.1).arrowhead(0, y + 0.1, -PI / 2, 0.2)


def opening(d: Dice, width: float, thick: float) -> Pen:
    dash, half, y = d(0.1, 0.25), width / 2, max(thick, 0.1) / 2
    pen = Pen().dashed(-half, y, half, y, dash).dashed(-half, -y, half, -y, dash)
    return pen.cross(-half, -y, half, y) if d.chance(0.25) else pen


def _leaf(d: Dice, width: float, thick: float) -> Pen:
    """A leaf and its swing, hinged at x = 0."""
    angle = math.radians(
        d.weighted({90.0: 14, 45.0: 1.7, 30.0: 1.2, 60.0: 1.2, d(15, 100): 2.5, d(100, 180): 0.2})
    )
    depth, hinge = d.maybe(0.7, 0.02, 0.06), thick / 2 * d.pick(0, 0, 1, 1, 1, d(-1, 1))
    leaf = Pen().rect(0, -depth, width, 0) if depth else Pen().line(0, 0, width, 0)
    if depth and d.chance(0.15):
        leaf.rect(0.08, -depth * 0.7, width - 0.08, -depth * 0.3)
    if depth and d.chance(0.28):
        handle = Pen().rect(-0.01, 0, 0.01, 0.04)
        handle.circle(0, 0.05, 0.025) if d.chance(0.4) else handle.rect(
            -d(0.08, 0.14), 0.04, 0.012, 0.06, d.pick(0, 0.01)
        )
        leaf.put(handle, width - 0.07).put(handle, width - 0.07, -depth, sy=-1)
    pen = Pen().put(leaf, 0, d.maybe(0.15, -0.03, 0.03), angle)
    swing, shown = d.weighted(_SWINGS), d.weighted(_LEAVES)
    if shown.startswith("shut"):
        pen = Pen().put(leaf)
        if shown != "shut":
            pen.rays(0, 0, 0, width, 1, angle)
        elif not depth:  # a bare line across an opening is no door
            swing = "arc"
    if swing == "arc":
        pen.arc(0, 0, width, 0, angle - d.pick(0, depth / width))
    elif swing == "loose":
        pen.bow(
            width,
            -d.pick(0, hinge),
            width * math.cos(angle),
            width * math.sin(angle),
            math.tan(angle / 4) * d(0.7, 1.2),
        )
    elif swing == "dashed":
        for step in range(count := d.randint(5, 18)):
            pen.arc(0, 0, width, angle * step / count, angle * (step + 0.65) / count)
    elif swing == "chord":
        pen.line(width, 0, width * math.cos(angle), width * math.sin(angle))
    if shown == "open and shut":
        pen.put(leaf)
    elif d.chance(0.06):
        pen.line(0, 0, width, 0)
    return Pen().put(pen, 0, hinge)


def _frame(d: Dice, width: float, thick: float) -> tuple[Pen, float]:
    """Jambs, casings and threshold, and how much of the opening each jamb takes."""
    kind = d.weighted({"none": 10, "post": 3, "lining": 3, "profile": 3, "line": 1, "stud": 1.5})
    jamb = 0.0 if kind in ("none", "line") else d(0.025, 0.07)
    pen, x, y = Pen(), width / 2, max(thick / 2, 0.03)
    if kind == "line":
        pen.line(x, -y, x, y)
    elif kind == "stud":
        pen.rect(x - jamb, -(half := d(0.04, 0.08)), x, half).line(x - jamb, 0, x, 0)
    elif kind == "post":
        top = d.pick(y, 0.04)
        pen.rect(x - jamb, top - d(0.05, 0.12), x, top)
    elif kind == "lining":
        pen.rect(x - jamb, -y - (lip := d.maybe(0.5, 0.005, 0.025)), x, y + lip)
    elif kind == "profile":
        inner, stop, lip = x - jamb, d(0.01, 0.02), d(0.012, 0.03)
        pen.path(
            [
                (x, -y),
                (inner, -y),
                (inner, -y / 2),
                (inner - stop, -y / 2),
                (inner - stop, y - 0.04),
                (inner, y - 0.04),
                (inner, y),
                (x, y),
            ],
            True,
        )
        casing = Pen().rect(inner + 0.005, y, x + d(0.02, 0.07), y + lip, 0, d.maybe(0.4, 0.005, 0.012))
        pen.put(casing).put(casing, sy=-1)
    pen.mirror()
    for level in d.weighted({(): 12, (-y,): 2, (y,): 1, (0,): 1, (-y, y): 3, (-y, 0, y): 0.5}):
        pen.line(-x, level, x, level)
    return pen, jamb
