"""The lines that walls and columns are drawn with."""

from itertools import pairwise

import numpy as np
import shapely

from cadvision.datasets.plans import odds
from cadvision.datasets.plans.layout import Wall
from cadvision.datasets.plans.pen import PI, Pen
from cadvision.datasets.plans.regions import hatch, outline
from cadvision.datasets.plans.sketch import Sketch
from cadvision.datasets.plans.symbols import clutter

# The openings that a wall's lines are not broken for, by the end of their class's name.
_RUN_THROUGH = {(): 8.0, ("window",): 1.5, ("window", "door", "opening symbol"): 0.5}


def draw_walls(sketch: Sketch, walls: list[Wall], columns: list[tuple[float, float]], style: str) -> None:
    """``style`` is a key of ``odds.WALL_STYLES``."""
    d = sketch.dice
    light = [wall for wall in walls if not wall.outer and d.chance(0.3)] if d.chance(0.06) else []
    fill = d.weighted(odds.WALL_FILLS)
    through = d.weighted(_RUN_THROUGH) if fill == "none" else ()
    posts = _columns(sketch, columns)
    if style == "single":
        _draw_columns(sketch, posts)
        _draw_centre_lines(sketch, walls, through)
        sketch.fabric.runs += [([wall.at(0), wall.at(wall.length)], 0.0) for wall in walls]
        return
    _draw_centre_lines(sketch, light, through)
    sketch.fabric.runs += [([wall.at(0), wall.at(wall.length)], 0.0) for wall in light]
    walls = [wall for wall in walls if wall not in light]
    pieces = [
        _block(wall, low, high, -wall.thick / 2, wall.thick / 2)
        for wall in walls
        for low, high in _solid(wall, through, _overrun(wall))
    ]
    piers, ducts = _piers_and_ducts(sketch, walls)
    body = shapely.union_all([*pieces, *piers])
    body = shapely.simplify(shapely.difference(body, shapely.union_all(ducts)) if ducts else body, 1e-4)
    meeting = d.weighted({"over": 3, "cut": 5, "merged": 1})
    merged = shapely.intersects(posts, body) & (meeting == "merged")  # a free-standing column is never wall
    if merged.any():
        body = shapely.simplify(shapely.union_all([body, *posts[merged]]), 1e-4)
    _draw_columns(sketch, posts[~merged])
    edges = body.boundary
    if style == "pieces":
        edges = shapely.union_all(shapely.boundary(pieces)) if d.chance(0.5) else edges
    if meeting == "cut" and len(posts):
        edges = shapely.difference(edges, shapely.union_all(posts))
    core = _fill(sketch, fill, body, walls)
    pen = outline(shapely.difference(edges, core.buffer(1e-3)) if d.chance(0.5) and core else edges)
    if d.chance(0.2):
        pen = _without_jambs(pen, walls)
    if style == "layered" and fill != "solid":
        for depth in np.cumsum([d.pick(d(0.01, 0.045), d(0.01, 0.11)) for _ in range(d.randint(1, 3))]):
            pen.put(outline(shapely.buffer(body, -depth, join_style="mitre")))
    if d.chance(0.05):
        _draw_centre_lines(sketch, walls, through)
    sketch.add("wall", pen)
    plaster = d(0.01, 0.04) if d.chance(0.07) else 0.0
    whole = [_block(w, -_overrun(w), w.length + _overrun(w), -w.thick / 2, w.thick / 2) for w in walls]
    masses = [*whole, *piers, *posts[merged]]
    if plaster:
        sketch.add("wall", outline(shapely.buffer(body, plaster, join_style="mitre")))
        masses = list(shapely.buffer(masses, plaster, join_style="mitre"))
    sketch.fabric.masses += masses
    sketch.fabric.runs += [([wall.at(0), wall.at(wall.length)], wall.thick + 2 * plaster) for wall in walls]
    if d.chance(0.05):
        _insulate(sketch, walls)
    if d.chance(0.2):
        shell = shapely.union_all(
            shapely.polygons(
                shapely.get_exterior_ring(shapely.get_parts(shapely.buffer(body, 3, join_style="mitre")))
            )
        )
        away = d(0.4, 2.5) - 3
        ring = outline(shapely.buffer(shell, away, join_style="mitre"))
        if d.chance(0.5):  # a garden wall
            thick = d(0.12, 0.3)
            sketch.add("wall", ring.put(outline(shapely.buffer(shell, away + thick, join_style="mitre"))))
            middle = shapely.get_parts(shapely.buffer(shell, away + thick / 2, join_style="mitre"))
            sketch.fabric.fences += [(list(part.exterior.coords), thick) for part in middle]
        else:
            sketch.add("outline", ring)


def _fill(sketch: Sketch, fill: str, body: shapely.Geometry, walls: list[Wall]) -> shapely.Geometry:
    """Fill or hatch the walls, or only the outer ones. Returns the part that is solid."""
    d, none = sketch.dice, shapely.Polygon()
    if fill == "none":
        return none
    part, rest = body, none
    if d.chance(odds.ONLY_OUTER_WALLS_FILLED + 0.3 * (fill != "solid")):
        shell = [
            _block(w, -w.thick / 2, w.length + w.thick / 2, -w.thick / 2, w.thick / 2)
            for w in walls
            if w.outer
        ]
        zone = shapely.buffer(shapely.union_all(shell), 1e-3, join_style="mitre")
        part, rest = _areas(shapely.intersection(body, zone)), _areas(shapely.difference(body, zone))
    solid = part if fill == "solid" else rest if d.chance(odds.SOLID_PARTITIONS) else none
    sketch.fill("wall", solid)
    if fill == "stippled":
        x, y = shapely.get_coordinates(shapely.segmentize(part.buffer(-0.04), 0.15)).T
        x, y = np.random.default_rng(d.getrandbits(32)).uniform(-0.03, 0.03, (2, len(x))) + np.array([x, y])
        sketch.add("hatch", Pen().lines(np.column_stack([x, y, x + 0.012, y + 0.006])))
    elif fill != "solid":
        lining, step, angle = d.maybe(0.3, 0.02, 0.06), d(0.06, 0.22), d.sign() * PI / 4
        part = shapely.buffer(part, -lining, join_style="mitre")
        pen = hatch(part, step, angle)
        if fill == "crosshatched" or d.chance(0.15):
            pen.put(
                hatch(part, step * 1.5, -angle) if fill == "crosshatched" else hatch(part, step * 1.02, angle)
            )
        sketch.add("hatch", pen)
        if lining and not part.is_empty:
            sketch.add("wall", outline(part))
    return solid


def _areas(shape: shapely.Geometry) -> shapely.Geometry:
    """Without the lines and slivers that cutting leaves."""
    parts = shapely.get_parts(shape)
    return shapely.multipolygons(parts[shapely.area(parts) > 2e-3 * shapely.length(parts)])


def draw_curved_wall(sketch: Sketch, x: float, y: float, thick: float) -> None:
    """A half round of wall below a point, with curved windows in it."""
    d = sketch.dice
    radius, count = d(2, 6), d.pick(0, 1, 2, 3)
    stops = np.linspace(PI, 2 * PI, 2 * count + 2).tolist()
    for index, (start, end) in enumerate(pairwise(stops)):
        pen = Pen()
        for share in (-0.5, -0.17, 0.17, 0.5) if index % 2 else (-0.5, 0.5):
            pen.arc(x, y, radius + share * thick, start, end)
        for angle in (start, end):
            pen.rays(x, y, radius - thick / 2, radius + thick / 2, 1, angle)
        sketch.add("window" if index % 2 else "wall", pen)
        if index % 2:
            sketch.note_opening(*((x + radius * np.cos(a), y + radius * np.sin(a)) for a in (start, end)))
    centre = [(x + radius * np.cos(a), y + radius * np.sin(a)) for a in np.linspace(PI, 2 * PI, 65)]
    sketch.fabric.runs.append((centre, thick))
    # It starts a little inside the wall that it leans on, so that the two enclose the bay.
    band = shapely.LineString([(x - radius, y + 1e-3), *centre, (x + radius, y + 1e-3)])
    sketch.fabric.masses.append(shapely.buffer(band, thick / 2, cap_style="flat", join_style="mitre"))


def _draw_centre_lines(sketch: Sketch, walls: list[Wall], through: tuple[str, ...]) -> None:
    lines = [[wall.at(low), wall.at(high)] for wall in walls for low, high in _solid(wall, through, 0)]
    if lines:
        apart = shapely.multilinestrings(np.round(lines, 5))
        sketch.add(
            "wall",
            outline(shapely.simplify(shapely.line_merge(apart), 1e-4) if sketch.dice.chance(0.6) else apart),
        )


def _overrun(wall: Wall) -> float:
    """How far a wall goes on past its ends, to fill its corners."""
    return (wall.thick if wall.outer else min(wall.thick, 0.12)) / 2


def _piers_and_ducts(
    sketch: Sketch, walls: list[Wall]
) -> tuple[list[shapely.Polygon], list[shapely.Polygon]]:
    """Pilasters, chimney breasts and the rebates that hold window frames; and the shafts inside them."""
    d, added, hollow = sketch.dice, [], []
    often, rebate = d.maybe(0.5, 0.03, 0.3), d.maybe(0.12, 0.04, 0.08)

    for wall in walls:
        low, high = d.choice(_solid(wall, (), 0))
        width, depth, side, skin = d(0.25, 1.3), wall.thick / 2 + d(0.06, 0.6), d.sign(), d(0.05, 0.12)
        if d.chance(often) and high - low > width:
            start = d.pick(low, high - width, d(low, high - width))
            added.append(_block(wall, start, start + width, 0, side * depth))
            if min(width - skin, depth - wall.thick / 2) > skin + 0.1 and d.chance(0.6):
                hollow.append(
                    _block(
                        wall, start + skin, start + width - skin, side * wall.thick / 2, side * (depth - skin)
                    )
                )
        for low, high, kind in wall.openings:
            if rebate and kind == "window":
                added += [
                    _block(wall, end - rebate, end + rebate, wall.thick / 6, wall.thick / 2)
                    for end in (low, high)
                ]
    for duct in hollow:
        x0, y0, x1, y1 = duct.bounds
        if d.chance(0.5):
            sketch.place(
                [("shaft", clutter.shaft(d, (x1 - x0) / 2, (y1 - y0) / 2))], (x0 + x1) / 2, (y0 + y1) / 2
            )
    return added, hollow


def _block(wall: Wall, low: float, high: float, near: float, far: float) -> shapely.Polygon:
    """A rectangle from ``low`` to ``high`` along a wall, and from ``near`` to ``far`` across it."""
    corners = [wall.at(low, near), wall.at(high, near), wall.at(high, far), wall.at(low, far)]
    return shapely.Polygon(np.round(corners, 5))


def _insulate(sketch: Sketch, walls: list[Wall]) -> None:
    step, pen = sketch.dice(0.08, 0.16), Pen()
    for wall in walls:
        for low, high in _solid(wall, (), 0) * wall.outer:
            stops = np.arange(low, high, step).tolist()
            pen.path([wall.at(stop, index % 2 * wall.thick * 0.4) for index, stop in enumerate(stops)])
    sketch.add("hatch", pen)


def _solid(wall: Wall, through: tuple[str, ...], overrun: float) -> list[tuple[float, float]]:
    """The stretches between a wall's openings."""
    holes = sorted(hole[:2] for hole in wall.openings if not hole[2].endswith(through))
    stops = [-overrun, *(end for hole in holes for end in hole), wall.length + overrun]
    return [(low, high) for low, high in zip(stops[::2], stops[1::2]) if high - low > 1e-3]


def _without_jambs(pen: Pen, walls: list[Wall]) -> Pen:
    """Leave the wall's ends open at doors and windows."""
    jambs = [complex(*wall.at(end)) for wall in walls for hole in wall.openings for end in hole[:2]]
    ends = pen.strokes[:, :4]
    middles = (ends[:, 0] + ends[:, 2] + 1j * (ends[:, 1] + ends[:, 3])) / 2
    return Pen().lines(ends[np.abs(middles[:, None] - np.array(jambs)).min(1, initial=1) > 1e-3])


def _columns(sketch: Sketch, spots: list[tuple[float, float]]) -> np.ndarray:
    d, (x, y) = sketch.dice, np.reshape(spots, (-1, 2)).T
    half = d(0.15, 0.45)
    if d.chance(0.12):
        solid = d.chance(0.3)
        for spot in spots:
            disc = shapely.Point(spot).buffer(half, 5)
            sketch.fill("column", disc) if solid else sketch.add("column", Pen().circle(*spot, half))
        return np.array([], object)
    other, shift = half * d.pick(1, 1, d(0.6, 1.6)), d.maybe(0.4, -0.1, 0.1)
    return shapely.box(x - half, y - other + shift, x + half, y + other + shift)


def _draw_columns(sketch: Sketch, posts: np.ndarray) -> None:
    mark = sketch.dice.weighted(odds.COLUMN_MARKS)
    for post in posts:
        x0, y0, x1, y1 = post.bounds
        pen = Pen().rect(x0, y0, x1, y1)
        if mark == "solid":
            sketch.fill("column", post)
        elif mark == "cross":
            pen.cross(x0, y0, x1, y1)
        elif mark == "hatch":
            pen.put(hatch(post, 0.08, PI / 4))
        elif mark == "cased":
            pen.rect(x0 - 0.05, y0 - 0.05, x1 + 0.05, y1 + 0.05)
        sketch.add("column", pen)
