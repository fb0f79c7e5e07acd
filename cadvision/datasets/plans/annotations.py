"""What is drawn over and around a plan, and is not part of the building."""

import cmath
from itertools import pairwise

import shapely

from cadvision.datasets.plans import odds
from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.layout import Room, Wall
from cadvision.datasets.plans.pen import PI, Pen
from cadvision.datasets.plans.regions import hatch, outline
from cadvision.datasets.plans.sketch import Sketch
from cadvision.datasets.plans.symbols import clutter, sundries, surfaces

Grid = tuple[list[float], list[float]]
_WET_USES = ("bathroom", "toilets", "kitchen")
_BESIDE = dict(
    schedule=sundries.schedule,
    elevation=sundries.elevation,
    circuit=surfaces.circuit,
    swatches=surfaces.swatches,
)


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
    wet_tiles = d.chance(odds.TILED_WET_ROOMS)
    for room in rooms:
        x0, y0, x1, y1 = room.floor
        for _ in range(d.randint(1, 3) * d.chance(tags)):
            sketch.place([("tag", sketch.styled(_tag))], d(x0, x1), d(y0, y1), d.pick(0, 0, 0, PI / 2))
        if d.chance(lettering):
            sketch.place([("text", clutter.text(d, d(0.15, 0.45), d.randint(3, 9)))], d(x0, x1), d(y0, y1))
        if (d.chance(tiles) and room.use != "stairs") or (wet_tiles and room.use in _WET_USES):
            floor, step, angle = (
                shapely.box(x0, y0, x1, y1),
                d.pick(0.3, d(0.2, 0.4), 0.6, 0.8, d(0.12, 0.6)),
                d.pick(0, 0, PI / 2, PI / 4, PI / 4),
            )
            pen = hatch(floor, step, angle)
            if d.chance(0.3) and min(x1 - x0, y1 - y0) > 2.5:
                sketch.place([("paving", surfaces.paving(d, min(x1 - x0, 8), min(y1 - y0, 8)))], x0, y0)
                continue
            sketch.add(
                "hatch", pen.put(hatch(floor, step, angle + PI / 2)) if step > 0.2 or angle == 0 else pen
            )
        if d.chance(fittings):
            _electrics(sketch, room, wired)
        if d.chance(strays):
            sketch.place([("stray", sundries.stray(d, x1 - x0, y1 - y0))], (x0 + x1) / 2, (y0 + y1) / 2)
    if d.chance(0.2):
        away, tag = d(0.5, 1.2), sketch.styled(_tag)
        for wall in walls:
            for low, high, _ in wall.openings:
                sketch.place([("tag", tag)], *wall.at((low + high) / 2, away), d.pick(0, wall.angle))


def _tag(d: Dice) -> Pen:
    """Empty where its text is text, and lettered where that was exploded."""
    frame = clutter.tag(d)
    return frame.put(clutter.text(d, d(0.15, 0.3), d.randint(1, 3))) if d.chance(0.35) else frame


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
    """Trees, cars, paths, terraces, garden walls, and the roof over it all."""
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
    if d.chance(odds.ROOF):
        eaves, ridge = d(0.3, 1.2), min(width, height) / 2
        roof = Pen().line(ridge, height / 2, width - ridge + 1e-3, height / 2)
        for reach in d.pick((eaves,), (eaves, eaves + d(0.08, 0.2))):
            roof.rect(-reach, -reach, width + reach, height + reach)
        for x, inner in ((-eaves, ridge), (width + eaves, width - ridge)) * d.chance(0.7):
            roof.path([(x, -eaves), (inner, height / 2), (x, height + eaves)])
        sketch.add("outline", roof)
    if d.chance(odds.FRAMING):
        joists = hatch(shapely.box(0, 0, d(3, width), d(3, height)), d(0.4, 0.7), d.pick(0, PI / 2))
        sketch.add("framing", joists.put(joists, 0.05, 0.05) if d.chance(0.6) else joists)
    if d.chance(odds.TERRACE):
        long, deep = d(3, min(width, 10)), d(2, 5)
        turned = dict(x=-0.3, y=d(0, height / 2), angle=PI / 2)
        spot = turned if d.chance(0.5) else dict(x=d(0, width - long), y=-deep - 0.3)
        sketch.add("paving", Pen().put(surfaces.paving(d, long, deep), **spot))
    radius = d(0.25, 0.7)
    for _ in range(d.randint(2, 5) * d.chance(odds.VIEW_MARKS)):
        _view_mark(sketch, complex(d(-3, width + 3), d(-3, height + 3)), radius)
    if d.chance(odds.POOL):
        sketch.place([("pool", surfaces.pool(d))], d(0, width), height + d(3.5, 6))
    if d.chance(odds.CONTOURS):
        sketch.place([("site", surfaces.contours(d, width + 8))], -4, -d(2, 4))
    if d.chance(odds.RETAINING_WALL):
        thick, out = d(0.15, 0.35), d(2.5, 5)
        course = [(-out, d(0, height)), (-out, -out), (d(0.4, 0.8) * width, -out)]
        course += d.pick([], [(width + out, -out + d(1, out - 0.5))])
        band = shapely.LineString(course).buffer(thick / 2, cap_style="flat", join_style="mitre")
        sketch.add("wall", outline(band))
        sketch.fabric.fences.append((course, thick))


def _view_mark(sketch: Sketch, centre: complex, radius: float) -> None:
    """A circle with solid wings that point the way of a section or an elevation."""
    turn = 1j ** sketch.dice.randrange(4)
    tips = [centre + 1.41 * radius * turn * corner for corner in (-1, 1j, 1)]
    disc = shapely.Point(centre.real, centre.imag).buffer(radius, 6)
    sketch.fill("tag", shapely.Polygon([(tip.real, tip.imag) for tip in tips]).difference(disc))
    sketch.place([("tag", Pen().circle(0, 0, radius).line(-radius, 0, radius, 0))], centre.real, centre.imag)


def draw_surroundings(sketch: Sketch, width: float, height: float) -> None:
    """What else shares the sheet: tables, title blocks, elevations, diagrams and a border."""
    d = sketch.dice
    if (kind := d.weighted(odds.BESIDE)) != "nothing":
        sketch.place([(kind, _BESIDE[kind](d))], width + d(1.5, 4), d(0, height / 2))
    if d.chance(odds.BORDER):
        gap, inner = d(3, 6), d(0.5, 1.2)
        border = Pen().rect(-gap, -gap, width + 16, height + gap)
        sketch.add(
            "border", border.rect(-gap - inner, -gap - inner, width + 16 + inner, height + gap + inner)
        )
