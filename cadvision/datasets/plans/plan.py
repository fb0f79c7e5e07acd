"""A whole plan from a seed."""

import numpy as np

from cadvision.datasets.plans import odds
from cadvision.datasets.plans.annotations import (
    Grid,
    draw_axes,
    draw_over_rooms,
    draw_site,
    draw_surroundings,
)
from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.drafting import draft
from cadvision.datasets.plans.layout import Room, lay_out
from cadvision.datasets.plans.openings import add_openings
from cadvision.datasets.plans.rooms import furnish
from cadvision.datasets.plans.sketch import Sketch
from cadvision.datasets.plans.walls import draw_curved_wall, draw_walls
from cadvision.geometry.symbols import with_symbols
from cadvision.geometry.tiling import touching
from cadvision.structures.classes import BACKGROUND
from cadvision.structures.crop import Crop
from cadvision.structures.drawing import Drawing
from cadvision.structures.plan import Plan
from cadvision.structures.sheet import Sheet


def generate_plan(seed: int, index: int = 0) -> Drawing:
    """Plan ``index`` of the series ``seed``: a labelled building of 8 to 50 m, in metres."""
    return draft(_sketch(seed, index, surroundings=True)[0])


def generate_building(seed: int, index: int = 0, surroundings: bool = True) -> Plan:
    """The same plan with its true symbols, openings, walls and rooms.

    Without ``surroundings``, no schedule, elevation or border stands beside it.
    """
    sketch, rooms = _sketch(seed, index, surroundings)
    plan, fabric = Plan.of(Sheet(draft(sketch)), f"plan-{seed}-{index:05}"), sketch.fabric
    return with_symbols(
        plan.replace(openings=fabric.openings(), walls=fabric.walls(), rooms=fabric.rooms(rooms))
    )


def _sketch(seed: int, index: int, surroundings: bool) -> tuple[Sketch, list[Room]]:
    d = Dice(f"{seed} {index}")
    sketch, size = Sketch(d), d.weighted(odds.SIZES)
    shell = size == "shell"
    scale = d(1.0, 1.8) if shell else 1.0
    width, height = (d(9, 17), d(8, 13)) if size == "house" else (d(14, 28) * scale, d(12, 20) * scale**0.5)
    width, height = round(width, 1), round(height, 1)
    rooms, walls = lay_out(d, width, height, scale, house=size == "house")
    grid = _grid(d, rooms)
    columns = (
        [(x, y) for x in grid[0] for y in grid[1] if d.chance(0.9)]
        if d.chance(odds.COLUMN_GRID[size])
        else []
    )
    for room in rooms:
        room.taken += [(x - 0.3, y - 0.3, x + 0.3, y + 0.3) for x, y in columns]
    style = "single" if shell and d.chance(odds.SINGLE_LINE_SHELL) else d.weighted(odds.WALL_STYLES)
    blind = d.chance(odds.BLIND_SINGLE_LINE if style == "single" else odds.BLIND_SHELL * shell)
    add_openings(sketch, rooms, walls, blind)
    blocked = [complex(*wall.at((low + high) / 2)) for wall in walls for low, high, _ in wall.openings]
    draw_walls(
        sketch,
        walls,
        [spot for spot in columns if all(abs(complex(*spot) - at) > 0.8 for at in blocked)],
        style,
    )
    if d.chance(odds.CURVED_BAY):
        draw_curved_wall(sketch, d(4, width - 4), 0, d(0.15, 0.35))
    bare = d.chance(odds.UNFURNISHED[size])
    for room in rooms:
        furnish(sketch, room, bare)
    if d.chance(0.15 if style == "single" else odds.AXES[size]):
        shift = d.choice(walls).thick / 2 * d.sign() * d.chance(odds.AXES_ON_FACES)
        draw_axes(sketch, ([x + shift for x in grid[0]], [y + shift for y in grid[1]]), (width, height))
    if d.chance(odds.DRAWN_OVER[size]):
        draw_over_rooms(sketch, rooms, walls)
    if style != "single" or d.chance(0.3):
        draw_site(sketch, width, height)
        if surroundings:
            draw_surroundings(sketch, width, height)
    return sketch, rooms


def generate_tile(seed: int, index: int = 0) -> Drawing:
    """A 14 m square of that plan, as in FloorPlanCAD's first release."""
    plan = generate_plan(seed, index)
    centre = np.median(plan.midpoints[plan.label != BACKGROUND], axis=0).round(1)
    frame = np.hstack([centre - 7, centre + 7])
    return Crop.of(plan.take(touching(plan, frame)), frame)


def _grid(d: Dice, rooms: list[Room]) -> Grid:
    """Where the axes lie: on some of the walls' centre lines, and across the widest rooms."""
    least, grid = d(2, 6), ([0.0], [0.0])
    for axis, stops in enumerate(grid):
        for level in sorted({room.box[axis + 2] for room in rooms}):
            if level - stops[-1] > 9:
                stops.append((level + stops[-1]) / 2)
            if level - stops[-1] > least:
                stops.append(level)
    return grid
