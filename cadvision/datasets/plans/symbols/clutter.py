"""Background that looks like symbols. All are centred on the origin."""

import math

import numpy as np

from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.pen import PI, Pen


def _polygon(radius: float, sides: int, start: float = 0.0) -> Pen:
    angles = [start + 2 * PI * index / sides for index in range(sides)]
    return Pen().path([(radius * math.cos(a), radius * math.sin(a)) for a in angles], True)


def text(d: Dice, height: float, letters: int) -> Pen:
    """Exploded lettering: strokes on a small grid, sparse like Latin letters or dense like Chinese ones."""
    pen, dense = Pen(), d.chance(0.25)
    width = height * (1 if dense else d(0.45, 0.7))
    for index in range(letters):
        left, at = (index - letters / 2) * width * 1.3, (d.randint(0, 2), d.randint(0, 2))
        for _ in range(d.randint(5, 9) if dense else d.randint(2, 4)):
            to = d.pick(
                ((at[0] + d.randint(1, 2)) % 3, at[1]),
                (at[0], (at[1] + d.randint(1, 2)) % 3),
                (2 - at[0], (at[1] + 1) % 3),
            )
            ends = (
                left + at[0] * width / 2,
                (at[1] - 1) * height / 2,
                left + to[0] * width / 2,
                (to[1] - 1) * height / 2,
            )
            pen.bow(*ends, 0 if dense else d.maybe(0.3, -0.8, 0.8))
            at = (d.randint(0, 2), d.randint(0, 2)) if dense else to
    return pen


def plant(d: Dice, radius: float) -> Pen:
    pen, kind = Pen(), d.pick("leaves", "spikes", "cloud", "fronds", "scribble")
    if kind == "cloud":
        return pen.put(cloud(d, radius, radius)).rays(0, 0, 0, radius * d(0.2, 0.9), d.randint(3, 9))
    if kind == "scribble":
        angles = np.linspace(0, 2 * PI * d.randint(1, 3), d.randint(50, 200)).tolist()
        return pen.path([((r := radius * d(0.45, 1)) * math.cos(a), r * math.sin(a)) for a in angles], True)
    leaf = Pen().line(0, 0, 1, 0)
    if kind == "leaves":
        leaf.bow(0.2, 0, 1, 0, bulge := d(0.15, 0.5)).bow(0.2, 0, 1, 0, -bulge)
    elif kind == "fronds":
        for x in np.linspace(0.25, 0.9, d.randint(5, 12)).tolist():
            leaf.path([(x + 0.1, 0.2 * (1.2 - x)), (x, 0), (x + 0.1, -0.2 * (1.2 - x))])
    for _ in range(d.randint(20, 70) if kind == "spikes" else d.randint(6, 16)):
        pen.put(leaf, angle=d(0, 2 * PI), sx=(size := radius * d(0.55, 1)), sy=size)
    return pen.circle(0, 0, radius * 0.4) if d.chance(0.4) else pen


def cloud(d: Dice, rx: float, ry: float) -> Pen:
    pen, count = Pen(), d.randint(8, 22)
    angles = [2 * PI * (index + d(-0.3, 0.3)) / count for index in range(count)]
    for a, b in zip(angles, [*angles[1:], angles[0]]):
        pen.bow(rx * math.cos(a), ry * math.sin(a), rx * math.cos(b), ry * math.sin(b), d(0.3, 0.7))
    return pen


def car(d: Dice) -> Pen:
    x, y = d(0.82, 0.95), d(2.0, 2.4)
    pen = (
        Pen()
        .bow(x * 0.85, -y * 0.55, x * 0.85, y * 0.4, -0.05)
        .rect(x, y * 0.3, x + 0.14, y * 0.36, 0.03)
        .line(x * 0.8, y * 0.45, x * 0.6, y * 0.95)
        .mirror()
    )
    for level, bulge in ((0.42, -0.25), (0.15, -0.15), (-0.45, 0.12), (-0.68, 0.2)):
        pen.bow(-x * 0.8, level * y, x * 0.8, level * y, bulge)
    pen.rect(-x, -y, x, y, d(0.2, 0.5), d(0.3, 0.7))
    if d.chance(0.5):  # lamps, bumpers and window frames
        lamps = (
            Pen()
            .rect(x * 0.4, y * 0.88, x * 0.8, y * 0.95, 0.04)
            .rect(x * 0.4, -y * 0.96, x * 0.85, -y * 0.9, 0.03)
        )
        pen.put(pen, sx=d(0.85, 0.95), sy=d(0.92, 0.98)).put(lamps.mirror())
    return pen


def fitting(d: Dice) -> Pen:
    """A lamp, socket, switch, drain or vent."""
    radius, kind = d(0.05, 0.25), d.pick("lamp", "socket", "switch", "panel", "vent", "half", "drain")
    if kind == "lamp":
        return (
            Pen()
            .circle(0, 0, radius)
            .rays(0, 0, 0, radius * d.pick(1, 1.4), d.pick(2, 3, 4, 4), d.pick(0, PI / 4))
        )
    if kind == "socket":
        return (
            _polygon(radius * 0.7, 3)
            .line(-radius * 0.35, 0, -2 * radius, 0)
            .line(0, 0, radius * d(0.1, 1.2), 0)
        )
    if kind == "switch":
        return (
            Pen()
            .circle(0, 0, radius / 3)
            .path([(radius / 3, 0), (1.5 * radius, 0), (1.5 * radius, radius / 2)])
        )
    if kind == "half":
        return Pen().arc(0, 0, radius, 0, PI).line(-radius, 0, radius, 0).line(0, radius, 0, 2 * radius)
    if kind == "drain":
        return (
            Pen()
            .circle(0, 0, radius / 2)
            .circle(0, 0, radius / 3)
            .bars(-radius / 3, -radius / 4, radius / 3, radius / 4, 0.03)
        )
    if kind == "panel":
        return (
            Pen()
            .rect(-2 * radius, -radius * 0.6, 2 * radius, radius * 0.6)
            .line(-2 * radius, -radius * 0.6, 2 * radius, radius * 0.6)
        )
    return Pen().square(0, 0, radius).square(0, 0, radius * 0.5).cross(-radius, -radius, radius, radius)


def tag(d: Dice) -> Pen:
    """A frame for a label, a level mark, a section mark or a north point. Their text is seldom exploded."""
    size = d(0.18, 0.65)
    kind = d.pick(
        "box", "box", "box", "square", "pill", "circle", "polygon", "level", "section", "leader", "oval"
    )
    if kind in ("box", "pill"):
        pen = Pen().rect(-size * 1.5, -size / 2, size * 1.5, size / 2, size * (kind == "pill"))
        return pen.line(-size * 1.5, 0, size * 1.5, 0) if d.chance(0.15) else pen
    if kind == "square":
        return Pen().square(0, 0, size)
    if kind in ("circle", "oval"):
        pen = Pen().circle(0, 0, size, size * (1 if kind == "circle" else 0.55))
        return pen.line(-size, 0, size, 0) if d.chance(0.3) else pen
    if kind == "polygon":
        return _polygon(size, d.pick(3, 4, 6, 6, 8))
    if kind == "level":
        return Pen().path([(size * d(2, 5), size / 2), (-size / 2, size / 2), (0, 0), (size / 2, size / 2)])
    if kind == "section":
        return Pen().circle(0, 0, size).path([(-1.41 * size, 0), (0, 1.41 * size), (1.41 * size, 0)], True)
    x, y = d(0.5, 3), d(-2, 2)
    return (
        Pen()
        .bow(0, 0, x, y, d.maybe(0.4, -0.3, 0.3))
        .line(x, y, x + d(0.3, 2), y)
        .arrowhead(0, 0, math.atan2(-y, -x), size / 2)
    )


def doodle(d: Dice) -> Pen:
    """Something unheard of: equipment, a person, a logo."""
    pen, size = Pen(), d(0.2, 0.9)
    for _ in range(d.randint(1, 5)):
        x, y = d(-size, size), d(-size, size)
        for _ in range(d.randint(2, 14)):
            to = (
                min(size, max(-size, x + d(-0.3, 0.3))) + d(0, 0.01),
                min(size, max(-size, y + d(-0.3, 0.3))),
            )
            pen.bow(x, y, *to, d.maybe(0.5, -0.6, 0.6))
            x, y = to
    return pen


def shaft(d: Dice, x: float, y: float) -> Pen:
    """A hole in the floor."""
    pen = Pen().rect(-x, -y, x, y) if d.chance(0.6) else Pen()
    return pen.cross(-x, -y, x, y) if d.chance(0.4) else pen.path([(-x, -y), (-x * 0.6, y * 0.6), (x, y)])


def screen(d: Dice) -> Pen:
    """A display or a board on a wall."""
    x = d(0.4, 1.2)
    pen = Pen().line(x * 0.6, 0.2, x * 1.1, d(0.4, 0.7)).mirror() if d.chance(0.5) else Pen()
    return pen.rect(-x, 0, x, d(0.03, 0.1))


def radiator(d: Dice) -> Pen:
    x, y = d(0.3, 0.7), d(0.03, 0.08)
    pen = Pen().rect(-x, -y, x, y)
    return pen.bars(-x, -y, x, y, d(0.04, 0.1)) if d.chance(0.6) else pen.line(-x, -y, x, y)


def curtain(d: Dice) -> Pen:
    step, pen, count = d(0.04, 0.09), Pen(), d.randint(6, 14)
    for index in range(count):
        pen.bow(index * step - 0.9, 0, (index + 1) * step - 0.9, 0, (-1) ** index)
    return pen.line(count * step - 0.9, 0, 0, 0).arrowhead(0, 0, 0, 0.1, False)


def figure(d: Dice) -> Pen:
    """A person seen from above, perhaps in a wheelchair with its turning circle."""
    pen = Pen().circle(0.08, 0.25, 0.05, 0.13).bow(0.22, 0, 0.15, 0.3, 0.2)
    if d.chance(0.6):
        pen.rect(0.27, -0.3, 0.31, 0.3, 0.015).rect(0.33, -0.25, 0.345, 0.25).rect(0.05, 0.45, 0.2, 0.6)
    pen.mirror().circle(0, 0, 0.09, 0.11).circle(0, -0.02, 0.24, 0.12).put(doodle(d), sx=0.4, sy=0.4)
    return pen.circle(0, 0, 0.75) if d.chance(0.4) else pen


def stipple(d: Dice, x: float, y: float) -> Pen:
    """The specks and chips of a concrete or gravel hatch."""
    pen = Pen()
    for _ in range(d.randint(20, 90)):
        speck = (
            _polygon(d(0.01, 0.04), 3, d(0, 2)) if d.chance(0.2) else Pen().line(0, 0, d(0.002, 0.02), 0.005)
        )
        pen.put(speck, d(-x, x), d(-y, y))
    return pen
