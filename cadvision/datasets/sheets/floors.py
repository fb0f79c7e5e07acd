"""Floor plans for sheets: generated buildings, parts of them, and what crowds them."""

import numpy as np
import shapely

from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.pen import PI, Pen
from cadvision.datasets.plans.regions import hatch, outline
from cadvision.datasets.plans.symbols import clutter
from cadvision.datasets.sheets.figure import Figure, drawing_of
from cadvision.geometry.pose import rotation
from cadvision.structures.classes import FLOORPLANCAD
from cadvision.structures.drawing import Drawing
from cadvision.structures.plan import Plan
from cadvision.structures.view import PLAN

ODDS = dict(
    part=0.6,
    repeated=0.2,
    bare_walls=0.2,
    wing=0.2,
    shell=0.3,
    no_swings=0.15,
    wiring=0.2,
    buried=0.15,
    plot=0.2,
    paving=0.12,
    axes=0.25,
    stretched=0.3,
)
_SHELL = [
    label
    for label, name in enumerate(FLOORPLANCAD.names)
    if any(word in name for word in ("wall", "door", "window", "stairs"))
]


def whole_floor(building: Plan) -> Figure:
    walls = [shapely.LineString(wall.points).buffer(wall.thickness_m / 2 + 0.05) for wall in building.walls]
    body = _filled(shapely.union_all([*walls, *_shapes(building)]))
    truth = dict(walls=building.walls, openings=building.openings, rooms=building.rooms)
    return Figure(building.drawing, body, PLAN, "plan", to_scale=True, **truth)  # type: ignore[arg-type]


def varied_floor(d: Dice, building: Plan) -> Figure:
    """A floor of any size and outline. Its walls, openings and rooms are no longer known."""
    floor = _part(d, building) if d.chance(ODDS["part"]) else whole_floor(building)
    floor = floor.replace(walls=(), openings=(), rooms=())
    if d.chance(ODDS["repeated"]):
        floor = _repeated(d, _part(d, building, most=3))
    elif d.chance(ODDS["bare_walls"]):
        floor = _bare_walls(d, floor, building)
    if d.chance(ODDS["wing"]):
        floor = _with_wing(d, floor, _part(d, building) if d.chance(0.7) else floor)
    if d.chance(ODDS["stretched"]):
        floor = floor.moved(np.diag([d(0.85, 1.2), d(0.85, 1.2)]))
    drawing = floor.drawing
    if d.chance(ODDS["shell"]):
        drawing = drawing.take(np.isin(drawing.label, _SHELL))
    if d.chance(ODDS["no_swings"]):
        drawing = drawing.take(~np.isin(drawing.label, [1, 2]) | (~drawing.is_arc & d.chance(0.5)))
    floor = floor.replace(drawing=drawing) if len(drawing) > 8 else floor
    for name, crowd in dict(
        wiring=_wiring, buried=_specks, plot=_plot, paving=_paving, axes=_axis_ends
    ).items():
        if d.chance(ODDS[name]):
            floor = floor.plus(crowd(d, floor.body))
    return floor


def _shapes(building: Plan) -> np.ndarray:
    return shapely.make_valid(np.array([shapely.Polygon(room.polygon) for room in building.rooms]))


def _filled(area: shapely.Geometry) -> shapely.Geometry:
    closed = area.buffer(0.5, join_style="mitre").buffer(-0.5, join_style="mitre")
    return shapely.union_all(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(closed))))


def _part(d: Dice, building: Plan, most: int = 12) -> Figure:
    """Some rooms that adjoin: one room, a flat, a wing or an L."""
    rooms = _shapes(building)
    chosen = [d.randrange(len(rooms))]
    for _ in range(min(most, d.pick(0, 1, 2, 3, 4, 5, 6, 8, 12))):
        beside = np.flatnonzero(shapely.dwithin(rooms, rooms[d.choice(chosen)], 0.4))
        chosen.append(d.choice([room for room in beside.tolist() if room not in chosen] or chosen))
    area = shapely.union_all(rooms[chosen])
    if area.area < 9:
        return whole_floor(building)
    thick = max(wall.thickness_m for wall in building.walls)
    body = _filled(area.buffer(thick + 0.01, join_style="mitre"))
    drawing = building.drawing
    lines = (drawing.counts == 2) & ~drawing.is_arc & (drawing.lengths > 1)
    whole = ~lines & shapely.contains_xy(body, *drawing.midpoints.T)
    pieces, row = shapely.get_parts(
        shapely.intersection(shapely.linestrings(drawing.ends[lines]), body), return_index=True
    )
    real = shapely.length(pieces) > 0.01
    ends = np.stack([shapely.get_coordinates(shapely.get_point(pieces[real], at)) for at in (0, -1)], 1)
    cut = Drawing.from_lines(ends, label=drawing.label[lines][row[real]])
    return Figure(Drawing.concatenate([drawing.take(whole), cut]), body, PLAN, "plan", to_scale=True)


def _repeated(d: Dice, unit: Figure) -> Figure:
    """Like rooms in rows along a corridor, as in a hotel, which are as regular as the bays of a section."""
    x0, y0, x1, y1 = unit.body.bounds
    width, depth, corridor = x1 - x0 - 0.3, y1 - y0, d(1.2, 3)
    unit, count = unit.moved(np.eye(2), (-x0 - 0.15, corridor / 2 - y0)), max(2, round(d(15, 50) / width))
    rooms = [
        unit.drawing.transform(np.diag([1 - 2 * (place % 2), side]), ((place + place % 2) * width, 0))
        for place in range(count)
        for side in (1, -1)
    ]
    body = shapely.box(-0.15, -depth - corridor / 2, count * width + 0.15, depth + corridor / 2)
    return unit.replace(drawing=Drawing.concatenate(rooms), body=body).plus(outline(body))


def _bare_walls(d: Dice, floor: Figure, building: Plan) -> Figure:
    """A survey: the walls' faces run on across the openings, and few doors, if any, are drawn."""
    rooms = [room for room in _shapes(building) if floor.body.contains(room.centroid)]
    pen, thicker = outline(floor.body), d.maybe(0.5, 0, 0.12)
    for room in rooms:
        pen.put(outline(room.buffer(-thicker, join_style="mitre")))
        if d.chance(0.4):
            pen.put(d.pick(clutter.tag, clutter.fitting)(d), *room.centroid.coords[0])
    drawing = floor.drawing
    kept = np.isin(drawing.label, _SHELL) & np.isin(drawing.symbol % 7, d.sample(range(6), d.randint(0, 4)))
    return floor.replace(drawing=drawing.take(kept)).plus(pen)


def _with_wing(d: Dice, floor: Figure, wing: Figure) -> Figure:
    """The wing is pushed up to the floor until they touch."""
    turn = rotation(d.pick(0, 0, PI / 2, PI / 2, d(0, PI)))
    wing = wing.moved(turn, -turn @ shapely.get_coordinates(wing.body.centroid)[0])
    heading = rotation(d.randrange(4) * PI / 2 + d(-0.5, 0.5))[0]
    wing = wing.moved(np.eye(2), shapely.get_coordinates(floor.body.centroid)[0] + 80 * heading)
    near, far = shapely.get_coordinates(shapely.shortest_line(floor.body, wing.body))
    wing = wing.moved(np.eye(2), near - far - heading * d(0.2, 1.5))
    clear = ~shapely.contains_xy(floor.body, *wing.drawing.midpoints.T)
    drawing = Drawing.concatenate([floor.drawing, wing.drawing.take(clear)])
    return floor.replace(drawing=drawing, body=_filled(floor.body | wing.body))


def _spot(d: Dice, body: shapely.Geometry) -> tuple[float, float]:
    x0, y0, x1, y1 = body.bounds
    return d(x0, x1), d(y0, y1)


def _wiring(d: Dice, body: shapely.Geometry) -> Pen:
    """Circuits, pipes or ducts, drawn more densely than the building under them."""
    pen, fittings, curved = Pen(), [clutter.fitting(d) for _ in range(4)], d.chance(0.6)
    for _ in range(min(60, round(body.area / d(5, 15)) + 1)):
        x, y = _spot(d, body)
        pen.circle(x, y, d(0.1, 0.35))
        for _ in range(d.randint(2, 6)):
            end = x + d(-4, 4), y + d(-4, 4)
            if shapely.contains_xy(body, *end):
                pen.bow(x, y, *end, d(-0.4, 0.4)) if curved else pen.path([(x, y), (end[0], y), end])
                pen.put(d.choice(fittings), *end).put(d.choice(fittings), (x + end[0]) / 2, (y + end[1]) / 2)
    return pen


def _specks(d: Dice, body: shapely.Geometry) -> Pen:
    """Stipple, gravel, or small arcs with a radius drawn in, like tiny doors."""
    rng, size, pen = np.random.default_rng(d.getrandbits(64)), np.exp(d(-4.5, -1.5)), Pen()
    x0, y0, x1, y1 = body.buffer(d(0, 3)).bounds
    count = round(min(d(500, 8000), (x1 - x0) * (y1 - y0) * d(0.05, 0.3) / size**2))
    spots = rng.uniform((x0, y0), (x1, y1), (count, 2))
    if d.chance(0.5):
        return pen.lines(np.hstack([spots, spots + rng.normal(0, size, spots.shape)]))
    for x, y in spots[:2500].tolist():
        pen.arc(x, y, size, 0, PI / 2).line(x, y, x, y + size)
    return pen


def _plot(d: Dice, body: shapely.Geometry) -> Pen:
    """The edge of the site or of the eaves, single or walled, with what stands on it."""
    edge = d.pick(body, body.envelope, body.convex_hull).buffer(d(0.5, 6), join_style="mitre")
    pen = outline(edge).put(outline(edge.buffer(0.2, join_style="mitre")) if d.chance(0.5) else Pen())
    for _ in range(d.pick(0, 0, 4, 12)):
        if not shapely.dwithin(body, shapely.Point(spot := _spot(d, edge)), 1):
            pen.put(clutter.car(d) if d.chance(0.3) else clutter.plant(d, d(0.4, 2)), *spot, d(0, PI))
    return pen


def _paving(d: Dice, body: shapely.Geometry) -> Pen:
    """Boards or tiles over much of the floor."""
    area = body.buffer(d.pick(0, 2)) & shapely.Point(_spot(d, body)).buffer(d(3, 12), cap_style="square")
    step, angle = d(0.12, 0.9), d.pick(0, PI / 2, PI / 4)
    return hatch(area, step, angle).put(hatch(area, step, angle + PI / 2) if d.chance(0.5) else Pen())


def _axis_ends(d: Dice, body: shapely.Geometry) -> Pen:
    """Rows of bubbles, well away from the building, on stubs or on whole axes."""
    pen, radius, away, whole = Pen(), d(0.3, 0.9), d(2, 10), d.chance(0.4)
    x0, y0, x1, y1 = body.bounds
    stub, step = d(0.3, 1) * away, d(2.5, 9)
    for (low, high, near, far), turn in (((x0, x1, y0, y1), 0), ((y0, y1, x0, x1), 1)):
        row = Pen()
        for x in np.arange(low, high + 1, step).tolist():
            row.circle(x, near - away - radius, radius).line(
                x, near - away, x, far if whole else near - away + stub
            )
            row.circle(x, far + away + radius, radius).line(x, far + away, x, far + away * (not whole) - stub)
        pen.put(row, angle=turn * PI / 2, sy=1 - 2 * turn)
    return pen


def roof(d: Dice, floor: Figure) -> Figure:
    """The floor's roof from above, with its ridges and its sheets or tiles."""
    eaves = floor.body.buffer(d(0.3, 1), join_style="mitre").simplify(0.6)
    pen, ridge = outline(eaves), eaves
    while not (inner := ridge.buffer(-0.7, join_style="mitre")).is_empty:
        ridge = inner
    for corner in shapely.points(shapely.get_coordinates(eaves)):
        pen.put(outline(shapely.shortest_line(corner, ridge)))
    pen.put(outline(ridge)).put(hatch(eaves, d(0.2, 1.2), d.pick(0, PI / 2)) if d.chance(0.7) else Pen())
    return Figure(drawing_of(pen), eaves, what="roof")
