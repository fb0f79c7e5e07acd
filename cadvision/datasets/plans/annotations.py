"""What is drawn over and around a plan, and is not part of the building."""

import cmath
from itertools import pairwise

import numpy as np
import shapely

from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.layout import Room, Wall
from cadvision.datasets.plans.pen import PI, Pen
from cadvision.datasets.plans.sheet import Sheet
from cadvision.datasets.plans.symbols import clutter
from cadvision.datasets.plans.walls import hatch

Grid = tuple[list[float], list[float]]


def draw_axes(sheet: Sheet, grid: Grid, size: tuple[float, float]) -> None:
    """Axes with their bubbles, and perhaps exploded chains of dimensions between them."""
    d = sheet.dice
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
                sheet.add("bubble", Pen().put(bubble, **turn))
        for level in [-out * 0.85, -out * 0.6, length + out * 0.7] * measured:
            steps = sorted({*stops, *(round(d(0, stops[-1]), 1) for _ in range(d.pick(0, 8)))})
            marks.path([(stop, level) for stop in steps])
            for low, high in pairwise(steps):
                marks.line(low, level - 0.2, low, level + 0.3).line(
                    low - tick, level - tick, low + tick, level + tick
                )
                if tick > 0.11:
                    marks.put(sheet.styled(clutter.text, 0.25, 4), (low + high) / 2, level + 0.2)
        sheet.add("axis", Pen().put(axes, **turn))
        sheet.add("dimension", Pen().put(marks, **turn))


def draw_over_rooms(sheet: Sheet, rooms: list[Room], walls: list[Wall]) -> None:
    d = sheet.dice
    tags, lettering, tiles = d.maybe(0.45, 0.1, 0.5), d.maybe(0.15, 0.2, 0.8), d.maybe(0.2, 0.1, 0.4)
    fittings, wired, strays = d.maybe(0.3, 0.4, 1), d.chance(0.5), d.maybe(0.5, 0.05, 0.4)
    for room in rooms:
        x0, y0, x1, y1 = room.floor
        for _ in range(d.randint(1, 3) * d.chance(tags)):
            sheet.place([("tag", sheet.styled(clutter.tag))], d(x0, x1), d(y0, y1), d.pick(0, 0, 0, PI / 2))
        if d.chance(lettering):
            sheet.place([("text", clutter.text(d, d(0.15, 0.45), d.randint(3, 9)))], d(x0, x1), d(y0, y1))
        if d.chance(tiles) and room.use != "stairs":
            floor, step, angle = (
                shapely.box(x0, y0, x1, y1),
                d.pick(0.3, 0.6, 0.8, d(0.12, 0.6)),
                d.pick(0, 0, PI / 2, PI / 4),
            )
            pen = hatch(floor, step, angle)
            sheet.add(
                "hatch", pen.put(hatch(floor, step, angle + PI / 2)) if step > 0.2 or angle == 0 else pen
            )
        if d.chance(fittings):
            _electrics(sheet, room, wired)
        if d.chance(strays):
            sheet.place([("stray", _stray(d, x1 - x0, y1 - y0))], (x0 + x1) / 2, (y0 + y1) / 2)
    if d.chance(0.2):
        away, tag = d(0.5, 1.2), sheet.styled(clutter.tag)
        for wall in walls:
            for low, high, _ in wall.openings:
                sheet.place([("tag", tag)], *wall.at((low + high) / 2, away), d.pick(0, wall.angle))


def _stray(d: Dice, width: float, height: float) -> Pen:
    """Lines of no class, about the centre of a room: beams, ceilings, section lines, revision clouds."""
    x, y, kind = (
        width / 2,
        height / 2,
        d.pick(
            "doodle",
            "line",
            "bend",
            "ceiling",
            "cloud",
            "beam",
            "hole",
            "figure",
            "stipple",
            "pipe",
            "measure",
            "measure",
            "box",
        ),
    )
    if kind == "figure":
        return Pen().put(clutter.figure(d), d(-x, x) / 2, d(-y, y) / 2, d(0, 2 * PI))
    if kind == "stipple":
        return clutter.stipple(d, min(x, 1.5), min(y, 1.5))
    if kind == "box":
        return Pen().put(clutter.shaft(d, d(0.2, 0.5), 0.1).rect(-0.5, -0.1, 0.5, 0.1), d(-x, x) / 2, y - 0.1)
    if kind == "pipe":
        pen, level, bend = Pen(), d(-y, y), d(-x, x)
        for shift in np.arange(d.pick(1, 1, 3)) * d(0.08, 0.3):
            pen.path([(-2 * x, level + shift), (bend - shift, level + shift), (bend - shift, y)]).circle(
                bend - shift, y, 0.06
            )
        return pen
    if kind == "measure":
        pen, stops, tick = Pen(), sorted([-x, x, *(d(-x, x) for _ in range(d.randint(0, 3)))]), d(0.04, 0.1)
        for stop in stops:
            pen.line(stop, -0.15, stop, d(0.15, 0.6))
            pen.line(stop - tick, -tick, stop + tick, tick) if tick > 0.055 else pen.arrowhead(
                stop, 0, 0, 0.15
            )
        return Pen().put(pen.path([(stop, 0) for stop in stops]), 0, d(-y, y))
    if kind == "doodle":
        return Pen().put(clutter.doodle(d), d(-x, x) * 0.7, d(-y, y) * 0.7)
    if kind == "line":
        return Pen().put(
            Pen().line(-x * d(0.5, 3), 0, x * d(0.5, 3), 0), 0, d(-y, y), d.pick(0, PI / 2, d(0, PI))
        )
    if kind == "bend":
        return Pen().path(
            [(-x * d(1, 2), level := d(-y, y)), (turn := d(-x, x), level), (turn, y * d(-2, 2))]
        )
    if kind == "ceiling":
        return Pen().rect(-x * (share := d(0.6, 0.9)), -y * share, x * share, y * share)
    if kind == "cloud":
        return clutter.cloud(d, d(0.8, 3), d(0.8, 2))
    if kind == "beam":
        return Pen().dashed(-x, 0, x, 0, dash := d(0.2, 0.6)).dashed(-x, 0.25, x, 0.25, dash)
    return Pen().put(clutter.shaft(d, d(0.15, 0.5), d(0.15, 0.5)), x - 0.5, y - 0.5)


def _electrics(sheet: Sheet, room: Room, wired: bool) -> None:
    d, (x0, y0, x1, y1) = sheet.dice, room.floor
    hub = complex(d.triangular(x0, x1), d.triangular(y0, y1))
    sheet.place([("fitting", sheet.styled(clutter.fitting))], hub.real, hub.imag)
    curved, ticks = d.chance(0.7), d.chance(0.5)
    for index in range(d.randint(2, 5)):
        spot = d.pick(
            complex(d.pick(x0 + 0.2, x1 - 0.2), d(y0, y1)), complex(d(x0, x1), d.pick(y0 + 0.2, y1 - 0.2))
        )
        spot = spot if index else hub + cmath.rect(d(2, 5), d(0, 2 * PI))
        sheet.place(
            [("fitting", sheet.styled(clutter.fitting))], spot.real, spot.imag, d.randrange(4) * PI / 2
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
        sheet.add("wire", wire)


def draw_surroundings(sheet: Sheet, width: float, height: float) -> None:
    """Trees, cars and paths, and what else shares the sheet: tables, title blocks and elevations."""
    d = sheet.dice
    for _ in range(d.randint(2, 7) * d.chance(0.2)):
        kind, pen = (
            ("car", clutter.car(d))
            if d.chance(0.25)
            else ("plant", sheet.styled(clutter.plant, d.pick(0.7, 1.2, 2.0)))
        )
        sheet.place(
            [(kind, pen)], d(0, width), d.pick(-d(2.5, 5), height + d(2.5, 5)), d.randrange(4) * PI / 2
        )
    for _ in range(d.randint(1, 6) * d.chance(0.15)):
        level = -d(1.5, 6)
        sheet.add(
            "site", Pen().bow(-3, level, width + 3, level + d.maybe(0.5, -3, 1), d.maybe(0.5, -0.1, 0.1))
        )
    if d.chance(0.1):
        eaves, ridge = d(0.4, 1.2), height / 2
        roof = (
            Pen().rect(-eaves, -eaves, width + eaves, height + eaves).line(ridge, ridge, width - ridge, ridge)
        )
        for x, inner in ((-eaves, ridge), (width + eaves, width - ridge)):
            roof.path([(x, -eaves), (inner, ridge), (x, height + eaves)])
        sheet.add("outline", roof)
    if d.chance(0.45):
        kind, family = d.pick(("schedule", _schedule), ("schedule", _schedule), ("elevation", _elevation))
        sheet.place([(kind, family(d))], width + d(1.5, 4), d(0, height / 2))
    if d.chance(0.15):
        gap, inner = d(3, 6), d(0.5, 1.2)
        border = Pen().rect(-gap, -gap, width + 16, height + gap)
        sheet.add("border", border.rect(-gap - inner, -gap - inner, width + 16 + inner, height + gap + inner))


def _schedule(d: Dice) -> Pen:
    """A table of figures, a legend or a title block."""
    step, rows = d(0.25, 1.0), d.randint(3, 14)
    stops = np.cumsum([0, *(d(0.5, 3) for _ in range(d.randint(1, 6)))]).tolist()
    pen, content = (
        Pen().rect(0, 0, stops[-1], rows * step).rungs(0, 0, stops[-1], rows * step, step),
        d.pick("", "", "text", "legend"),
    )
    for stop in stops[1:-1]:
        pen.line(stop, 0, stop, (rows - d.pick(0, 0, 1, 2)) * step)
    for row in range(rows):
        if content == "legend":
            pen.put(clutter.fitting(d), stops[1] / 2, (row + 0.5) * step)
        elif content == "text":
            pen.put(
                clutter.text(d, step / 2, d.randint(2, 5)), d.choice(stops[:-1]) + step, (row + 0.5) * step
            )
    return pen


def _elevation(d: Dice) -> Pen:
    """A façade, or a section with its slabs and the profile of a stair."""
    width, storey, floors, cut = d(6, 13), d(2.8, 3.6), d.randint(1, 3), d.chance(0.35)
    top, x, y = storey * floors, d(0.4, 1.0), d(1.1, 1.9)
    pen = Pen().rect(0, 0, width, top).line(-1.5, 0, width + 1.5, 0)
    pen.path([(-0.5, top), (width / 2, top + d(1, 3)), (width + 0.5, top)], True) if d.chance(
        0.5
    ) else pen.rect(-0.2, top, width + 0.2, top + 0.4)
    pane = (
        Pen()
        .rect(-x, 0, x, y)
        .rect(0.05 - x, 0.05, x - 0.05, y - 0.05)
        .bars(-x, 0.05, x, y - 0.05, d(0.5, 1))
    )
    pane.rect(-x - 0.08, -0.08, x + 0.08, 0) if d.chance(0.5) else pane.line(-x, y * 0.7, x, y * 0.7)
    for floor in range(floors):
        level = floor * storey
        pen.line(0, level, width, level)
        for left in np.arange(x + 0.6, width - x, 2 * x + d(0.6, 2)).tolist():
            pen.put(pane, left, level + 0.9)
        if cut:
            pen.line(0, level - 0.15, width, level - 0.15)
            pen.path(
                [(1 + 0.28 * (step // 2), level + storey / 16 * ((step + 1) // 2)) for step in range(33)]
            )
    return pen
