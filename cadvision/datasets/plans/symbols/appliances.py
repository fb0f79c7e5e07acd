"""Kitchen and household machines."""

from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.pen import PI, Pen


def gas_stove(d: Dice) -> Pen:
    rows, columns = d.pick((1, 2), (1, 2), (2, 2), (2, 2), (2, 3))
    x, depth = d(0.3, 0.4) + 0.08 * (columns - 2), d(0.4, 0.48) + 0.08 * (rows - 1)
    pen, radius = Pen().rect(-x, 0, x, depth, d.maybe(0.4, 0.01, 0.04)), d(0.09, 0.13) / rows**0.4
    burner = Pen().circle(0, 0, radius)
    for share in d.pick((), (0.5,), (0.3, 0.7)):
        burner.circle(0, 0, radius * share)
    if d.chance(0.6):
        burner.rays(0, 0, radius * 0.5, radius * 1.25, d.pick(4, 4, 5, 6), d.pick(0, PI / 4))
    for row in range(rows):
        for column in range(columns):
            size = d.pick(1, 1, 0.8) if rows > 1 else 1
            pen.put(
                burner,
                ((2 * column + 1) / columns - 1) * x,
                (row + 0.5) * (depth - 0.07) / rows,
                sx=size,
                sy=size,
            )
    for knob in range(count := rows * columns * d.chance(0.7)):
        pen.circle((knob - (count - 1) / 2) * 0.08, depth - 0.04, 0.018)
    return Pen().put(pen, 0, 0.04)


def refrigerator(d: Dice) -> Pen:
    x, depth, door = d(0.28, 0.46), d(0.55, 0.7), d(0.04, 0.08)
    pen = Pen().rect(-x, 0.03, x, depth)
    for left, right in ((-x, 0), (0, x)) if x > 0.38 else ((-x, x),):
        pen.rect(left, depth + 0.01, right, depth + door, 0, d.pick(0, 0.03))
    mark = d.pick("handle", "star", "cross", "coil")
    if mark == "handle":
        pen.rect(x * 0.5, depth + door, x * 0.8, depth + door + 0.03)
    elif mark == "star":
        pen.rays(0, depth / 2, 0, 0.12, 6)
    elif mark == "cross":
        pen.cross(-x, 0.03, x, depth)
    else:
        pen.bars(-x, 0, x, 0.03, 0.05)
    return pen


def washing_machine(d: Dice) -> Pen:
    x, depth = d(0.27, 0.33), d(0.52, 0.64)
    pen = Pen().rect(-x, 0, x, depth, d.maybe(0.5, 0.01, 0.05)).line(-x, 0.11, x, 0.11)
    for inset in d.pick((0,), (0, 0.04)):
        radius, y = 0.2 - inset, depth / 2 + 0.05
        pen.circle(0, y, radius) if x < 0.315 else pen.square(0, y, radius, 0.05)
    for knob in range(d.randint(0, 3)):
        pen.circle(x - 0.08 - 0.08 * knob, 0.055, 0.02)
    return pen


def air_conditioner(d: Dice) -> Pen:
    x, depth = d(0.35, 0.5), d(0.18, 0.36)
    pen = Pen().rect(-x, 0.03, x, depth, 0, d.maybe(0.5, 0.02, 0.08))
    if depth > 0.28:
        return pen.line(-x, 0.03, x, depth).circle(-x / 3, depth / 2, x / 2, 0.05)
    pen.rungs(0.05 - x, depth / 2, x - 0.05, depth, 0.03)
    for spot in (-x / 2, 0, x / 2) * d.chance(0.5):
        pen.line(spot, depth + 0.03, spot * 1.4, depth + 0.22)
    return pen
