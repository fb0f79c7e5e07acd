"""Seats, beds, tables and storage."""

import math

import numpy as np

from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.pen import PI, Pen
from cadvision.datasets.plans.symbols import clutter


def _creases(d: Dice, x0: float, y0: float, x1: float, y1: float, count: int) -> Pen:
    """Loose short curves, as on cloth or wood."""
    pen = Pen()
    for _ in range(count):
        x, y = d(x0, x1), d(y0, y1)
        pen.bow(
            x,
            y,
            min(x1, max(x0, x + d(-0.25, 0.25))) + 1e-3,
            min(y1, max(y0, y + d(-0.25, 0.25))),
            d(-0.3, 0.3),
        )
    return pen


def _pillow(d: Dice, x: float, y: float) -> Pen:
    if d.chance(0.55):
        return Pen().rect(-x, -y, x, y, d.maybe(0.8, 0.02, 0.12))
    pen, bulge, corners = Pen(), d(-0.15, 0.15), [(-x, -y), (x, -y), (x, y), (-x, y)]
    for start, end in zip(corners, [*corners[1:], corners[0]]):
        pen.bow(*start, *end, bulge)
    return pen.put(_creases(d, -x, -y, x, y, d.pick(0, 0, 4)))


def lamp(d: Dice) -> Pen:
    pen = Pen().circle(0, 0, radius := d(0.08, 0.18))
    if d.chance(0.7):
        pen.circle(0, 0, radius * d(0.3, 0.7))
    return pen.rays(0, 0, d.pick(0, radius / 2), radius * d(1, 1.35), d.pick(4, 4, 8, 16))


def chair(d: Dice) -> Pen:
    x, depth, back = d(0.19, 0.27), d(0.4, 0.55), d(0.03, 0.09)
    kind = d.weighted(
        {"square": 5, "bowed": 4, "tub": 2, "stool": 1.3, "swivel": 3, "plain": 1.5, "shell": 2}
    )
    if kind == "plain":
        return Pen().rect(-x, 0, x, depth, d.maybe(0.3, 0.02, 0.08)).line(-x, back, x, back)
    if kind == "shell":  # any smooth outline, with the rim of a back
        points = [(x * d(0.5, 1), 0), (x * d(0.85, 1.3), depth * d(0.25, 0.6)), (x * d(0.6, 1.15), depth)]
        points += [(-across, ahead) for across, ahead in points[::-1]]
        pen = Pen().rounded(points, [d.pick(0.03, 0.1, 0.3)] * 6)
        return pen.put(Pen().put(pen, 0, back, sx=d(0.7, 0.9), sy=d(0.6, 0.9)))
    if kind == "stool":
        pen = Pen().circle(0, 0.2, radius := d(0.14, 0.21))
        return pen.circle(0, 0.2, radius - 0.03) if d.chance(0.4) else pen
    if kind == "tub":
        pen = Pen().arc(0, x, x + back, PI, 2 * PI).arc(0, x, x, PI, 2 * PI)
        pen.put(Pen().path([(x, x), (x, depth - 0.08), (x + back, depth - 0.08), (x + back, x)]).mirror())
        return pen.bow(x, depth - 0.1, -x, depth - 0.1, d(0, 0.5))
    taper, radius = d.pick(1, d(0.75, 0.95)), d.maybe(0.75, 0.02, 0.16)
    pen = Pen().rounded(
        [(-x * taper, back), (x * taper, back), (x, depth), (-x, depth)],
        [radius * d.pick(0.3, 1)] * 2 + [radius] * 2,
    )
    if kind == "swivel" and d.chance(0.35):
        pen = Pen().circle(0, (depth + back) / 2, x, (depth - back) / 2)
    if kind == "square" or (kind == "swivel" and d.chance(0.5)):
        gap = d.maybe(0.4, 0.01, 0.04)
        pen.rect(-x * taper, -gap, x * taper, back - gap, d.pick(0, back / 2))
    else:
        bulge, y = d(0.12, 0.4), back + d(0, 0.06)
        pen.bow(-x, y, x, y, bulge).bow(-x, y - back, x, y - back, bulge).line(-x, y, -x, y - back).line(
            x, y, x, y - back
        )
    if d.chance(0.8 if kind == "swivel" else 0.25):
        pen.put(
            Pen().rect(x, back + 0.05, x + d(0.03, 0.07), depth - d(0.03, 0.14), d.pick(0, 0.02)).mirror()
        )
    if kind == "swivel" and d.chance(0.3):
        for leg in range(5):
            pen.put(Pen().rect(x * 0.8, -0.02, x + 0.1, 0.02), 0, depth / 2, leg * 2 * PI / 5)
    if d.chance(0.15):
        pen.bars(-x * 0.8, back, x * 0.8, depth, d(0.04, 0.08))
    return pen


def sofa(d: Dice, seats: int) -> Pen:
    seat, depth, arm, back = d(0.5, 0.72), d(0.68, 0.98), d.maybe(0.88, 0.08, 0.25), d(0.12, 0.26)
    radius, x, pen = d.maybe(0.7, 0.02, 0.12), seats * seat / 2, Pen()
    kind, cushions, throw = d.pick("parts", "parts", "shell", "box"), d.maybe(0.4, 0.08, 0.16), d.chance(0.3)
    bulge, chaise = d.maybe(0.2, 0.05, 0.2), d.maybe(0.3, 0.5, 1.3) * (seats > 2)
    if kind == "box":
        pen.rect(-x - arm, 0, x + arm, depth, radius)
    elif kind == "shell" and arm:
        front = depth - d(0, 0.1)
        outline = [
            (-x - arm, 0),
            (x + arm, 0),
            (x + arm, front),
            (x, front),
            (x, back),
            (-x, back),
            (-x, front),
            (-x - arm, front),
        ]
        pen.rounded(outline, [radius * d(1, 3)] * 2 + [radius] * 6)
    else:
        pen.rect(-x - arm * (long := d.pick(0, 1)), 0, x + arm * long, back, radius)
        if arm:
            pen.put(Pen().rect(x, back * long, x + arm, depth - d(0, 0.12), radius).mirror())
    for index in range(seats):
        left, front = index * seat - x, depth + chaise * (index == 0)
        if bulge:
            pen.path([(left, front), (left, back), (left + seat, back), (left + seat, front)]).bow(
                left + seat, front, left, front, bulge
            )
        else:
            pen.rect(left, back, left + seat, front, radius)
        if cushions:
            pen.rect(left + 0.02, back, left + seat - 0.02, back + cushions, radius)
    if throw:
        pen.put(Pen().put(_pillow(d, 0.18, d(0.07, 0.18)), x - 0.18, back + 0.2, d(0.3, 1)).mirror())
    if d.chance(0.1):
        pen.bars(-x, back, x, depth, step := d(0.08, 0.2)).rungs(-x, back, x, depth, step)
    return pen.put(_creases(d, -x, back, x, depth, d.pick(0, 0, 0, 6 * seats)))


def bench(d: Dice) -> Pen:
    x, depth = d(0.3, 1.0), d(0.38, 0.85)
    pen = Pen().rect(-x, 0, x, depth, d.maybe(0.4, 0.02, 0.06)).rungs(-x, 0, x, depth, step := d(0.06, 0.16))
    return pen.bars(-x, 0, x, depth, step * d(1, 2)) if d.chance(0.5) else pen


def bed(d: Dice) -> Pen:
    x, length, head = d.pick(d(0.45, 0.6), d(0.7, 1.0), d(0.7, 1.0)), d(1.9, 2.15), d.maybe(0.5, 0.03, 0.12)
    pen = Pen().rect(-x, head, x, length, 0, d.maybe(0.5, 0.03, 0.15))
    if head:
        pen.rect(-x - (ear := d.maybe(0.3, 0.02, 0.1)), 0, x + ear, head)
    pillow = _pillow(d, min(x * (0.7 if x < 0.65 else 0.42), 0.36), d(0.12, 0.2))
    for spot in (0,) if x < 0.65 else (-x / 2, x / 2):
        for row in range(d.pick(1, 1, 1, 2)):
            pen.put(pillow, spot, head + 0.24 + 0.12 * row, d.maybe(0.2, -0.15, 0.15))
    fold, cover = d(0.55, 0.8), d.pick("band", "corner", "corner", "wavy", "slash")
    for _ in range(d.pick(0, 0, 1, 3)):
        pen.bow(-x, d(fold, length), d(0, x), d.pick(fold, length), d(-0.2, 0.2))
    if cover == "band":
        pen.line(-x, fold, x, fold).line(-x, fold + 0.2, x, fold + d.pick(0.2, 0.35))
    elif cover == "corner":
        turn, bulge = d(0.35, min(1.0, 1.6 * x)), d.maybe(0.5, -0.15, 0.15)
        pen.bow(-x, fold, x - turn, fold, bulge / 2).bow(x - turn, fold, x, fold + turn, bulge)
        pen.bow(x - turn, fold, x - turn * 0.9, fold + turn * 0.9, bulge).bow(
            x - turn * 0.9, fold + turn * 0.9, x, fold + turn, bulge
        )
    elif cover == "wavy":
        for y in (fold, fold + d(0.1, 0.3), length - d(0.2, 0.6)):
            pen.path([(at, y + 0.03 * math.sin(7 * at + 20 * y)) for at in np.linspace(-x, x, 12).tolist()])
    else:
        pen.line(-x, fold, x, fold).line(-x, fold, x, length)
    if d.chance(0.12):
        pen.bars(-x, fold + 0.3, x, length, step := d(0.12, 0.3)).rungs(-x, fold + 0.3, x, length, step)
    return pen.put(_creases(d, -x, fold, x, length, d.pick(0, 0, 5, 25)))


def cot(d: Dice) -> Pen:
    """A child's bed, or any bed drawn as a box and a pillow."""
    x, length = d.pick(
        (d(0.28, 0.38), d(1.2, 1.6)), (d(0.38, 0.5), d(1.8, 2.05)), (d(0.65, 0.9), d(1.9, 2.05))
    )
    pen, mark = (
        Pen().rect(-x, 0, x, length, d.maybe(0.3, 0.02, 0.06)),
        d.pick("pillow", "pillow", "line", "vee"),
    )
    if mark == "pillow":
        pen.put(_pillow(d, x * d(0.6, 0.8), d(0.09, 0.16)), 0, 0.22)
    else:
        pen.line(-x, fold := length * d(0.18, 0.27), x, fold)
        pen.path(
            [(-x, fold), (0, fold + x), (x, fold)] if mark == "vee" else [(-x, fold + 0.1), (x, fold + 0.1)]
        )
    return pen.rect(0.03 - x, 0.03, x - 0.03, length - 0.03) if d.chance(0.3) else pen


def modular_sofa(d: Dice) -> Pen:
    """Plain boxes: a long seat, a back and perhaps arms, which may overlap."""
    x, depth, back, lap = d(0.4, 1.5), d(0.75, 1.05), d(0.15, 0.3), d.maybe(0.4, 0.03, 0.12)
    pen = Pen().rect(-x, back - lap, x, depth).rect(lap - x, 0, x - lap, back)
    pen.bars(-x, back, x, depth, d(0.6, 1.0)) if x > 0.6 and d.chance(0.5) else None
    for side in d.pick((), (1,), (-1, 1), (-1, 1)):
        pen.rect(side * (x - lap), back * d.pick(0, 1), side * (x + back), depth - lap)
    return pen


def table(d: Dice, width: float, depth: float, oval: bool = False) -> Pen:
    """Centred on the origin."""
    pen, radius = Pen(), d.maybe(0.4, 0.02, 0.15) if d.chance(0.9) else depth / 2
    for inset in d.weighted({(0,): 6, (0, d(0.02, 0.08)): 3, (0, depth * 0.27): 1}):
        x, y = width / 2 - inset, depth / 2 - inset
        pen.circle(0, 0, x, y) if oval else pen.rect(-x, -y, x, y, radius)
    if d.chance(0.12):
        for shift in (-0.06, 0, 0.06):
            pen.line(shift - 0.1, -0.1, shift + 0.1, 0.1)
    elif d.chance(0.1):
        pen.put(_creases(d, -width / 3, -depth / 3, width / 3, depth / 3, 12))
    elif d.chance(0.12):
        pen.put(clutter.plant(d, min(depth, width) * d(0.12, 0.25)), d.maybe(0.5, -0.2, 0.2) * width)
    elif d.chance(0.12):  # its frame, seen through the top
        x, y = width * d(0.25, 0.4), depth * d(0.2, 0.35)
        pen.put(Pen().rect(x, -y, x + 0.05, y, d.pick(0, 0.02)).mirror()).rect(-x, -0.02, x, d.pick(0.02, y))
    return pen


def desk(d: Dice) -> Pen:
    x, depth, wing = d(0.55, 0.95), d(0.55, 0.85), d.maybe(0.45, 0.5, 1.0)
    pen = Pen().rect(-x, 0, x, depth, d.maybe(0.2, 0.02, 0.08))
    if wing and d.chance(0.5):
        pen.rect(x - 0.42, depth, x, depth + wing)
        pen.cross(x - 0.42, depth, x, depth + wing * d.pick(0.5, 1)) if d.chance(0.4) else None
    elif wing:
        outline = [(-x, 0), (x, 0), (x, depth + wing), (x - 0.5, depth + wing), (x - 0.5, depth), (-x, depth)]
        pen = Pen().rounded(outline, [0, 0, 0, 0, d.pick(0, 0.3), 0])
    if d.chance(0.5):
        computer = (
            Pen()
            .rect(-0.23, -0.2, 0.23, -0.16)
            .rect(-0.1, -0.27, 0.1, -0.2, d.pick(0, 0.03))
            .rect(-0.21, 0, 0.21, 0.14)
        )
        if d.chance(0.5):
            computer.bars(-0.2, 0.01, 0.2, 0.13, 0.03).rungs(-0.2, 0.01, 0.2, 0.13, 0.03)
        pen.put(computer.circle(0.3, 0.07, 0.03, 0.045), d(-0.2, 0.1), 0.35, d.maybe(0.3, -0.5, 0.5))
    if d.chance(0.25):
        pen.put(
            Pen().rect(-0.08, -0.1, 0.08, 0.1, 0.02).rect(-0.07, -0.09, -0.03, 0.09, 0.02),
            0.2 - x,
            0.25,
            d(-0.5, 0.5),
        )
    if d.chance(0.2):  # a rounded end for visitors
        pen.bow(-x, depth, -x, 0, d(0.4, 1))
    if d.chance(0.25):  # drawers or shelves
        pen.put(cabinet(d), d.pick(0, x - 0.25), sx=d(0.4, 0.9), sy=0.7)
    if d.chance(0.4):
        pen.rect(-x, -0.05, x, 0).rect(x, -0.05, x + 0.05, depth + wing)
    return pen


def cabinet(d: Dice) -> Pen:
    x, depth = d(0.2, 0.9), d(0.3, 0.6)
    pen, bays = Pen().rect(-x, 0, x, depth), max(1, round(2 * x / d(0.4, 1.0)))
    mark, inset = d.pick("cross", "cross", "slash", "doors", "panel"), d.maybe(0.3, 0.015, 0.03)
    for bay in range(bays):
        left, right = (2 * bay / bays - 1) * x + inset, (2 * (bay + 1) / bays - 1) * x - inset
        if inset or mark == "panel":
            pen.rect(left + 0.01, 0.02, right - 0.01, depth - 0.02)
        elif bay:
            pen.line(left, 0, left, depth)
        if mark == "cross":
            pen.cross(left, inset, right, depth - inset)
        elif mark == "slash":
            pen.line(left, inset, right, depth - inset)
        elif mark == "doors":
            pen.rect(left, depth, right, depth + 0.02).circle((left + right) / 2, depth + 0.035, 0.015)
    return pen


def bedside_cabinet(d: Dice) -> Pen:
    x = d(0.2, 0.32)
    pen = Pen().square(0, x, x, d.maybe(0.3, 0.01, 0.05))
    if d.chance(0.4):
        pen.square(0, x, x - d(0.02, 0.05))
    return pen.put(lamp(d), 0, x) if d.chance(0.7) else pen


def wardrobe(d: Dice) -> Pen:
    x, depth, wall = d(0.5, 1.3), d(0.5, 0.65), d.maybe(0.5, 0.015, 0.04)
    pen, y = Pen().rect(-x, 0, x, depth), depth / 2
    if wall:
        pen.rect(wall - x, wall, x - wall, depth - wall)
    for level in d.pick((y,), (y - 0.012, y + 0.012)):
        pen.line(wall - x, level, x - wall, level)
    hanger = (
        Pen().rect(-0.012, -0.21, 0.012, 0.21, d.pick(0, 0.012))
        if d.chance(0.55)
        else Pen().line(0, -0.21, 0, 0.21)
    )
    if d.chance(0.3):
        hanger = Pen().path([(0, -0.24), (0.03, 0), (0, 0.24), (-0.01, 0)], True).circle(0, 0, 0.015)
    if d.chance(0.3):
        pen.rect(-x, depth, 0.05, depth + 0.025).rect(-0.05, depth + 0.025, x, depth + 0.05)
    tilt, step, at, lean = d.maybe(0.7, 0.1, 0.4), d(0.06, 0.18), 0.12 - x, d.maybe(0.3, 0.1, 0.4)
    while at < x - 0.1:
        pen.put(hanger, at, y, lean + d(-tilt, tilt))
        at += step * (d(0.6, 1.8) if tilt else 1)
    return pen


def tv_cabinet(d: Dice) -> Pen:
    x, depth, screen, y = d(0.55, 1.2), d(0.3, 0.55), d(0.35, 0.6), d(0.15, 0.25)
    pen = Pen().rect(-x, 0, x, depth) if d.chance(0.85) else Pen()
    pen.rect(-screen, y, screen, y + d(0.03, 0.07), d.pick(0, 0.015))
    if d.chance(0.6):
        pen.path([(-screen * 0.8, y), (-screen * 0.45, 0.04), (screen * 0.45, 0.04), (screen * 0.8, y)])
    else:
        pen.circle(0, y, 0.16, 0.08)
    return pen.put(Pen().square(x - 0.12, depth / 2, 0.08).mirror()) if d.chance(0.25) else pen


def row_chairs(d: Dice, seats: int) -> Pen:
    seat, pen = chair(d), Pen()
    left, _, right, _ = seat.box
    for index in range(seats):
        pen.put(seat, (index - (seats - 1) / 2) * (right - left))
    return pen


def corner_sofa(d: Dice) -> Pen:
    seat, depth, back, radius = d(0.55, 0.8), d(0.75, 0.95), d(0.15, 0.28), d.maybe(0.6, 0.02, 0.1)
    pen, curved = Pen(), d.chance(0.4)
    for angle, side in ((0, 1), (PI / 2, -1)):
        wing, count = Pen(), d.randint(1, 3)
        for index in range(count):
            left = depth + index * seat
            wing.rect(left, back, left + seat, depth, radius).rect(left, 0, left + seat, back, radius)
        end = depth + count * seat
        pen.put(wing.rect(end, 0, end + back, depth, radius) if d.chance(0.7) else wing, angle=angle, sy=side)
    if curved:
        return pen.arc(depth, depth, depth, PI, 1.5 * PI).arc(depth, depth, depth - back, PI, 1.5 * PI)
    return pen.rect(back, back, depth, depth, radius).path([(0, depth), (0, 0), (depth, 0)])


def shelves(d: Dice) -> Pen:
    x, depth, board = d(0.4, 1.5), d(0.25, 0.45), d(0.015, 0.04)
    pen = Pen().rect(-x, 0, x, depth).rect(board - x, board, x - board, depth - board)
    pen.bars(-x, 0, x, depth, d(0.35, 0.9))
    for _ in range(d.pick(0, 0, 2, 4)):
        left = d(-x, x - 0.35)
        pen.rect(left, board, left + 0.3, top := depth * d(0.6, 0.85)).bars(
            left, board, left + 0.3, top, 0.04
        )
    return pen


def place_setting(d: Dice) -> Pen:
    pen = Pen().circle(0, 0, radius := d(0.08, 0.13)).circle(0, 0, radius * 0.65)
    if d.chance(0.6):
        pen.circle(-0.14, 0.14, 0.035)
    return pen.rect(-0.08, -0.17, 0.08, -0.15).rect(-0.08, 0.15, 0.08, 0.17) if d.chance(0.5) else pen
