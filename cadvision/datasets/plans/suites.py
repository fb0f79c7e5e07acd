"""Symbols that stand together. Like a single one, a suite has its back on y = 0 and faces +y."""

import cmath
from collections.abc import Callable

import numpy as np

from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.pen import PI, Pen
from cadvision.datasets.plans.sketch import Item, moved
from cadvision.datasets.plans.symbols import appliances, circulation, clutter, doors, furniture, sanitary

Suite = Callable[[Dice], list[Item]]
_IN_CUBICLES = {
    "toilet": sanitary.toilet,
    "squat toilet": sanitary.squat_toilet,
    "bath": sanitary.shower_head,
}


def alone(kind: str, family: Callable[[Dice], Pen]) -> Suite:
    def suite(d: Dice) -> list[Item]:
        return [(kind, family(d))]

    suite.__name__ = family.__name__
    return suite


def row(items: list[Item], count: int, step: float) -> list[Item]:
    return [item for index in range(count) for item in moved(items, (index - (count - 1) / 2) * step)]


def _facing(seat: Pen, x: float, y: float, angle: float, gap: float, kind: str = "chair") -> Item:
    """A seat that looks along ``angle`` + 90°, with its front edge ``gap`` short of a point."""
    return kind, Pen().put(Pen().put(seat, 0, -seat.box[3] - gap), x, y, angle)


def bed(d: Dice) -> list[Item]:
    frame, side = furniture.bed(d), furniture.bedside_cabinet(d)
    x = frame.box[2] + side.box[2] + d(0, 0.08)
    items = [
        ("bed", frame),
        *(("cabinet", Pen().put(side, x * sign)) for sign in d.pick((), (1,), (-1, 1), (-1, 1))),
    ]
    return [*items, ("rug", Pen().rect(-x, 1.2, x, 2.5))] if d.chance(0.1) else items


def beds(d: Dice) -> list[Item]:
    """Alike and side by side, often touching."""
    one = d.pick(furniture.cot, furniture.cot, furniture.bed)(d)
    count = d.randint(1, 4) if one.box[2] < 0.62 else 1
    return row([("bed", one)], count, 2 * one.box[2] + d.pick(0, d(0.02, 0.15), d(0.2, 0.7)))


def lounge(d: Dice) -> list[Item]:
    style = d.getrandbits(32)
    long, single = (
        furniture.sofa(Dice(style), d.pick(2, 3, 3, 4)),
        furniture.sofa(Dice(style), d.pick(1, 1, 2)),
    )
    x, items = long.box[2], [("sofa", long)]
    if d.chance(0.75):
        items += moved(
            [("table", furniture.table(d, d(0.7, 1.3), d(0.45, 0.8), d.chance(0.3)))], 0.2, d(1.55, 1.8)
        )
    for sign in d.pick((), (1,), (-1, 1)):
        items.append(
            _facing(single, sign * x, 1.1 + single.box[2], sign * (PI / 2 + d.maybe(0.3, 0, 0.5)), 0, "sofa")
        )
    if d.chance(0.4):
        items += moved(
            [("table", furniture.table(d, 0.55, 0.55, d.chance(0.3)).put(furniture.lamp(d)))], x + 0.35, 0.35
        )
    return [*items, ("rug", Pen().rect(-x, 1.05, x, 2.5))] if d.chance(0.15) else items


def boxes(d: Dice) -> list[Item]:
    """Stools or low tables that are bare squares, pushed together."""
    size, kind = d(0.4, 0.75), d.pick("chair", "table")
    line = row(
        [(kind, Pen().square(0, size / 2, size / 2, d.maybe(0.3, 0.01, 0.05)))],
        d.randint(2, 4),
        size + d(0.01, 0.06),
    )
    return line + moved(line[: d.randint(0, 2)], 0, size + 0.03)


def easy_chairs(d: Dice) -> list[Item]:
    """Any chair, grown to lounge in, perhaps with a footstool."""
    seat = Pen().put(furniture.chair(d), sx=d(1.2, 1.8), sy=d(1.1, 1.7))
    if d.chance(0.5):
        seat.put(furniture.table(d, d(0.4, 0.6), d(0.3, 0.45), d.chance(0.4)), 0, seat.box[3] + d(0.18, 0.3))
    return row([("chair", seat)], d.randint(1, 2), 2 * seat.box[2] + d(0.1, 0.5))


def armchairs(d: Dice) -> list[Item]:
    seat, kind = (furniture.sofa(d, 1), "sofa") if d.chance(0.6) else (furniture.chair(d), "chair")
    size = d(0.4, 0.7)
    pair = row([(kind, seat)], 2, 2 * seat.box[2] + size + 0.1)
    return [*pair, *moved([("table", furniture.table(d, size, size, d.chance(0.6)))], 0, 0.4)][
        : d.pick(1, 3, 3)
    ]


def dining(d: Dice, longest: int = 3) -> list[Item]:
    seat, gap, step = furniture.chair(d), d(-0.2, 0.12), d(0.58, 0.8)
    if d.chance(0.3):  # pushed under the table, which hides its front
        seat, gap = seat.below(seat.box[3] * d(0.6, 0.85)), 0
    if d.chance(0.35):
        count = d.pick(3, 4, 4, 6, 8, 10)
        radius = max(0.4, count * step / (2 * PI) - 0.15)
        top = furniture.table(d, 2 * radius, 2 * radius, oval=True)
        seats = [_facing(seat, 0, 0, 2 * PI * index / count, radius + gap) for index in range(count)]
    else:
        count, depth = d.randint(1, longest), d(0.75, 1.0 + 0.1 * longest)
        width = count * step + d(0.1, 0.4)
        top = furniture.table(d, width, depth, oval=count > 1 and d.chance(0.15))
        seats = row([_facing(seat, 0, 0, angle, depth / 2 + gap) for angle in (0, PI)], count, step)
        seats += [_facing(seat, 0, 0, angle, width / 2 + gap) for angle in d.pick((), (PI / 2, -PI / 2))]
    if d.chance(0.25):
        cover = furniture.place_setting(d)
        for _, pen in seats:
            spot = complex(*np.reshape(pen.box, (2, 2)).mean(0))
            spot *= max(0.2, 1 - (0.45 + gap) / abs(spot))
            top.put(cover, spot.real, spot.imag, cmath.phase(spot))
    return [("table", top), *seats]


def meeting(d: Dice) -> list[Item]:
    return dining(d, 7)


def workplace(d: Dice) -> list[Item]:
    top = furniture.desk(d)
    return [("table", top), _facing(furniture.chair(d), -0.15, d(0.6, 0.85), PI + d.maybe(0.6, -0.8, 0.8), 0)]


def workplaces(d: Dice) -> list[Item]:
    one = workplace(d)
    side = row(one, d.randint(1, 3), one[0][1].box[2] - one[0][1].box[0])
    return side + moved(side, 0, -0.05, sy=-1)


def school_desk(d: Dice) -> list[Item]:
    seats = d.pick(1, 2, 2, 3, 4)
    return [
        ("table", furniture.table(d, 0.62 * seats, d(0.4, 0.55))),
        *row([_facing(furniture.chair(d), 0, -0.25, 0, 0)], seats, 0.6),
    ]


def lecture_chairs(d: Dice) -> list[Item]:
    """Loose chairs in a line, which are no row chairs: there is room between them."""
    seat = furniture.chair(d)
    return row([("chair", seat)], d.randint(3, 7), 2 * seat.box[2] + d(0.08, 0.35))


def seating(d: Dice) -> list[Item]:
    return [("row chairs", furniture.row_chairs(d, d.randint(4, 9)))]


def cabinets(d: Dice) -> list[Item]:
    one = furniture.cabinet(d)
    return row([("cabinet", one)], d.pick(1, 1, 2, 3), 2 * one.box[2])


def kitchen(d: Dice) -> list[Item]:
    fitted = [("sink", sanitary.kitchen_sink(d)), ("gas stove", appliances.gas_stove(d))]
    if d.chance(0.3):
        fitted.append(
            d.pick(
                ("refrigerator", appliances.refrigerator(d)),
                ("washing machine", appliances.washing_machine(d)),
            )
        )
    d.shuffle(fitted)
    items, x = [], d(0.05, 0.4)
    for kind, pen in fitted[: d.pick(1, 3, 3)]:
        items += moved([(kind, pen)], x - pen.box[0])
        x += pen.box[2] - pen.box[0] + d(0.1, 0.6)
    counter = Pen().path([(0, 0), (0, 0.6), (x, 0.6), (x, 0)], d.chance(0.5))
    if d.chance(0.35):
        upper, dash = Pen(), d.maybe(0.5, 0.08, 0.2)
        upper.dashed(0, 0.33, x, 0.33, dash) if dash else upper.line(0, 0.33, x, 0.33)
        counter.put(upper.bars(0, 0, x, d.pick(0.33, 0.6), 0.6))
    if d.chance(0.3):
        counter.path([(x, 0), (x + 0.6, 0), (x + 0.6, leg := d(1.2, 2.2)), (x, leg), (x, 0.6)])
    return [*items, ("counter", counter)]


def island(d: Dice) -> list[Item]:
    width, seat = d(1.6, 3.6), furniture.chair(d)
    depth = d(0.55, 1.0)
    top = ("table", Pen().put(furniture.table(d, width, depth), 0, depth / 2))
    fitted = d.pick([], [("sink", sanitary.kitchen_sink(d))], [("gas stove", appliances.gas_stove(d))])
    return [
        top,
        *moved(fitted, d(-0.3, 0.3), 0.03),
        *row([_facing(seat, 0, 0, 0, 0.02)], d.randint(0, int(width / 0.7)), 0.65),
    ]


def basins(d: Dice) -> list[Item]:
    count, step = d.pick(1, 1, 2, 2, 3, 4), d(0.7, 0.95)
    items, x = row([("sink", Pen().put(sanitary.basin(d), 0, 0.03))], count, step), count * step / 2
    if count == 1:
        return [("sink", items[0][1].rect(-x, 0, x, d(0.55, 0.62), 0, d.pick(0, 0, 0.05)))]
    return (
        [*items, ("counter", Pen().path([(-x, 0), (-x, 0.6), (x, 0.6), (x, 0)], d.chance(0.5)))]
        if d.chance(0.7)
        else items
    )


def urinals(d: Dice) -> list[Item]:
    count, step = d.randint(1, 4), d(0.6, 0.85)
    screens = (
        row([("partition", Pen().rect(-0.012, 0, 0.012, 0.45))], count + 1, step) if d.chance(0.5) else []
    )
    return row([("urinal", sanitary.urinal(d))], count, step) + screens


def cubicles(d: Dice) -> list[Item]:
    count, width, depth, board = d.randint(1, 4), d(0.85, 1.15), d(1.15, 1.6), d.maybe(0.7, 0.02, 0.05)
    kind = d.weighted({"toilet": 5, "squat toilet": 3, "bath": 1.3})
    pan = kind, _IN_CUBICLES[kind](d)
    door = Pen().put(doors.single_door(d, 0.6, 0.03), 0, depth, sy=d.sign())
    paired = d.chance(0.35)
    front = (
        Pen().rect(0.3, depth - board, width / 2, depth)
        if board
        else Pen().line(0.3, depth, width / 2, depth)
    )
    side = Pen().rect(-board / 2, 0, board / 2, depth) if board else Pen().line(0, 0, 0, depth)
    stall, items = [pan, ("single door", door), ("partition", front.mirror())], []
    for index in range(count):
        items += moved(stall, (index - (count - 1) / 2) * width, sx=-1 if paired and index % 2 else 1)
    return items + row([("partition", side)], count + 1, width)


def parked_car(d: Dice) -> list[Item]:
    return moved([("car", clutter.car(d))], 0, 2.5)


def parking(d: Dice) -> list[Item]:
    width, length = d(2.3, 2.7), d(4.8, 5.6)
    spot = [("parking spot", circulation.parking_spot(d, width, length))]
    if d.chance(0.4):
        spot += moved([("car", clutter.car(d))], 0, length / 2)
    return row(spot, d.randint(2, 3), width)


def escalators(d: Dice) -> list[Item]:
    width = d(1.1, 1.6)
    return row([("escalator", circulation.escalator(d, width, d(6, 10)))], d.pick(1, 2), width + d(0.05, 0.4))


def open_stairs(d: Dice) -> list[Item]:
    width = d(0.9, 4.5)
    return [("stairs", circulation.stairs(d, width, max(width * 0.9, d(2.5, 6))))]


def pot_plant(d: Dice) -> list[Item]:
    return [("plant", clutter.plant(d, d(0.25, 0.7)))]


def chairs(d: Dice) -> list[Item]:
    seat = furniture.chair(d)
    return row([("chair", seat)], d.randint(1, 3), 2 * seat.box[2] + d(0.05, 0.3))


def reception(d: Dice) -> list[Item]:
    radius, depth, half = d(1.0, 3.0), d(0.5, 0.8), d(0.4, 1.1)
    top, facets = Pen(), d.pick(0, 0, 3)
    for reach in {radius, radius + depth, radius + depth - d.maybe(0.6, 0.15, 0.3)}:
        corners = [cmath.rect(reach, PI / 2 + angle) for angle in np.linspace(-half, half, facets + 1)]
        top.path([(c.real, c.imag) for c in corners]) if facets else top.arc(
            0, 0, reach, PI / 2 - half, PI / 2 + half
        )
    top.rays(0, 0, radius, radius + depth, 1, PI / 2 - half).rays(
        0, 0, radius, radius + depth, 1, PI / 2 + half
    )
    return [("table", top), _facing(furniture.chair(d), 0, radius, 0, 0.1)]


def extent(items: list[Item]) -> tuple[float, float, float, float]:
    whole = Pen()
    for _, pen in items:
        whole.put(pen)
    return whole.box
