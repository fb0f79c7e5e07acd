"""Doors and windows, set into the walls."""

from collections.abc import Callable
from itertools import pairwise

from cadvision.datasets.plans import odds
from cadvision.datasets.plans.layout import Room, Wall
from cadvision.datasets.plans.pen import PI, Pen
from cadvision.datasets.plans.sketch import Sketch
from cadvision.datasets.plans.symbols import circulation, clutter, doors, windows

# The family and the usual widths of each class. Casements and framed windows are labelled as windows.
_FAMILIES: dict[str, tuple[Callable[..., Pen], tuple[float, ...]]] = {
    "single door": (doors.single_door, (0.6, 0.7, 0.8, 0.8, 0.9, 0.9, 1.0, 1.0, 1.1, 1.2)),
    "double door": (doors.double_door, (0.8, 1.0, 1.2, 1.3, 1.4, 1.5, 1.5, 1.6, 1.8, 2.0, 2.4)),
    "sliding door": (doors.sliding_door, (0.7, 0.8, 0.9, 1.2, 1.5, 1.8, 2.1, 2.4, 3.0, 3.6)),
    "folding door": (doors.folding_door, (0.7, 0.9, 1.2, 1.5, 1.8, 2.7, 3.6)),
    "revolving door": (doors.revolving_door, (2.0, 2.4, 3.0)),
    "rolling door": (doors.rolling_door, (2.4, 3.0, 4.0)),
    "opening symbol": (doors.opening, (0.9, 1.2, 1.8)),
    "window": (
        windows.window,
        (0.5, 0.6, 0.9, 1.0, 1.2, 1.2, 1.5, 1.5, 1.8, 1.8, 2.1, 2.4, 2.7, 3.0, 3.6, 4.5, 6.0),
    ),
    "casement window": (windows.casement, (0.6, 0.6, 0.8, 1.0, 1.0, 1.2, 1.2, 1.4, 1.4, 1.8)),
    "framed window": (windows.framed_window, ()),
    "bay window": (windows.bay_window, (1.5, 1.8, 2.4)),
    "blind window": (windows.blind_window, (0.8, 1.2, 1.8)),
}
_INNER_DOORS = {
    "single door": 14,
    "double door": 4.5,
    "sliding door": 2.2,
    "folding door": 0.6,
    "opening symbol": 0.5,
    "gap": 1.2,
}
_CLOSET_DOORS: dict[str, float] = {"single door": 3, "double door": 3, "sliding door": 4, "folding door": 4}
_OUTER_DOORS = {
    "single door": 4,
    "double door": 6,
    "sliding door": 2,
    "revolving door": 1,
    "rolling door": 1.2,
}


def add_openings(sketch: Sketch, rooms: list[Room], walls: list[Wall], blind: bool) -> None:
    """A ``blind`` plan leaves its outer walls almost unbroken."""
    d = sketch.dice
    for room in rooms:
        if room.use in ("corridor", "shaft"):
            continue
        ranked = sorted(
            room.walls, key=lambda w: d(0, 1) + 2 * w.outer - _borders(w, "corridor") - (w.length > 1.4)
        )
        if room.use == "closet":
            ranked = sorted(ranked, key=lambda w: 9 * w.outer - w.length)[:1]
        for wall in ranked[: d.pick(1, 1, 1, 2)]:
            usual = _CLOSET_DOORS if room.use == "closet" else _INNER_DOORS
            kind = "gap" if room.use == "lift" else d.weighted(usual)
            side = (1 if wall.left is room else -1) * (-1 if room.use == "closet" else d.pick(1, 1, 1, -1))
            _door(sketch, wall, kind, side)
    glazed, curtain = d.pick(0.0, 0.6, 0.8, 0.9, 0.9, 0.95), d.maybe(odds.GLAZED_FRONTS, 0.3, 1)
    screens, casements = d.maybe(odds.GLAZED_PARTITIONS, 0.2, 0.6), d.chance(odds.CASEMENTS)
    usual_window, shutters = (
        "casement window" if casements else "window",
        casements and d.chance(odds.SHUTTERS),
    )
    ribbon = d.chance(odds.RIBBON_WINDOWS) * d.pick(0.9, 1.2, 1.5, 1.8, 2.4)
    for wall in walls:
        outside = 1 if wall.left is None else -1
        if blind and d.chance(0.9):
            continue
        if not wall.outer:
            if wall.left is wall.right and wall.length > 1.5 and wall.angle % (PI / 2) > 0.1:
                _door(sketch, wall, "single door", d.sign())
            elif d.chance(screens) and wall.length > 2.5 and _borders(wall, "corridor"):
                _glaze(sketch, wall, outside)
            elif d.chance(0.04):
                _windows(sketch, wall, outside, "window", False)
        elif d.chance(curtain) and wall.length > 2.5:
            if d.chance(0.25):
                _door(sketch, wall, d.pick("single door", "double door", "double door"), d.sign())
            _ribbon(sketch, wall, outside, ribbon) if ribbon else _glaze(sketch, wall, outside)
        else:
            if d.chance(0.2) and _door(sketch, wall, d.weighted(_OUTER_DOORS), d.sign()) and d.chance(0.3):
                middle = sum(wall.openings[-1][:2]) / 2
                steps = circulation.steps(d, d(2, 7), d(0.8, 2.0))
                sketch.place(
                    [("stairs", steps)], *wall.at(middle, outside * wall.thick / 2), wall.angle, sy=outside
                )
            elif d.chance(0.08) and wall.length > 2:
                _balcony(sketch, wall, outside)
            if d.chance(glazed):
                _windows(sketch, wall, outside, usual_window, shutters)


def _borders(wall: Wall, use: str) -> bool:
    return any(room and room.use == use for room in (wall.left, wall.right))


def _width(sketch: Sketch, kind: str, room: float) -> float:
    widths = [width for width in _FAMILIES.get(kind, _FAMILIES["opening symbol"])[1] if width <= room]
    return sketch.dice.choice(widths) if widths else 0.0


def _door(sketch: Sketch, wall: Wall, kind: str, side: int) -> bool:
    d = sketch.dice
    clear = d(0.11, 0.4 if wall.length > 1.6 else 0.15)
    if not (width := _width(sketch, kind, wall.length - 2 * clear)):
        return False
    last = wall.length - clear - width
    start = d.pick(clear, last, d(clear, last))
    done = _set(sketch, wall, kind, start, width, side)
    if done and d.chance(odds.DOOR_BESIDE_DOOR):
        _set(
            sketch,
            wall,
            d.pick(kind, kind, kind, "window"),
            start + width + d.maybe(0.6, 0.1, 0.4),
            width,
            side,
        )
    elif done and kind == "gap" and _borders(wall, "lift") and d.chance(0.5):
        panels = Pen().rect(0, 0, width / 2 + 0.05, 0.035).mirror()
        sketch.place(
            [("lift door", panels)],
            *wall.at(start + width / 2, side * (wall.thick / 2 + 0.03)),
            wall.angle,
            sy=side,
        )
    return done


def _windows(sketch: Sketch, wall: Wall, outside: int, usual: str, shutters: bool) -> None:
    d = sketch.dice
    kind = d.weighted({usual: 20, "bay window": wall.outer, "blind window": 0.8})
    if not (width := _width(sketch, kind, wall.length - 0.4)):
        return
    pier = d.pick(d.maybe(0.85, 0.15, 0.6), d(0.4, 1.5), d(0.4, 2.5)) + 0.5 * (kind == "bay window")
    count = max(1, int((wall.length - 0.4 + pier) / (width + pier)))
    count = d.pick(count, count, min(count, 2), 1) if usual == "window" else min(count, d.pick(1, 1, 2))
    first = (wall.length - count * (width + pier) + pier) / 2
    dressing = d.weighted({None: 12, clutter.radiator: 1, clutter.curtain: 0.6})
    for index in range(count):
        start = first + index * (width + pier)
        if not _set(sketch, wall, kind, start, width, outside):
            continue
        if shutters:
            leaves = Pen().rect(width / 2, 0.01, width, 0.05).mirror()
            spot = wall.at(start + width / 2, outside * wall.thick / 2)
            sketch.place([("shutter", leaves)], *spot, wall.angle, sy=outside)
        if dressing:
            spot = wall.at(start + width / 2, -outside * (wall.thick / 2 + 0.13))
            sketch.place([("fitting", sketch.styled(dressing))], *spot, wall.angle)


def _set(sketch: Sketch, wall: Wall, kind: str, start: float, width: float, side: int) -> bool:
    """Set one symbol into the wall, if there is room, and keep the floor before a door free."""
    end = start + width
    if end > wall.length - 0.1 or any(start < high - 1e-6 and low < end for low, high, _ in wall.openings):
        return False
    label = kind.removeprefix("casement ").removeprefix("framed ")
    wall.openings.append((start, end, label))
    if kind in _FAMILIES:
        symbol = sketch.styled(_FAMILIES[kind][0], width, wall.thick)
        sketch.place([(label, symbol)], *wall.at(start + width / 2), wall.angle, sketch.dice.sign(), side)
        sketch.note_opening(wall.at(start), wall.at(end))
    for room, towards in ((wall.left, 1), (wall.right, -1)):
        if room and "window" not in kind:
            reach = wall.thick / 2 + (min(width, 0.9) if towards == side else 0.3)
            room.take(complex(*wall.at(start)), complex(*wall.at(end, towards * reach)), 0)
    return True


def _ribbon(sketch: Sketch, wall: Wall, side: int, width: float) -> None:
    count = int((wall.length - 0.3) / width)
    for index in range(count):
        _set(sketch, wall, "framed window", wall.length / 2 + (index - count / 2) * width, width, side)


def _glaze(sketch: Sketch, wall: Wall, side: int) -> None:
    """Curtain wall along all of a wall that its doors leave."""
    stops = [0.15, *(end for hole in sorted(wall.openings) for end in hole[:2]), wall.length - 0.15]
    for low, high in zip(stops[::2], stops[1::2]):
        if high - low > 0.8:
            wall.openings.append((low, high, "curtain wall"))
            glass = sketch.styled(windows.curtain_wall, high - low, wall.thick)
            sketch.place([("curtain wall", glass)], *wall.at((low + high) / 2), wall.angle, sy=side)


def _balcony(sketch: Sketch, wall: Wall, outside: int) -> None:
    near, far = outside * wall.thick / 2, outside * sketch.dice(1.2, 2.0)
    corners = [
        complex(*wall.at(*spot)) for spot in ((0, near), (0, far), (wall.length, far), (wall.length, near))
    ]
    for start, end in pairwise(corners):
        edge = Wall(start, end, 0.05)
        sketch.place(
            [("railing", sketch.styled(windows.railing, edge.length, 0.05))],
            *edge.at(edge.length / 2),
            edge.angle,
        )
