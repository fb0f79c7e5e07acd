"""Stairs, lifts and escalators, each filling a space ``width`` by ``length`` from y = 0."""

import math

from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.pen import PI, Pen, Point

_WINDERS: list[list[Point]] = [[(1, 1)], [(1, 0.58), (0.58, 1)], [(1, 0.4), (1, 1), (0.4, 1)]]
"""Where the winding treads of half a landing end, in shares of its sides."""


def stairs(d: Dice, width: float, length: float) -> Pen:
    if width > 1.9 and length < 1.4 * width and d.chance(0.22):
        return _spiral(d, min(width, length) / 2)
    if width < 1.9 or length < 2.6 or d.chance(0.25 if width < 3 else 0.12):
        landing = d.maybe(0.6, 0, 0.25) * length
        return Pen().put(
            _flight(d, width, length - landing, d.chance(0.4), arrow=d.chance(0.6)), 0, landing / 2
        )
    if width > 3 and d.chance(0.3):
        return _round_a_well(d, width, length)
    return _quarter_turn(d, width, length) if d.chance(0.22) else _half_turn(d, width, length)


def _flight(d: Dice, width: float, length: float, broken: bool, arrow: bool = False) -> Pen:
    """Treads across x, climbing along y. A break line may cut them, hiding the rest or not."""
    going, x = d.pick(d(0.24, 0.31), d(0.2, 0.38)), width / 2
    nosing, stringer, boxed = d.maybe(0.2, 0.02, 0.05), d.maybe(0.3, 0.03, 0.08), d.chance(0.12)
    beyond, sides, slope = d.pick("gone", "drawn", "drawn", "dashed"), d.chance(0.4), d(0.3, 0.8)
    count = max(2, round(length / going))
    going, cut, pen = length / count, length * d(0.35, 0.7) if broken else math.inf, Pen()
    for step in range(count + 1):
        y = step * going
        end = min(x, max(-x, (cut - y) / slope * -1)) if broken else -x
        for level in {y, y + nosing}:
            if end < x:
                pen.line(end, level, x, level)
            if end > -x and beyond != "gone":
                pen.line(-x, level, end, level) if beyond == "drawn" else pen.dashed(
                    -x, level, end, level, 0.15
                )
        if boxed and step < count and y < cut:
            pen.line(-x, y, -x, y + going).line(x, y, x, y + going).line(-x, y + going, x, y + going)
    if broken:
        kink = [
            (-x, cut - x * slope),
            (-0.08, cut - 0.08 * slope),
            (-0.05, cut + 0.15),
            (0.05, cut - 0.15),
            (0.08, cut + 0.08 * slope),
            (x, cut + x * slope),
        ]
        for shift in {0, d.maybe(0.4, 0.05, 0.12)}:
            pen.put(Pen().path(kink), 0, shift)
    top = cut if broken and beyond == "gone" else length
    if stringer:
        pen.rect(-x, 0, stringer - x, top).rect(x - stringer, 0, x, top)
    elif sides:
        pen.line(-x, 0, -x, top).line(x, 0, x, top)
    if arrow:
        pen.line(0, -0.2, 0, top - 0.2).arrowhead(0, top - 0.2, PI / 2, d(0.15, 0.35), d.chance(0.5))
    return pen


def _half_turn(d: Dice, width: float, length: float) -> Pen:
    well, style, broken = d.maybe(0.85, 0.06, min(0.6, width / 5)), d.getrandbits(32), d.chance(0.5)
    side = (width - well) / 2
    top = length - min(side * d(0.85, 1.1), length * 0.35)
    start, x = min(d.maybe(0.7, 0.3, 1.8), top - 1.4), (side + well) / 2
    arrows = d.pick("none", "each", "round")
    pen = Pen().put(_flight(Dice(style), side, top - start, broken, arrows == "each"), x, start)
    pen.put(_flight(Dice(style), side, top - start, False, arrows == "each"), -x, start)
    for grow in d.pick((0,), (0, 0.05), (0, 0.06), (-0.02, 0.03, 0.07)):
        pen.rect(-well / 2 - grow, start - grow, well / 2 + grow, top + grow)
    if arrows == "round":
        turn = (top + length) / 2
        pen.path([(x, start - 0.3), (x, turn), (-x, turn), (-x, start)]).arrowhead(
            -x, start, -PI / 2, d(0.15, 0.4), d.chance(0.5)
        )
    if d.chance(0.25):
        winders = Pen().line(0, top, 0, length)
        for across, ahead in d.choice(_WINDERS):
            winders.line(well / 2, top, across * width / 2, top + ahead * (length - top))
        pen.put(winders.mirror())
    elif d.chance(0.15):
        pen.arc(0, top, width / 2, 0, PI, length - top)
    elif d.chance(0.25):
        pen.path([(-width / 2, top), (-width / 2, length), (width / 2, length), (width / 2, top)])
    return pen


def _round_a_well(d: Dice, width: float, length: float) -> Pen:
    """Three flights and two landings."""
    side, style, x = min(width, length) * d(0.26, 0.36), d.getrandbits(32), width / 2
    start, top = d.maybe(0.6, 0.1, 0.25) * length, length - side
    pen = (
        Pen().put(_flight(Dice(style), side, top - start, False, d.chance(0.3)), x - side / 2, start).mirror()
    )
    pen.put(_flight(Dice(style), side, width - 2 * side, False), side - x, length - side / 2, -PI / 2)
    for grow in d.pick((0,), (0, 0.05)):
        pen.rect(side - x + grow, start, x - side - grow, top - grow)
    return pen


def _quarter_turn(d: Dice, width: float, length: float) -> Pen:
    side, style, x = d(0.8, min(1.4, width / 2)), d.getrandbits(32), width / 2
    pen = Pen().put(_flight(Dice(style), side, length - side, False, d.chance(0.5)), side / 2 - x)
    pen.put(_flight(Dice(style), side, width - side, d.chance(0.3)), side - x, length - side / 2, -PI / 2)
    winders: list[list[Point]] = [[], [(0, 0)], [(0, 0.42), (0.42, 0)]]
    for corner in d.choice(winders):
        pen.line(side - x, length - side, corner[0] * side - x, length - corner[1] * side)
    return pen.path([(-x, length - side), (-x, length), (side - x, length)])


def _spiral(d: Dice, radius: float) -> Pen:
    inner, sweep, start = d.pick(d(0.05, 0.15), radius * d(0.2, 0.5)), d(1, 1.9) * PI, d(0, 2 * PI)
    pen, count = Pen().arc(0, 0, radius, 0, sweep), round(sweep * (radius + inner) / 2 / d(0.22, 0.3))
    pen.circle(0, 0, inner) if inner < 0.2 else pen.arc(0, 0, inner, 0, sweep)
    for step in range(count + 1):
        pen.rays(0, 0, inner, radius, 1, sweep * step / count)
    if d.chance(0.5):
        pen.arc(0, 0, radius - 0.05, 0, sweep)
    if d.chance(0.5):
        pen.arc(0, 0, middle := (radius + inner) / 2, 0, sweep).arrowhead(middle, 0, -PI / 2, 0.2)
    return Pen().put(pen, 0, radius, start)


def steps(d: Dice, width: float, length: float) -> Pen:
    """A few steps around a landing, as at an entrance."""
    pen, wrap = Pen(), d.chance(0.5)
    for step in range(d.randint(3, 5 if wrap else 10)):
        x, y = width / 2 + 0.3 * step * wrap, length + 0.3 * step
        pen.path([(-x, 0), (-x, y), (x, y), (x, 0)]) if wrap else pen.line(-x, y, x, y)
    return pen


def elevator(d: Dice, width: float, length: float) -> Pen:
    x, back, front, wall = (
        width / 2 - d(0.12, 0.35),
        d(0.3, 0.5),
        length - d(0.08, 0.25),
        d.maybe(0.4, 0.03, 0.06),
    )
    pen = Pen().rect(-x, back, x, front)
    if wall:
        pen.rect(wall - x, back + wall, x - wall, front - wall)
    if d.chance(0.85):
        pen.cross(wall - x, back + wall, x - wall, front - wall)
    if d.chance(0.8):
        pen.rect(-x * (share := d(0.4, 0.8)), back - 0.24, x * share, back - d(0.05, 0.12))
    if d.chance(0.3):
        pen.rect(-0.45, front + 0.02, 0, front + 0.05).rect(0, front + 0.02, 0.45, front + 0.05)
    if d.chance(0.3):
        pen.put(Pen().rect(x, length / 2 - 0.05, x + 0.1, length / 2 + 0.05).mirror())
    return pen


def escalator(d: Dice, width: float, length: float) -> Pen:
    x, rail, plate = width / 2, d(0.08, 0.2), d(0.8, 1.5)
    pen = (
        Pen()
        .rect(x - rail, 0.3, x, length - 0.3, d.pick(0, rail / 2))
        .line(x - rail / 2, 0.5, x - rail / 2, length - 0.5)
        .mirror()
    )
    pen.rect(-x, 0, x, length).rungs(rail - x, plate, x - rail, length - plate, d(0.3, 0.42))
    return pen.line(0, plate, 0, length / 2).arrowhead(0, length / 2, PI / 2, 0.3)


def parking_spot(d: Dice, width: float, length: float) -> Pen:
    x, pen = width / 2, Pen()
    pen.path([(-x, length), (-x, 0), (x, 0), (x, length)], d.chance(0.8))
    mark = d.pick("none", "slash", "vee", "stops", "bar")
    if mark == "slash":
        pen.line(-x, 0, x, length)
    elif mark == "vee":
        pen.path([(-x, length), (0, length * d(0, 0.8)), (x, length)])
    elif mark == "bar":
        pen.rect(0.25 - x, 0.6, x - 0.25, d(0.72, 0.85))
    elif mark == "stops":
        pen.put(Pen().rect(0.3, 0.7, 0.9, 0.85).mirror())
    return pen
