"""Rooms, and the walls between them."""

import cmath
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from cadvision.datasets.plans import odds
from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.pen import PI, Box

# How common each kind of building is, the range of its rooms' longer side, and what its larger rooms are for.
PROGRAMMES: dict[str, tuple[float, tuple[float, float], dict[str, float]]] = {
    "flats": (5, (3.4, 6.0), {"bedroom": 4, "living": 3, "kitchen": 2, "bathroom": 1.5, "office": 0.5}),
    "house": (0, (3.4, 5.5), {"bedroom": 4, "living": 3, "kitchen": 2, "bathroom": 2, "garage": 0.7}),
    "hotel": (
        2,
        (4.5, 9.0),
        {"bedroom": 5, "dining": 2, "living": 1, "dormitory": 1.2, "kitchen": 0.6, "toilets": 1},
    ),
    "office": (3, (4.5, 11.0), {"office": 5, "meeting": 2, "living": 1, "toilets": 1.5, "kitchen": 0.4}),
    "school": (2, (6.0, 12.0), {"classroom": 4, "office": 1, "toilets": 2, "seating": 1, "dormitory": 0.7}),
    "hall": (2, (8.0, 22.0), {"empty": 4, "seating": 1, "dining": 1, "escalators": 3, "toilets": 1}),
    "car park": (1.3, (14.0, 26.0), {"parking": 6, "empty": 1}),
}
_OPEN_USES = ("living", "kitchen", "dining", "office", "meeting", "corridor", "empty", "bedroom", "classroom")


@dataclass(eq=False)
class Room:
    """``box`` runs along the walls' centre lines. ``taken`` lists the parts of the floor that are in use."""

    box: Box
    use: str
    walls: list["Wall"] = field(default_factory=list)
    taken: list[Box] = field(default_factory=list)

    def take(self, a: complex, b: complex, clear: float = 0.1) -> None:
        """Keep the box around two points free of furniture."""
        (x0, x1), (y0, y1) = sorted((a.real, b.real)), sorted((a.imag, b.imag))
        self.taken.append((x0 - clear, y0 - clear, x1 + clear, y1 + clear))

    @cached_property
    def floor(self) -> Box:
        """The box between the walls' faces."""
        x0, y0, x1, y1 = self.box
        inset: dict[tuple[bool, bool], float] = defaultdict(float)
        for wall in self.walls:
            side = (wall.start.real == wall.end.real, wall.left is self)
            inset[side] = max(inset[side], wall.thick / 2)
        return (
            x0 + inset[True, False],
            y0 + inset[False, True],
            x1 - inset[True, True],
            y1 - inset[False, False],
        )


@dataclass(eq=False)
class Wall:
    """A straight run, with the rooms on its left and right; None is outdoors. Points are complex numbers."""

    start: complex
    end: complex
    thick: float
    left: Room | None = None
    right: Room | None = None
    openings: list[tuple[float, float, str]] = field(default_factory=list)

    @property
    def length(self) -> float:
        return abs(self.end - self.start)

    @property
    def angle(self) -> float:
        return cmath.phase(self.end - self.start)

    @property
    def outer(self) -> bool:
        return self.left is None or self.right is None

    def at(self, along: float, across: float = 0.0) -> tuple[float, float]:
        point = self.start + (self.end - self.start) / self.length * complex(along, across)
        return point.real, point.imag


def lay_out(d: Dice, width: float, height: float, scale: float, house: bool) -> tuple[list[Room], list[Wall]]:
    """Rooms that fill a rectangle. ``scale`` enlarges the main ones."""
    programme = "house" if house else d.weighted({name: entry[0] for name, entry in PROGRAMMES.items()})
    rooms = _split(
        d, (0, 0, width, height), programme, scale, corridors=d.pick(0, 0, 1) if house else d.pick(0, 1, 1, 2)
    )
    edge = [room for room in rooms if (room.box[0] == 0 or room.box[2] == width) and room.use != "corridor"]
    for room in d.sample(edge, min(len(edge), len(rooms) // 5, d.randint(0, 3))):
        rooms.remove(room)
    outer = d.pick(0.2, 0.24, 0.3, 0.37, d(0.1, 0.3), d(0.2, 0.55), d(0.3, 0.85))
    walls = _walls_between(
        d,
        rooms,
        outer,
        [min(outer, d.pick(0.1, 0.12, 0.2, 0.24, d(0.06, 0.3), d(0.05, 0.1))) for _ in range(2)],
    )
    if d.chance(odds.OPEN_PLAN):
        walls = [wall for wall in walls if not _leave_out(d, wall)]
    for corner in (0j, complex(width, 0), complex(0, height), complex(width, height)):
        if d.chance(odds.CUT_CORNER / 2):
            walls += _cut_corner(d, corner, walls)
    for room in rooms:
        if room.walls and d.chance(odds.STUB):
            walls.append(_stub(d, room))
        elif not room.taken and d.chance(odds.SKEW_PARTITION):
            walls += _skew_partition(d, room, min(outer, d(0.07, 0.2)))
    if d.chance(odds.FACETED_BAY):
        walls += _annex(d, complex(d(0, width / 2), height), outer)
    return rooms, walls


def _split(d: Dice, box: Box, programme: str, scale: float, corridors: int) -> list[Room]:
    x0, y0, x1, y1 = box
    short, long = sorted((x1 - x0, y1 - y0))
    corridor = round(d(1.2, 2.8), 1) if corridors and short > 8 else 0
    axis = int((y1 - y0 > x1 - x0) != bool(corridor))
    low, high = box[axis], box[axis + 2]
    if corridor:
        cut = round(low + (high - low - corridor) * d(0.35, 0.65), 1)
    elif long > scale * d(*PROGRAMMES[programme][1]) or (long > max(2.4 * short, 2.8) and short < 2.6):
        cut = round(low + long * d(0.36, 0.64), 1)
    elif 3.6 < long < 7 and short < 4.5 and d.chance(odds.CLOSETS):
        cut = round(d.pick(low + d(0.6, 1.0), high - d(0.6, 1.0)), 1)
    elif long > 4.4 and d.chance(0.25):
        cut = round(d.pick(low + d(1.6, 3.2), high - d(1.6, 3.2)), 1)
    else:
        return [Room(box, _use(d, short, long, programme))]

    def part(start: float, end: float) -> Box:
        return (x0, start, x1, end) if axis else (start, y0, end, y1)

    after = round(cut + corridor, 1)
    rooms = [
        room
        for side in (part(low, cut), part(after, high))
        for room in _split(d, side, programme, scale, max(0, corridors - 1))
    ]
    return [*rooms, Room(part(cut, after), "corridor")] if corridor else rooms


def _use(d: Dice, short: float, long: float, programme: str) -> str:
    if short < 1.3:
        return d.pick("shaft", "store", "closet", "closet")
    if long < 3.3 and short * long < 8:
        return d.weighted(
            {"bathroom": 6, "lift": 2 * (short > 1.7), "store": 1, "shaft": 0.5, "kitchen": 1, "stairs": 0.5}
        )
    homely = programme in ("flats", "house")
    if short < 5.5 and long < 9 and d.chance(0.14 if homely else 0.28):
        return "stairs"
    if 1.9 < short < 3.0 and long > 3.6 and not homely and d.chance(0.3):
        return "lift"
    if short < 2.5:
        return d.pick("bathroom", "kitchen", "toilets", "store")
    return d.weighted(PROGRAMMES[programme][2])


def _walls_between(d: Dice, rooms: list[Room], outer: float, inner: list[float]) -> list[Wall]:
    sides = defaultdict(list)
    for room in rooms:
        x0, y0, x1, y1 = room.box
        for key, span, left in (
            ((0, y0), (x0, x1), True),
            ((0, y1), (x0, x1), False),
            ((1, x0), (y0, y1), False),
            ((1, x1), (y0, y1), True),
        ):
            sides[key].append((*span, left, room))
    walls = []
    for (upright, level), spans in sides.items():
        thick = d.choice(inner) if d.chance(0.9) else d(0.05, outer)
        for low, high in pairwise(sorted({end for span in spans for end in span[:2]})):
            beside = {left: room for start, end, left, room in spans if start <= low and high <= end}
            if not beside or [room.use for room in beside.values()] == ["corridor"] * 2:
                continue
            ends = [complex(level, at) if upright else complex(at, level) for at in (low, high)]
            wall = Wall(
                ends[0], ends[1], thick if len(beside) == 2 else outer, beside.get(True), beside.get(False)
            )
            walls.append(wall)
            for room in beside.values():
                room.walls.append(wall)
    return walls


def _leave_out(d: Dice, wall: Wall) -> bool:
    """Join two living spaces into one, which is then seldom a rectangle."""
    beside = [room for room in (wall.left, wall.right) if room and room.use in _OPEN_USES]
    if len(beside) < 2 or not d.chance(odds.WALL_LEFT_OUT):
        return False
    for room in beside:
        room.walls.remove(wall)
    return True


def _cut_corner(d: Dice, corner: complex, walls: list[Wall]) -> list[Wall]:
    """Shorten the two walls that meet at a corner of the building, and give the skew one between them."""
    meeting = [wall for wall in walls if corner in (wall.start, wall.end) and wall.length > 2.5]
    if len(meeting) != 2 or not (room := meeting[0].left or meeting[0].right) or room.use not in _OPEN_USES:
        return []
    tips = []
    for wall in meeting:
        back = min(wall.length - 1, 5) * d(0.5, 1)
        if wall.start == corner:
            wall.start = complex(*wall.at(back))
            tips.append(wall.start)
        else:
            wall.end = complex(*wall.at(wall.length - back))
            tips.append(wall.end)
    room.take(tips[0], tips[1])
    start, end = tips if ((corner - tips[0]) / (tips[1] - tips[0])).imag < 0 else tips[::-1]
    return [Wall(start, end, meeting[0].thick, left=room)]


def _skew_partition(d: Dice, room: Room, thick: float) -> list[Wall]:
    """A wall across one corner of a room."""
    x0, y0, x1, y1 = room.box
    reach = min(x1 - x0, y1 - y0, 6) * d(0.35, 0.55)
    if reach < 1.1 or room.use not in _OPEN_USES:
        return []
    (x, right), (y, up) = d.pick((x0, 1), (x1, -1)), d.pick((y0, 1), (y1, -1))
    start, end = complex(x + right * reach, y), complex(x, y + up * reach * d.pick(1, d(0.7, 1.3)))
    room.take(start, end)
    return [Wall(start, end, thick, room, room)]


def _stub(d: Dice, room: Room) -> Wall:
    """A short wall that stands out into a room, square or skew."""
    wall, (x0, y0, x1, y1) = d.choice(room.walls), room.box
    along, reach = (
        wall.length * d(0.2, 0.8),
        min(x1 - x0, y1 - y0) * d(0.15, 0.55) * (1 if wall.left is room else -1),
    )
    start, end = wall.at(along), wall.at(along + d.maybe(0.2, -1, 1) * reach, reach)
    room.take(complex(*start), complex(*end))
    return Wall(complex(*start), complex(*end), min(wall.thick, d(0.07, 0.25)), room, room)


def _annex(d: Dice, corner: complex, thick: float) -> list[Wall]:
    """Skew walls around a bay on the far side."""
    radius, facets = d(2.5, 6), d.randint(2, 6)
    turns = [0, *((index + d(-0.25, 0.25)) / facets for index in range(1, facets)), 1]
    points = [corner + radius + cmath.rect(radius, PI * turn) for turn in turns]
    return [Wall(start, end, thick) for start, end in pairwise(points)]
