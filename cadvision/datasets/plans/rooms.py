"""Furnishing a room for its use."""

import cmath
from collections.abc import Callable
from functools import lru_cache

from cadvision.datasets.plans import odds, suites
from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.layout import Room
from cadvision.datasets.plans.pen import PI, Box, Pen
from cadvision.datasets.plans.sketch import Item, Sketch, label_of, moved
from cadvision.datasets.plans.suites import Suite, alone
from cadvision.datasets.plans.symbols import appliances, circulation, clutter, furniture, sanitary
from cadvision.datasets.plans.variation import vary

_TOILET, _BASIN = alone("toilet", sanitary.toilet), alone("sink", sanitary.basin)
_TUB, _SHOWER = alone("bath tub", sanitary.bath_tub), alone("bath", sanitary.shower)
_WARDROBE, _TV = alone("wardrobe", furniture.wardrobe), alone("tv cabinet", furniture.tv_cabinet)
_FRIDGE, _WASHER = (
    alone("refrigerator", appliances.refrigerator),
    alone("washing machine", appliances.washing_machine),
)
_COOLER, _BENCH = alone("air conditioner", appliances.air_conditioner), alone("chair", furniture.bench)
_SHELVES, _CORNER_SOFA = alone("cabinet", furniture.shelves), alone("sofa", furniture.corner_sofa)
_MODULAR_SOFA = alone("sofa", furniture.modular_sofa)
_SCREEN, _BIDET = alone("stray", clutter.screen), alone("toilet", sanitary.bidet)

# For each use: a suite, how it stands (at a "wall", "free" or in a "grid"), and how likely it is.
_CONTENTS: dict[str, list[tuple[Suite, str, float]]] = {
    "bedroom": [
        (suites.bed, "wall", 1),
        (suites.bed, "wall", 0.2),
        (suites.beds, "wall", 0.3),
        (_WARDROBE, "wall", 0.8),
        (_TV, "wall", 0.5),
        (suites.workplace, "wall", 0.3),
        (suites.armchairs, "wall", 0.4),
        (_COOLER, "wall", 0.25),
    ],
    "dormitory": [(suites.beds, "grid", 0.6), (suites.beds, "wall", 1), (suites.cabinets, "wall", 0.6)],
    "closet": [(_WARDROBE, "wall", 0.3)],
    "garage": [(suites.parked_car, "free", 0.7), (_SHELVES, "wall", 0.3), (_WASHER, "wall", 0.3)],
    "living": [
        (_MODULAR_SOFA, "free", 0.3),
        (suites.easy_chairs, "free", 0.3),
        (suites.boxes, "free", 0.2),
        (suites.island, "free", 0.2),
        (suites.lounge, "wall", 0.7),
        (suites.lounge, "free", 0.3),
        (_TV, "wall", 0.7),
        (suites.dining, "free", 0.7),
        (suites.armchairs, "free", 0.4),
        (suites.cabinets, "wall", 0.5),
        (suites.pot_plant, "wall", 0.5),
        (_COOLER, "wall", 0.2),
        (suites.open_stairs, "wall", 0.15),
        (_SHELVES, "wall", 0.4),
        (_CORNER_SOFA, "wall", 0.3),
        (_BENCH, "wall", 0.2),
        (_SCREEN, "wall", 0.15),
    ],
    "kitchen": [
        (suites.kitchen, "wall", 1),
        (suites.kitchen, "wall", 0.4),
        (_FRIDGE, "wall", 0.8),
        (suites.island, "free", 0.6),
        (suites.dining, "free", 0.4),
        (_WASHER, "wall", 0.3),
        (suites.cabinets, "wall", 0.4),
    ],
    "bathroom": [
        (_TUB, "wall", 0.55),
        (_TOILET, "wall", 1),
        (_BASIN, "wall", 0.6),
        (_BIDET, "wall", 0.12),
        (suites.basins, "wall", 0.5),
        (_SHOWER, "wall", 0.5),
        (_WASHER, "wall", 0.25),
        (_TOILET, "wall", 0.15),
    ],
    "toilets": [
        (suites.cubicles, "wall", 1),
        (suites.basins, "wall", 1),
        (suites.cubicles, "wall", 0.7),
        (suites.urinals, "wall", 0.8),
        (_BASIN, "wall", 0.6),
        (_TOILET, "wall", 0.3),
    ],
    "office": [
        (suites.workplaces, "grid", 0.5),
        (suites.workplace, "free", 0.8),
        (suites.workplace, "wall", 0.7),
        (suites.cabinets, "wall", 0.8),
        (suites.armchairs, "wall", 0.5),
        (suites.lounge, "wall", 0.2),
        (suites.reception, "free", 0.25),
        (_SHELVES, "wall", 0.4),
        (_BENCH, "wall", 0.2),
        (suites.pot_plant, "wall", 0.5),
    ],
    "meeting": [
        (suites.meeting, "free", 1),
        (suites.cabinets, "wall", 0.6),
        (suites.pot_plant, "wall", 0.5),
        (_TV, "wall", 0.2),
        (_SCREEN, "wall", 0.4),
        (suites.chairs, "free", 0.4),
    ],
    "dining": [(suites.dining, "grid", 1), (suites.island, "free", 0.3), (suites.pot_plant, "wall", 0.5)],
    "classroom": [
        (suites.workplace, "wall", 0.6),
        (suites.school_desk, "grid", 0.7),
        (suites.lecture_chairs, "grid", 0.6),
        (suites.cabinets, "wall", 0.4),
    ],
    "seating": [(suites.seating, "grid", 0.65), (suites.lecture_chairs, "grid", 1)],
    "store": [
        (suites.cabinets, "wall", 0.6),
        (_WARDROBE, "wall", 0.4),
        (_WASHER, "wall", 0.3),
        (_BASIN, "wall", 0.3),
    ],
    "corridor": [
        (suites.pot_plant, "wall", 0.3),
        (_BENCH, "wall", 0.3),
        (suites.armchairs, "wall", 0.15),
        (suites.chairs, "wall", 0.15),
        (suites.reception, "free", 0.1),
    ],
    "empty": [
        (suites.open_stairs, "wall", 0.5),
        (suites.open_stairs, "free", 0.3),
        (_BENCH, "free", 0.3),
        (suites.pot_plant, "free", 0.4),
        (suites.parked_car, "free", 0.15),
    ],
    "escalators": [(suites.escalators, "free", 1), (suites.open_stairs, "wall", 0.5)],
    "parking": [(suites.parking, "grid", 1)],
}
_FIXED_USES = ("bathroom", "toilets", "escalators", "parking", "empty")
_AS_DRAWN = ("single door", "stairs", "parking spot", "row chairs")
_TRIES = 8
_MOST_IN_A_GRID = 12


def furnish(sketch: Sketch, room: Room, bare: bool) -> None:
    """A bare plan shows what is built in, but no furniture."""
    x0, y0, x1, y1 = room.floor
    if room.use in ("stairs", "lift"):
        _fill(sketch, room)
    elif room.use == "shaft":
        sketch.place(
            [("shaft", clutter.shaft(sketch.dice, (x1 - x0) / 2, (y1 - y0) / 2))],
            (x0 + x1) / 2,
            (y0 + y1) / 2,
        )
    elif not bare or room.use in _FIXED_USES:
        for suite, manner, chance in _CONTENTS[room.use]:
            if sketch.dice.chance(chance):
                _MANNERS[manner](sketch, room, *sketch.styled(_measured(suite)))


@lru_cache
def _measured(suite: Suite) -> Callable[[Dice], tuple[list[Item], float, float]]:
    """The suite, centred on x = 0 with nothing behind y = 0, together with its width and depth."""

    def measured(d: Dice) -> tuple[list[Item], float, float]:
        items = suite(d)
        styles = {kind: d.getrandbits(32) for kind, _ in items}
        varied = {kind for kind in styles if label_of(kind) and kind not in _AS_DRAWN and d.chance(0.5)}
        items = [(kind, vary(Dice(styles[kind]), pen) if kind in varied else pen) for kind, pen in items]
        x0, y0, x1, y1 = suites.extent(items)
        y0 = 0 if 0 < y0 < 0.4 else y0
        return moved(items, -(x0 + x1) / 2, -y0), x1 - x0, y1 - y0

    measured.__name__ = suite.__name__
    return measured


def _side(room: Room, quarter: int) -> tuple[complex, float, float]:
    """The middle of one side of the floor, that side's length, and the depth of the room from it."""
    x0, y0, x1, y1 = room.floor
    width, depth = (y1 - y0, x1 - x0) if quarter % 2 else (x1 - x0, y1 - y0)
    return complex(x0 + x1, y0 + y1) / 2 - 1j**quarter * 1j * depth / 2, width, depth


def _fill(sketch: Sketch, room: Room) -> None:
    x0, y0, x1, y1 = room.floor
    d, bank = sketch.dice, room.use == "lift" and max(x1 - x0, y1 - y0) > 3.3
    quarter = ((x1 - x0 > y1 - y0) != bank) + d.pick(0, 2)
    middle, width, depth = _side(room, quarter)
    if room.use == "stairs":
        items = [("stairs", circulation.stairs(d.fork(), width, depth))]
    else:
        cars = max(2, round(width / 2.1)) if bank else 1
        items = suites.row(
            [("elevator", circulation.elevator(d.fork(), width / cars, depth))], cars, width / cars
        )
        if d.chance(odds.LINED_LIFT_SHAFT):
            items += suites.row(
                [("shaft", Pen().rect(-width / cars / 2, 0, width / cars / 2, depth))], cars, width / cars
            )
    sketch.place(items, middle.real, middle.imag, quarter * PI / 2, d.sign())


def _try(
    sketch: Sketch, room: Room, items: list[Item], size: complex, back: complex, angle: float, flip: int
) -> bool:
    """Place a suite with the middle of its back at a point, if that part of the floor is free."""
    corners = [
        back + cmath.rect(1, angle) * complex(x * size.real / 2, y * size.imag)
        for x in (-1, 1)
        for y in (0, 1)
    ]
    xs, ys = [c.real for c in corners], [c.imag for c in corners]
    box: Box = (min(xs) + 0.01, min(ys) + 0.01, max(xs) - 0.01, max(ys) - 0.01)
    x0, y0, x1, y1 = room.floor
    if box[0] < x0 or box[1] < y0 or box[2] > x1 or box[3] > y1:
        return False
    if any(box[0] < x1 and x0 < box[2] and box[1] < y1 and y0 < box[3] for x0, y0, x1, y1 in room.taken):
        return False
    room.taken.append(box)
    sketch.place(items, back.real, back.imag, angle, flip)
    return True


def _at_wall(sketch: Sketch, room: Room, items: list[Item], width: float, depth: float) -> None:
    d = sketch.dice
    for _ in range(_TRIES):
        middle, length, _ = _side(room, quarter := d.randrange(4))
        along = d.pick(-1, 1, d(-1, 1), d(-1, 1)) * (length - width) / 2
        back = middle + 1j**quarter * complex(along, d.maybe(0.5, 0.005, 0.08))
        if _try(sketch, room, items, complex(width, depth), back, quarter * PI / 2, flip := d.sign()):
            if d.chance(odds.MIRRORED_NEXT_DOOR):
                _behind(sketch, room, items, complex(width, depth), back, quarter, flip)
            return


def _behind(
    sketch: Sketch, room: Room, items: list[Item], size: complex, back: complex, quarter: int, flip: int
) -> None:
    """The same suite back to back with it, in the next room if that has the same use."""
    for wall in room.walls:
        other = wall.right if wall.left is room else wall.left
        if other and other.use == room.use:
            local = (back - wall.start) / cmath.rect(1, wall.angle)
            if abs(local.imag) < wall.thick / 2 + 0.1 and 0 < local.real < wall.length:
                spot = complex(*wall.at(local.real, -local.imag))
                _try(sketch, other, items, size, spot, (quarter + 2) * PI / 2, -flip)


def _free(sketch: Sketch, room: Room, items: list[Item], width: float, depth: float) -> None:
    d, (x0, y0, x1, y1) = sketch.dice, room.floor
    for _ in range(_TRIES):
        angle = d.randrange(4) * PI / 2 + d.maybe(0.12, -0.8, 0.8)
        centre = complex(d.triangular(x0, x1), d.triangular(y0, y1))
        if _try(
            sketch,
            room,
            items,
            complex(width, depth),
            centre - cmath.rect(depth / 2, angle + PI / 2),
            angle,
            d.sign(),
        ):
            return


def _grid(sketch: Sketch, room: Room, items: list[Item], width: float, depth: float) -> None:
    d = sketch.dice
    middle, length, reach = _side(room, quarter := d.randrange(4))
    across, ahead, placed = width + d(0.2, 1.0), depth + d(0.3, 1.0), 0
    columns = int(length / across)
    for line in range(int(reach / ahead)):
        for column in range(columns):
            back = middle + 1j**quarter * complex((column - (columns - 1) / 2) * across, 0.3 + line * ahead)
            if placed < _MOST_IN_A_GRID and placed * len(items) < 70:
                placed += _try(sketch, room, items, complex(width, depth), back, quarter * PI / 2, 1)


_MANNERS = {"wall": _at_wall, "free": _free, "grid": _grid}
