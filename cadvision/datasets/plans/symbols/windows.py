"""Windows and glazing, for an opening ``width`` wide in a wall ``thick``. The outside is +y."""

from itertools import pairwise

import numpy as np

from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.pen import PI, Pen


def window(d: Dice, width: float, thick: float) -> Pen:
    x, y = width / 2, max(thick, d(0.08, 0.15)) / 2
    y = min(y, d(0.04, 0.1)) if d.chance(0.08) else y  # a thin frame alone in a deep reveal
    pen = _plain(d.fork(), x, y) if d.chance(0.55) else _framed(d.fork(), x, y)
    if d.chance(0.15):
        ear, out = d.maybe(0.7, 0.02, 0.08), y + d(0.03, 0.1)
        sill = Pen().path([(-x - ear, y), (-x - ear, out), (x + ear, out), (x + ear, y)], d.chance(0.4))
        pen.put(sill, sy=d.sign())
    if d.chance(0.04) and width < 1.7:
        reach, angle = x * (1 + (width < 0.95)), d.pick(PI / 2, PI / 6, d(0.3, 1))
        casement = Pen().rays(x, 0, 0, reach, 1, PI - angle).arc(x, 0, reach, PI - angle, PI)
        pen.put(casement.mirror() if reach == x else casement, sy=d.sign())
    elif d.chance(0.04):
        pen.bow(-x, y, x, y, d(-0.12, 0.12))
    return pen


def framed_window(d: Dice, width: float, thick: float) -> Pen:
    return _framed(d, width / 2, d.pick(max(thick, 0.1) / 2, d(0.04, 0.07)))


def casement(d: Dice, width: float, thick: float) -> Pen:
    """A window or French window whose leaves are drawn open, with a sill outside."""
    x, y, post = width / 2, max(thick, 0.1) / 2, d.maybe(0.7, 0.03, 0.06)
    level, depth = d.pick(-y, -y, d(-y, y / 2)), d(0.03, 0.07)
    angle, swing = (
        d.pick(PI / 2, PI / 4, PI / 6, d(0.25, 1.1)),
        d.weighted({"arc": 7, "chord": 1.5, "none": 1.5}),
    )
    out, ear, board = y + d.maybe(0.7, 0.03, 0.08), d.maybe(0.5, 0.02, 0.06), d.maybe(0.3, 0.02, 0.05)
    pen = Pen().path([(-x - ear, y), (-x - ear, out), (x + ear, out), (x + ear, y)])
    for offset in d.pick((0, depth), (0, depth), (0, depth / 2, depth), (0,)):
        pen.line(-x, level + offset, x, level + offset)
    if post:
        pen.put(Pen().rect(x - post, level, x, level + depth).mirror())
    reach = (x - post) * (1 + (width < 0.95))
    leaf = Pen().put(Pen().rect(0, 0, reach, board) if board else Pen().line(0, 0, reach, 0), angle=-angle)
    if swing == "arc":
        leaf.arc(0, 0, reach, -angle, 0)
    elif swing == "chord":
        leaf.line(reach * np.cos(angle), -reach * np.sin(angle), reach, 0)
    leaves = Pen().put(leaf, post - x, level)
    return pen.put(leaves if width < 0.95 else leaves.mirror())


def _plain(d: Dice, x: float, y: float) -> Pen:
    """Two to six lines, or thin boxes."""
    glass, shift = d(0.05, 0.45), d.maybe(0.25, -0.5, 0.5)
    if d.chance(0.15):
        pen = Pen().rect(-x, (shift - glass) * y, x, (shift + glass) * y)
        return pen.rect(-x, -y, x, y) if d.chance(0.7) else pen.line(-x, shift * y, x, shift * y)
    inner = d.weighted(
        {
            (-1 / 3, 1 / 3): 6,
            (shift - glass, shift + glass): 6,
            (shift,): 3,
            (-glass, 0, glass): 1,
            (-0.6, -0.2, 0.2, 0.6): 0.9,
            (-0.7, -0.3, 0, 0.3, 0.7): 0.6,
        }
    )
    pen = Pen()
    for level in (*inner, *d.weighted({(-1, 1): 14, (1,): 1, (): len(inner) > 1})):
        pen.line(-x, level * y, x, level * y)
    if d.chance(0.6):
        pen.line(-x, -y, -x, y).line(x, -y, x, y)
    return (
        pen.bars(-x, inner[0] * y, x, max(inner[-1], inner[0] + 0.3) * y, d(0.5, 1.2))
        if d.chance(0.12)
        else pen
    )


def _framed(d: Dice, x: float, y: float) -> Pen:
    """Posts with sashes and glass between them."""
    depth, post, glass = min(y, d(0.025, 0.07)), d(0.03, 0.08), d.maybe(0.7, 0.003, 0.014)
    panes, stagger = max(1, round(2 * x / d(0.55, 1.8))), d.maybe(0.3, 0.4, 0.6)
    sash, profiled, rails = d.maybe(0.5, 0.03, 0.06), d.chance(0.3), d.chance(0.75)
    mullion = Pen().rect(-post / 2, -depth, post / 2, depth)
    if profiled:
        mullion.rect(-post / 3, -depth * 0.7, post / 3, depth * 0.2, d.pick(0, 0.005)).rect(
            -post / 4, depth * 0.4, post / 4, depth * 0.8
        )
    frame, stops = Pen(), np.linspace(post / 2 - x, x - post / 2, panes + 1).tolist()
    for index, stop in enumerate(stops):
        if not stagger or index in (0, panes):
            frame.put(mullion, stop)
    for index in range(panes):
        left, right, level = (
            stops[index] + post / 2,
            stops[index + 1] - post / 2,
            stagger * depth * (-1) ** index,
        )
        if stagger:
            left, right = left - post * (index > 0), right + post * (index < panes - 1)
        if sash:
            half = depth * (0.4 if stagger else 0.7)
            frame.rect(left, level - half, left + sash, level + half).rect(
                right - sash, level - half, right, level + half
            )
            if profiled:
                frame.line(left, level - half, right, level - half).line(
                    left, level + half, right, level + half
                )
        for side in {-glass, glass}:
            frame.line(left + sash, level + side, right - sash, level + side)
    if rails:
        frame.line(-x, -depth, x, -depth).line(-x, depth, x, depth)
    pen = Pen().put(frame, 0, d.pick(0, 0, d(-1, 1), 1) * (y - depth))
    for level in d.weighted({(-y, y): 6, (y,): 1, (-y,): 1, (): 2}):
        pen.line(-x, level, x, level)
    return pen


def bay_window(d: Dice, width: float, thick: float) -> Pen:
    x, y, out, splay, step = (
        width / 2,
        thick / 2,
        d(0.4, 0.8),
        d.maybe(0.35, 0.15, 0.25) * width,
        d(0.03, 0.06),
    )
    pen = Pen()
    for index in range(d.randint(3, 4)):
        grow = index * step
        pen.path(
            [
                (-x - grow, y),
                (-x - grow + splay, y + out + grow),
                (x + grow - splay, y + out + grow),
                (x + grow, y),
            ]
        )
    return pen.line(-x, -y, x, -y) if d.chance(0.6) else pen


def blind_window(d: Dice, width: float, thick: float) -> Pen:
    x, y, step = width / 2, max(thick, 0.12) / 2, d(0.06, 0.14)
    pen, reach = Pen().rect(-x, -y, x, y), y * d(0.4, 1)
    if d.chance(0.3):
        return pen.dashed(-x, y / 3, x, y / 3, 1.5 * step).dashed(-x, -y / 3, x, -y / 3, 1.5 * step)
    for left in np.arange(-x, x - step, step).tolist():
        pen.line(left, -reach, left + step, reach)
    return pen


def curtain_wall(d: Dice, width: float, thick: float) -> Pen:
    x, half, depth, glass = width / 2, d(0.02, 0.04), d(0.11, 0.24), d(0.012, 0.035)
    stops, pen = np.linspace(half - x, x - half, max(1, round(width / d(0.8, 1.8))) + 1).tolist(), Pen()
    level, panels, transoms = -depth * d.pick(0, 0.25, 0.5), d.chance(0.55), d.chance(0.5)
    for stop in stops:
        pen.rect(stop - half, -depth, stop + half, 0)
    for left, right in pairwise(stops) if panels else [(-x - half, x + half)]:
        pen.rect(left + half, level, right - half, level + glass)
        if transoms:
            pen.line(left + half, -depth, right - half, -depth).line(left + half, 0, right - half, 0)
    return Pen().put(pen, 0, d.pick(0, depth / 2, thick / 2))


def railing(d: Dice, width: float, thick: float) -> Pen:
    x, y, pen = width / 2, d(0.015, 0.035), Pen()
    for level in d.pick((-y, y), (-y, y), (-y, 0, y)):
        pen.line(-x, level, x, level)
    post = Pen().circle(0, 0, y * 1.3) if d.chance(0.5) else Pen().square(0, 0, y * 1.3)
    if d.chance(0.6):
        for stop in np.linspace(-x, x, max(1, round(width / d(0.4, 1.3))) + 1).tolist():
            pen.put(post, stop)
    return pen
