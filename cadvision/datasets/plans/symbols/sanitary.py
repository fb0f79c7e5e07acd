"""Toilets, basins, baths and showers."""

import numpy as np

from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.pen import PI, Pen

_PLAIN = 0.25


def _bowl(d: Dice, x: float, back: float, front: float, kind: str) -> Pen:
    """A rounded outline ``2x`` wide between two values of y."""
    middle, half = (back + front) / 2, (front - back) / 2
    if kind == "oval":
        return Pen().circle(0, middle, x, half)
    if kind == "egg":
        waist = back + half * 0.75
        return Pen().arc(0, waist, x, 0, PI, front - waist).arc(0, waist, x, PI, 2 * PI, waist - back)
    if kind == "d":
        waist = max(back + 0.02, front - x * d(1, 1.4))
        return (
            Pen()
            .arc(0, waist, x, 0, PI, front - waist)
            .path([(-x, waist), (-x, back), (x, back), (x, waist)])
        )
    if kind == "taper":
        corners = [
            (-x * 0.65, back),
            (x * 0.65, back),
            (x * 1.1, middle + half * 0.2),
            (x * 0.55, front),
            (-x * 0.55, front),
            (-x * 1.1, middle + half * 0.2),
        ]
        return Pen().rounded(corners, [0.02, 0.02, *[d.pick(0.2, 0.2, 0)] * 4])
    return Pen().rect(-x, back, x, front, d(0.01, 0.07), d(0.02, x))


def _bowls(d: Dice, x: float, back: float, front: float, kind: str, insets: list[float]) -> Pen:
    style, pen = d.getrandbits(32), Pen()
    for inset in insets:
        pen.put(_bowl(Dice(style), x - inset, back + inset, front - inset, kind))
    return pen


def _tap(d: Dice) -> Pen:
    pen = Pen().rect(-0.015, -0.01, 0.015, d(0.08, 0.15), d.pick(0, 0.014)) if d.chance(0.7) else Pen()
    knob = Pen().circle(0, 0, d(0.015, 0.03)) if d.chance(0.75) else Pen().square(0, 0, 0.02)
    if d.chance(0.2):
        knob.rays(0, 0, 0, 0.035, 4)
    for x in d.pick((0,), (-0.08, 0.08), (-0.06, 0, 0.06)):
        pen.put(knob, x)
    return pen


def _drain(d: Dice, x: float, y: float) -> Pen:
    pen = Pen().circle(x, y, radius := d(0.015, 0.04))
    return pen.circle(x, y, radius * 0.6) if d.chance(0.3) else pen


def toilet(d: Dice) -> Pen:
    if d.chance(_PLAIN):
        return _plain_toilet(d)
    x, tank, length = d(0.16, 0.21), d.maybe(0.75, 0.1, 0.24), d(0.42, 0.54)
    kind, wide, radius = (
        d.pick("oval", "egg", "d", "d", "taper", "box"),
        d(0.18, 0.27),
        d.maybe(0.6, 0.01, 0.06),
    )
    gap = d.maybe(0.5, 0.01, 0.06) if tank else 0
    pen = _bowls(
        d, x, tank + gap, tank + length, kind, d.pick([0], [0], [0, d(0.02, 0.06)], [0, 0.015, 0.06])
    )
    if tank:
        pen.rect(-wide, 0, wide, tank, radius * d.pick(0, 1), radius)
        if d.chance(0.3):
            pen.rect(0.02 - wide, 0.02, wide - 0.02, tank - 0.02, radius)
        if d.chance(0.4):
            pen.circle(0, tank / 2, d(0.015, 0.03), 0.02)
    if kind in ("oval", "egg") or gap:
        pen.put(Pen().bow(x * d(0.5, 0.9), tank, x * 0.8, tank + gap + 0.1, d.maybe(0.5, -0.3, 0.3)).mirror())
    if d.chance(0.4):
        pen.put(
            _bowls(
                d,
                d(0.04, 0.08),
                tank + length * 0.3,
                tank + length * d(0.5, 0.7),
                "oval",
                d.pick([0], [0, 0.015]),
            )
        )
    if not tank and d.chance(0.6):
        pen.path([(-x, length * 0.5), (-x * (neck := d(0.6, 1)), 0), (x * neck, 0), (x, length * 0.5)])
    if d.chance(0.25):
        pen.rect(-x * 0.6, tank + gap, x * 0.6, tank + gap + 0.03)
    return pen


def _plain_toilet(d: Dice) -> Pen:
    """A cistern and one outline, as on a sales plan."""
    x, tank = d(0.15, 0.22), d(0.1, 0.22)
    pen = _bowl(
        d, x, tank - d.maybe(0.3, 0, 0.05), tank + d(0.38, 0.55), d.pick("oval", "oval", "d", "egg", "taper")
    )
    return pen.rect(-x - (ear := d.maybe(0.8, 0, 0.08)), 0, x + ear, tank, d.maybe(0.3, 0.01, 0.05))


def _plain_basin(d: Dice) -> Pen:
    """Two outlines at most: against a wall, in a corner or as a trough."""
    x, depth, kind = d(0.17, 0.35), d(0.25, 0.5), d.pick("half", "boxed", "boxed", "corner", "trough")
    if kind == "half":
        pen = _bowls(d, x, 0, depth, "d", d.pick([0], [0, 0.04]))
    elif kind == "corner":
        pen = Pen().path([(-x, 2 * x), (-x, 0), (x, 0)]).arc(-x, 0, 2 * x, 0, PI / 2)
        return pen.circle(-0.2 * x, 0.8 * x, 0.6 * x).circle(-0.2 * x, 0.8 * x, 0.02)
    else:
        x *= d(1.5, 3) if kind == "trough" else 1
        inner = _bowl(
            d,
            x - d(0.03, 0.07),
            d(0.03, 0.1),
            depth - 0.04,
            "box" if kind == "trough" else d.pick("oval", "box"),
        )
        pen = inner.rect(-x, 0, x, depth, 0, d.maybe(0.4, 0.02, 0.1))
    return pen.circle(0, depth * d(0.3, 0.5), 0.022) if kind != "boxed" or d.chance(0.7) else pen


def squat_toilet(d: Dice) -> Pen:
    x, back, length = d(0.11, 0.17), d(0.1, 0.35), d(0.45, 0.65)
    pen = _bowls(
        d, x, back, back + length, d.pick("d", "box", "oval", "d"), d.pick([0], [0, 0.03], [0, 0.03])
    )
    pen.circle(0, back + length * d.pick(0.25, 0.75), d(0.03, 0.06))
    if d.chance(0.5):
        tread = Pen().rect(x + 0.01, back + 0.15, x + 0.12, back + 0.45, d.pick(0, 0.03))
        pen.put(
            (
                tread.rungs(x + 0.01, back + 0.15, x + 0.12, back + 0.45, 0.04) if d.chance(0.6) else tread
            ).mirror()
        )
    elif d.chance(0.5):
        pen.rect(-x - 0.08, back - 0.04, x + 0.08, back + length + 0.04, d.pick(0, 0.04))
    return pen.bow(-x, back + length * 0.7, x, back + length * 0.7, d(-0.5, 0.5)) if d.chance(0.4) else pen


def urinal(d: Dice) -> Pen:
    x, depth, back = d(0.13, 0.21), d(0.22, 0.38), d.maybe(0.5, 0.03, 0.08)
    if d.chance(0.35):
        pen = Pen().rounded([(-x, back), (x, back), (0, depth * 1.3)], [0, 0, 0.15])
        pen.rounded([(0.05 - x, back + 0.03), (x - 0.05, back + 0.03), (0, depth * 1.1)], [0.02, 0.02, 0.1])
    else:
        pen = _bowls(d, x, back, depth, d.pick("d", "d", "egg"), d.pick([0], [0, 0.03], [0, 0.04]))
    if back:
        pen.rect(-x - 0.02, 0, x + 0.02, back)
    return pen.put(_drain(d, 0, depth * 0.45)) if d.chance(0.7) else pen


def basin(d: Dice) -> Pen:
    if d.chance(_PLAIN):
        return _plain_basin(d)
    x, depth, deck, rim = d(0.2, 0.34), d(0.36, 0.52), d(0.06, 0.13), d(0.02, 0.05)
    kind = d.pick("oval", "oval", "d", "box", "box")
    if d.chance(0.1):
        pen = Pen().rect(-x, 0, x, depth).rect(rim - x, rim, x - rim, depth - rim)
        return pen.cross(rim - x, rim, x - rim, depth - rim).circle(0, depth / 2, 0.035)
    pen = _bowls(d, x - rim, deck, depth - rim, d.pick(kind, "oval"), d.pick([0], [0], [0, 0.015]))
    if d.chance(0.8):
        pen.put(
            Pen().rect(-x, 0, x, depth)
            if d.chance(0.3)
            else _bowl(d, x, 0.03 * (kind == "oval"), depth, kind)
        )
    if d.chance(0.85):
        pen.put(_drain(d, 0, depth * d(0.42, 0.58)))
    return pen.put(_tap(d), 0, deck * 0.6) if d.chance(0.75) else pen


def kitchen_sink(d: Dice) -> Pen:
    bowls = d.pick([d(0.4, 0.65)], [0.36, 0.36], [d(0.35, 0.45), d(0.2, 0.4)])
    board, depth, radius, rim = (
        d.maybe(0.3, 0.3, 0.45),
        d(0.42, 0.52),
        d.maybe(0.85, 0.02, 0.08),
        d(0.02, 0.045),
    )
    half = (sum(bowls) + board + rim * (len(bowls) + 1)) / 2
    pen, left, drain = Pen().rect(-half, 0, half, depth, radius * d.pick(0, 0.5)), rim - half, _drain(d, 0, 0)
    for width in bowls:
        pen.rect(left, 0.09, left + width, depth - rim, radius).put(drain, left + width / 2, depth * 0.55)
        left += width + rim
    if board:
        pen.rungs(left, 0.06, half - rim, depth - rim, d(0.04, 0.07))
    return Pen().put(pen.put(_tap(d), -board / 2, 0.05, d.maybe(0.4, -0.6, 0.6), sy=1.4), 0, 0.05)


def bath_tub(d: Dice) -> Pen:
    x, depth, rim = d(0.68, 0.92), d(0.68, 0.88), d(0.04, 0.1)
    if d.chance(0.22):
        size = d(1.1, 1.5)
        pen = (
            Pen().rounded([(0, 0), (size, 0), (size, size), (0, size)], [0, 0, size, 0])
            if d.chance(0.3)
            else Pen().path([(0, size), (0, 0), (size, 0)]).bow(size, 0, 0, size, d(0.3, 0.5))
        )
        for inset in d.pick((0,), (0, 0.05)):
            pen.put(
                Pen().circle(0, 0, size * 0.46 - inset, size * 0.27 - inset),
                size * 0.44,
                size * 0.44,
                -PI / 4,
            )
        return Pen().put(
            pen.put(_drain(d, size * 0.3, size * 0.55)).put(_tap(d), 0.15, 0.15, -PI / 4), -size / 2
        )
    pen = Pen().rect(-x, 0, x, depth, d.weighted({0: 6, 0.03: 2, depth / 2: 1}))
    inner = _bowls(
        d,
        depth / 2 - rim,
        rim * 1.6 - x,
        x - rim,
        d.pick("d", "box", "box", "oval"),
        d.pick([0], [0], [0, 0.04]),
    )
    inner.put(_drain(d, 0, 0.3 - x))
    if d.chance(0.5):
        inner.put(_tap(d), 0, rim - x)
    return pen.put(inner, 0, depth / 2, PI / 2)


def shower(d: Dice) -> Pen:
    x, depth, rim, corner = d(0.38, 0.6), d(0.76, 1.0), d.maybe(0.75, 0.03, 0.07), d.maybe(0.4, 0.3, 0.6)
    pen, chamfer = Pen(), d.chance(0.4)
    for inset in {0, rim}:
        a, b, c = x - inset, inset, depth - inset
        if corner and chamfer:
            pen.path([(-a, b), (a, b), (a, c - corner), (a - corner, c), (-a, c)], True)
        else:
            pen.rounded(
                [(-a, b), (a, b), (a, c), (-a, c)], np.array([0, 0, corner, 0]).clip(inset / 2).tolist()
            )
    drain = d.pick((0, depth / 2), (0.18 - x, 0.18))
    if not corner and d.chance(0.7):
        for spot in ((rim - x, rim), (x - rim, rim), (x - rim, depth - rim), (rim - x, depth - rim)):
            pen.line(*spot, *drain)
    if d.chance(0.3):
        pen.line(0, 0, 0, 0.2).circle(0, 0.26, 0.06).rays(0, 0.26, 0.08, 0.14, 10)
    return pen.put(_drain(d, *drain))


def shower_head(d: Dice) -> Pen:
    """An arm and a rose, with no tray."""
    reach, radius = d(0.25, 0.5), d(0.05, 0.1)
    pen = (
        Pen().rect(-0.012, 0, 0.012, reach - radius) if d.chance(0.5) else Pen().line(0, 0, 0, reach - radius)
    )
    pen.circle(0, reach, radius).rays(0, reach, d.pick(0, radius), radius * d(1, 1.8), d.pick(0, 8, 12))
    return pen.rect(-0.1, 0, 0.1, 0.04) if d.chance(0.5) else pen


def bidet(d: Dice) -> Pen:
    x, length = d(0.16, 0.2), d(0.5, 0.62)
    pen = _bowl(d, x, 0, length, d.pick("d", "taper")).put(
        _bowl(d, x - 0.04, 0.14, length - 0.04, d.pick("egg", "d"))
    )
    return pen.put(_tap(d), 0, 0.06).put(_drain(d, 0, 0.25))
