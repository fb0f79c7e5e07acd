"""What is drawn over and around a plan, and is not part of the building."""

import cmath
from itertools import pairwise

import shapely

from cadvision.datasets.plans.layout import Room, Wall
from cadvision.datasets.plans.pen import PI, Pen
from cadvision.datasets.plans.regions import hatch
from cadvision.datasets.plans.sketch import Sketch
from cadvision.datasets.plans.symbols import clutter, sundries

Grid = tuple[list[float], list[float]]


def draw_axes(sketch: Sketch, grid: Grid, size: tuple[float, float]) -> None:
    """Axes with their bubbles, and perhaps exploded chains of dimensions between them."""
    d = sketch.dice
    radius, out, dashed = d(0.25, 0.7), d(1.0, 5.0), d.chance(0.08)
    lines, stubs, measured, tick = d.chance(0.8), d.chance(0.4), d.chance(0.35), d(0.05, 0.15)
    for upright, stops in enumerate(grid):
        length, axes, marks = size[1 - upright], Pen(), Pen()
        turn = dict(angle=PI / 2, sy=-1.0) if upright else {}
        for stop in stops:
            if lines:
                reach = out / 3 if stubs else out
                axes.dashed(stop, -reach, stop, length + reach, 1.0) if dashed else axes.line(
                    stop, -reach, stop, length + reach
                )
            for end, sign in ((0, -1), (length, 1)):
                bubble = Pen().circle(stop, end + sign * (out + radius), radius)
                if stubs or not lines:
                    bubble.line(stop, end + sign * out / 3, stop, end + sign * out)
                sketch.add("bubble", Pen().put(bubble, **turn))
        for level in [-out * 0.85, -out * 0.6, length + out * 0.7] * measured:
            steps = sorted({*stops, *(round(d(0, stops[-1]), 1) for _ in range(d.pick(0, 8)))})
            marks.path([(stop, level) for stop in steps])
            for low, high in pairwise(steps):
                marks.line(low, level - 0.2, low, level + 0.3).line(
                    low - tick, level - tick, low + tick, level + tick
                )
                if tick > 0.11:
                    marks.put(sketch.styled(clutter.text, 0.25, 4), (low + high) / 2, level + 0.2)
        sketch.add("axis", Pen().put(axes, **turn))
        sketch.add("dimension", Pen().put(marks, **turn))


def draw_over_rooms(sketch: Sketch, rooms: list[Room], walls: list[Wall]) -> None:
    d = sketch.dice
    tags, lettering, tiles = d.maybe(0.45, 0.1, 0.5), d.maybe(0.15, 0.2, 0.8), d.maybe(0.2, 0.1, 0.4)
    fittings, wired, strays = d.maybe(0.3, 0.4, 1), d.chance(0.5), d.maybe(0.5, 0.05, 0.4)
    for room in rooms:
        x0, y0, x1, y1 = room.floor
        for _ in range(d.randint(1, 3) * d.chance(tags)):
            sketch.place([("tag", sketch.styled(clutter.tag))], d(x0, x1), d(y0, y1), d.pick(0, 0, 0, PI / 2))
        if d.chance(lettering):
            sketch.place([("text", clutter.text(d, d(0.15, 0.45), d.randint(3, 9)))], d(x0, x1), d(y0, y1))
        if d.chance(tiles) and room.use != "stairs":
            floor, step, angle = (
                shapely.box(x0, y0, x1, y1),
                d.pick(0.3, 0.6, 0.8, d(0.12, 0.6)),
                d.pick(0, 0, PI / 2, PI / 4),
            )
            pen = hatch(floor, step, angle)
            sketch.add(
                "hatch", pen.put(hatch(floor, step, angle + PI / 2)) if step > 0.2 or angle == 0 else pen
            )
        if d.chance(fittings):
            _electrics(sketch, room, wired)
        if d.chance(strays):
            sketch.place([("stray", sundries.stray(d, x1 - x0, y1 - y0))], (x0 + x1) / 2, (y0 + y1) / 2)
    if d.chance(0.2):
        away, tag = d(0.5, 1.2), sketch.styled(clutter.tag)
        for wall in walls:
            for low, high, _ in wall.openings:
                sketch.place([("tag", tag)], *wall.at((low + high) / 2, away), d.pick(0, wall.angle))


def _electrics(sketch: Sketch, room: Room, wired: bool) -> None:
    d, (x0, y0, x1, y1) = sketch.dice, room.floor
    hub = complex(d.triangular(x0, x1), d.triangular(y0, y1))
    sketch.place([("fitting", sketch.styled(clutter.fitting))], hub.real, hub.imag)
    curved, ticks = d.chance(0.7), d.chance(0.5)
    for index in range(d.randint(2, 5)):
        spot = d.pick(
            complex(d.pick(x0 + 0.2, x1 - 0.2), d(y0, y1)), complex(d(x0, x1), d.pick(y0 + 0.2, y1 - 0.2))
        )
        spot = spot if index else hub + cmath.rect(d(2, 5), d(0, 2 * PI))
        sketch.place(
            [("fitting", sketch.styled(clutter.fitting))], spot.real, spot.imag, d.randrange(4) * PI / 2
        )
        if not wired:
            continue
        bulge = d(-0.4, 0.4) * curved
        wire = Pen().bow(hub.real, hub.imag, spot.real, spot.imag, bulge)
        if ticks:
            middle = (hub + spot) / 2 - 1j * (spot - hub) * bulge / 2
            marks = (
                Pen()
                .line(-0.08, -0.12, -0.08, 0.12)
                .path([(0, -0.12), (0, 0.12), (-0.05, 0.12)])
                .line(0.08, 0, 0.08, 0.12)
                .line(0.04, 0.12, 0.13, 0.12)
            )
            wire.put(marks, middle.real, middle.imag, cmath.phase(spot - hub), size := d(0.8, 1.6), size)
        sketch.add("wire", wire)


def draw_site(sketch: Sketch, width: float, height: float) -> None:
    """Trees, cars, paths and the roof's outline."""
    d = sketch.dice
    for _ in range(d.randint(2, 7) * d.chance(0.2)):
        kind, pen = (
            ("car", clutter.car(d))
            if d.chance(0.25)
            else ("plant", sketch.styled(clutter.plant, d.pick(0.7, 1.2, 2.0)))
        )
        sketch.place(
            [(kind, pen)], d(0, width), d.pick(-d(2.5, 5), height + d(2.5, 5)), d.randrange(4) * PI / 2
        )
    for _ in range(d.randint(1, 6) * d.chance(0.15)):
        level = -d(1.5, 6)
        sketch.add(
            "site", Pen().bow(-3, level, width + 3, level + d.maybe(0.5, -3, 1), d.maybe(0.5, -0.1, 0.1))
        )
    if d.chance(0.1):
        eaves, ridge = d(0.4, 1.2), height / 2
        roof = (
            Pen().rect(-eaves, -eaves, width + eaves, height + eaves).line(ridge, ridge, width - ridge, ridge)
        )
        for x, inner in ((-eaves, ridge), (width + eaves, width - ridge)):
            roof.path([(x, -eaves), (inner, ridge), (x, height + eaves)])
        sketch.add("outline", roof)


def draw_surroundings(sketch: Sketch, width: float, height: float) -> None:
    """What else shares the sheet: tables, title blocks, elevations and a border."""
    d = sketch.dice
    if d.chance(0.45):
        kind, family = d.pick(
            ("schedule", sundries.schedule),
            ("schedule", sundries.schedule),
            ("elevation", sundries.elevation),
        )
        sketch.place([(kind, family(d))], width + d(1.5, 4), d(0, height / 2))
    if d.chance(0.15):
        gap, inner = d(3, 6), d(0.5, 1.2)
        border = Pen().rect(-gap, -gap, width + 16, height + gap)
        sketch.add(
            "border", border.rect(-gap - inner, -gap - inner, width + 16 + inner, height + gap + inner)
        )
