"""Buildings from the side: elevations and sections, in metres, standing on y = 0."""

from itertools import pairwise

import numpy as np
import shapely

from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.pen import PI, Pen
from cadvision.datasets.plans.regions import hatch, outline
from cadvision.datasets.plans.symbols import clutter
from cadvision.datasets.sheets.figure import Figure


def window(d: Dice, width: float, height: float) -> Pen:
    """With its sill's middle at the origin."""
    x, frame, panes = width / 2, d(0.03, 0.1), max(1, round(width / d(0.45, 1.3)))
    pen = Pen().rect(-x, 0, x, height)
    manner = d.pick("plain", "sashes", "sashes", "opening", "bars", "louvres")
    for left, right in pairwise(np.linspace(-x, x, panes + 1).tolist()):
        if manner == "plain":
            pen.line(left, 0, left, height)
        else:
            pen.rect(left + frame, frame, right - frame, height - frame)
        if manner == "opening":
            pen.path([(left, 0), (right, height / 2), (left, height)])
    if manner in ("bars", "louvres"):
        pen.rungs(-x, 0, x, height, d(0.3, 0.6) if manner == "bars" else d(0.06, 0.15))
    if d.chance(0.35):
        pen.line(-x, height * 0.72, x, height * 0.72)
    if d.chance(0.4):
        pen.rect(-x - 0.08, -0.08, x + 0.08, 0)
    if d.chance(0.12):
        pen.arc(0, height, x, 0, PI).arc(0, height, x + 0.12, 0, PI)
    elif d.chance(0.2):
        pen.rect(-x - 0.15, -0.15, x + 0.15, height + 0.15)
    return pen


def door(d: Dice) -> Pen:
    leaves, width, height = d.pick(1, 1, 1, 2), d(0.7, 1.0), d(2.0, 2.4)
    leaf = Pen().rect(0, 0, width, height).circle(width - 0.1, 1, 0.03)
    if d.chance(0.5):
        for low, high in pairwise(np.linspace(0, height, d.randint(2, 5)).tolist()):
            leaf.rect(0.12, low + 0.12, width - 0.12, high - 0.08)
    if d.chance(0.3):
        leaf.path([(width, 0), (0, height / 2), (width, height)])
    pen, x = Pen().put(leaf, -width * leaves / 2), width * leaves / 2 + 0.07
    return (pen.mirror() if leaves == 2 else pen).rect(-x, 0, x, height + d.pick(0.07, 0.07, 0.5))


def _railing(d: Dice, x0: float, x1: float, level: float) -> Pen:
    pen, top = Pen().rect(x0, level - 0.2, x1, level).rect(x0, level + 0.95, x1, level + 1), level + 0.95
    if d.chance(0.25):
        for left, right in pairwise(np.linspace(x0, x1, max(2, round(x1 - x0) + 1)).tolist()):
            pen.cross(left, level, right, top).line(left, level, left, top)
        return pen
    return pen.bars(x0, level, x1, top, d(0.1, 1)).rungs(x0, level, x1, top, d.pick(0.2, 1))


def _roof(d: Dice, x0: float, x1: float, top: float) -> shapely.Polygon:
    eaves, rise, span = d(0, 0.9), d(1, 3.5), x1 - x0
    ridge = d.pick(
        [(x1 + eaves, top + rise / 4), (x0 - eaves, top + rise / 4)],
        [(x1 + eaves, top + rise / 4), (x0 - eaves, top + rise / 4)],
        [(x0 + span * d.pick(0.5, 0.5, 0.3), top + rise)],
        [(x1 - span * 0.25, top + rise), (x0 + span * 0.25, top + rise)],
        [(x1 + eaves, top + rise), (x0 - eaves, top + d.pick(rise, 0.2))],
    )
    return shapely.Polygon([(x0 - eaves, top), (x1 + eaves, top), *ridge])


def _volumes(d: Dice) -> list[tuple[float, float, int]]:
    """The left edge, right edge and storeys of each part of a building."""
    storeys, size = d.pick(1, 1, 1, 2, 2, 2, 3, 3, 4, 6, 9), d.pick(8, 8, 14, 25)
    edges = np.cumsum([0, *(d(3.5, size) for _ in range(d.pick(1, 1, 2, 3, 4)))]).tolist()
    return [(x0, x1, max(1, storeys - d.pick(0, 0, 0, 1, 2))) for x0, x1 in pairwise(edges)]


def _ground(d: Dice, width: float, storey: float, storeys: int) -> Pen:
    """The ground, level marks, axes, trees and people."""
    pen = Pen().line(-d(0.5, 5), 0, width + d(0.5, 5), 0)
    if d.chance(0.25):
        pen.put(hatch(shapely.box(-1, -d(0.3, 1.5), width + 1, 0), d(0.1, 0.5), PI / 4))
    start, end = d.pick(-2, width, width + 1), width + d(2, 5)
    for level in (np.arange(storeys + 1) * storey).tolist() * d.chance(0.55):
        pen.line(start, level, end, level).arrowhead(end - 0.5, level, -PI / 2, 0.3)
    for x in np.arange(0, width, d(3, 7)).tolist() * d.chance(0.3):
        pen.line(x, -2, x, d.pick(0, storeys * storey + 2)).circle(x, -2.4, 0.4)
    for _ in range(d.pick(0, 0, 0, 1, 4)):
        x, crown = d(-3, width + 3), d(0.6, 2.5)
        pen.put(clutter.plant(d, crown), x, 1.7 * crown).rect(x - 0.1, 0, x + 0.1, crown)
    return pen


def _front(d: Dice, x0: float, x1: float, storey: float, storeys: int) -> tuple[Pen, list[shapely.Polygon]]:
    """One volume's doors, windows and balconies, and the boxes that cladding must avoid."""
    pen = Pen()
    holes: list[shapely.Polygon] = []
    if d.chance(0.12):
        top = storey * d.randint(1, storeys)
        pen.bars(x0, 0, x1, top, d(0.6, 2)).rungs(x0, 0, x1, top + 0.01, storey / d.randint(1, 3))
        return pen, [shapely.box(x0, 0, x1, top)]
    kinds = [
        (window(d, d(0.5, 3), height := d(0.5, 2.1)), d(0.2, 2.5 - height)) for _ in range(d.randint(1, 3))
    ]
    x = x0 + d(0.3, 2)
    while True:
        (pane, sill), gap, balcony = d.choice(kinds), d.pick(0.1, d(0.4, 2), d(1, 5)), d.chance(0.15)
        half = pane.box[2]
        if x + 2 * half > x1:
            return pen, holes
        for floor in range(storeys):
            shape, level = (door(d), 0) if not floor and d.chance(0.3) else (pane, floor * storey + sill)
            placed = Pen().put(shape, x + half, level)
            holes.append(shapely.box(*placed.box))
            pen.put(placed).put(
                _railing(d, x - 0.4, x + 2 * half + 0.4, floor * storey) if balcony else Pen()
            )
        x += 2 * half + gap


def elevation(d: Dice) -> Figure:
    pen, volumes, storey = Pen(), _volumes(d), d(2.7, 4.2)
    clad, tiled, banded = d.maybe(0.35, 0.1, 0.9), d.maybe(0.5, 0.12, 0.6), d.maybe(0.5, 0.05, 0.4)
    for x0, x1, storeys in volumes:
        top = storeys * storey
        (front, holes), roof = _front(d, x0, x1, storey, storeys), _roof(d, x0, x1, top)
        pen.rect(x0, 0, x1, top).put(front).put(outline(roof)).put(outline(roof.buffer(-0.15)))
        for level in (np.arange(storeys) * storey).tolist() * bool(banded):
            pen.rect(x0, level, x1, level + banded)
        if clad and d.chance(0.7):
            bare = shapely.box(x0, 0, x1, top * d.pick(1, 1, 0.3)) - shapely.union_all(holes)
            pen.put(hatch(bare, clad, d.pick(0, 0, PI / 2)))
            pen.put(hatch(bare, 2 * clad, PI / 2) if d.chance(0.3) else Pen())
        for angle in d.pick([0.0], [PI / 2], [0.0, PI / 2]) * bool(tiled):
            pen.put(hatch(roof, tiled, angle))
        for x in np.arange(x0, x1, d(2, 5)).tolist() * d.chance(0.2):
            pen.rect(x, 0, x + 0.35, storey * d.pick(1, storeys))
    around = _ground(d, volumes[-1][1], storey, max(volume[2] for volume in volumes))
    return Figure.drawn(pen, around, what="elevation", to_scale=True)


def _stair(d: Dice, storey: float) -> Pen:
    """Two flights that turn at a landing."""
    steps, going = d.randint(7, 10), d(0.25, 0.3)
    flight = Pen().path(
        [(going * (i // 2), storey / 2 / steps * ((i + 1) // 2)) for i in range(2 * steps + 1)]
    )
    run = going * steps
    flight.line(0.2, 0, run, storey / 2 - 0.15).rect(run, storey / 2 - 0.15, run + 1, storey / 2)
    if d.chance(0.6):
        flight.line(0, 1, run, storey / 2 + 1)
        for share in np.linspace(0, 1, d.pick(2, 4, 18)).tolist():
            flight.line(run * share, storey / 2 * share, run * share, storey / 2 * share + 1)
    return Pen().put(flight).put(flight, run, storey / 2, sx=-1)


def section(d: Dice) -> Figure:
    pen, volumes, storey, slab, thick = Pen(), _volumes(d), d(2.7, 4.2), d(0.1, 0.45), d(0.1, 0.4)
    cut, leaf, pane, furnished = [], door(d), window(d, d(0.8, 2.2), d(0.6, 1.5)), d.chance(0.35)
    for x0, x1, storeys in volumes:
        stops = np.linspace(x0, x1, max(1, round((x1 - x0) / d(2.5, 7))) + 1)
        stops[1:-1] += [d(-0.8, 0.8) for _ in stops[1:-1]]
        stairwell, stair = d.randrange(2 * len(stops)), _stair(d, storey)
        for level in (np.arange(storeys) * storey).tolist():
            cut.append(shapely.box(x0 - d.maybe(0.2, 0.5, 1.5), level - slab, x1, level))
            for x in stops.tolist():
                wall = shapely.box(x - thick / 2, level, x + thick / 2, level + storey)
                gap = shapely.box(x - thick / 2, level + d.pick(0, 0.9), x + thick / 2, level + 2.1)
                if d.chance(0.45):
                    wall -= gap
                    left, low, right, high = gap.bounds
                    pen.put(outline(gap)).bars(left, low, right, high, thick / 3)
                cut += [wall] * (x in (x0, x1) or d.chance(0.8))
            for bay, (left, right) in enumerate(pairwise(stops.tolist())):
                if bay == stairwell and right - left > 3:
                    pen.put(stair, left + 0.3, level)
                    continue
                for x in np.arange(left + d(0.8, 1.6), right - 0.8, d(1.8, 4)).tolist():
                    shape, sill = d.pick((leaf, 0), (leaf, 0), (pane, 0.9), (Pen(), 0))
                    pen.put(shape, x, level + sill)
                if furnished and d.chance(0.6):
                    box = (left + 0.3, level, right - d(0.3, 1.2), level + d.pick(0.45, 0.9, 2))
                    pen.rect(*box).bars(*box, d(0.4, 2))
                if d.chance(0.3):
                    pen.line(left, level + storey - 0.6, right, level + storey - 0.6)
        top = storeys * storey
        roof = _roof(d, x0, x1, top)
        cut += [shapely.box(x0, top - slab, x1, top), roof - roof.buffer(-d(0.08, 0.25))]
        if d.chance(0.5):
            zigzag = [(x, top + 3 * (i % 2)) for i, x in enumerate(np.linspace(x0, x1, d.pick(5, 9, 13)))]
            pen.put(outline(shapely.LineString(zigzag) & roof))
        for x in stops.tolist() * d.chance(0.5):
            cut += [shapely.box(x - thick / 2, -1, x + thick / 2, 0), shapely.box(x - 0.5, -1.3, x + 0.5, -1)]
    solid = shapely.union_all(cut)
    pen.put(
        outline(
            solid if d.chance(0.7) else shapely.MultiLineString([*shapely.get_parts(shapely.boundary(cut))])
        )
    )
    pen.put(hatch(solid, d(0.06, 0.2), PI / 4) if d.chance(0.2) else Pen())
    around = _ground(d, volumes[-1][1], storey, max(volume[2] for volume in volumes))
    return Figure.drawn(pen, around, what="section", to_scale=True)


def room_elevation(d: Dice) -> Figure:
    """One wall of a room, with its cupboards, tiles and doors."""
    width, height, x = d(2.5, 9), d(2.4, 3.5), d(0, 0.5)
    pen = Pen().rect(0, 0, width, height).line(0, 0.1, width, 0.1)
    pen.rect(-0.2, -0.2, width + 0.2, height + 0.2) if d.chance(0.5) else None
    while (end := x + d(1, 3)) < width:
        match d.pick("door", "window", "cupboards", "cupboards", "tiles"):
            case "door":
                pen.put(door(d), (x + end) / 2)
            case "window":
                pen.put(window(d, end - x, 1.2), (x + end) / 2, 0.9)
            case "cupboards":
                for low, high in d.pick([(0.1, 0.9), (1.5, 2.2)], [(0.1, 2.2)], [(0.1, 0.5), (0.5, 0.9)]):
                    pen.rect(x, low, end, high).bars(x, low, end, high, d(0.4, 0.7))
            case "tiles":
                pen.bars(x, 0, end, height, step := d(0.15, 0.6)).rungs(x, 0, end, height, step)
        x = end + d.maybe(0.5, 0, 0.8)
    return Figure.drawn(pen, what="elevation")


def glazing(d: Dice) -> Figure:
    """A curtain wall or a shopfront, with the two faces of every mullion."""
    columns = np.cumsum([0, *(d.pick(0.6, 0.6, 1.2, d(0.3, 2)) for _ in range(d.randint(4, 22)))]).tolist()
    rows = np.cumsum([0, *(d(0.5, 3) for _ in range(d.randint(2, 6)))]).tolist()
    pen, face, opening = Pen().rect(0, 0, columns[-1], rows[-1]), d(0.02, 0.08), d(0, 0.4)
    for left, right in pairwise(columns):
        for low, high in pairwise([0, *(level for level in rows[1:-1] if d.chance(0.8)), rows[-1]]):
            pen.rect(left + face, low + face, right - face, high - face)
            if d.chance(opening):
                pen.path([(left, low), ((left + right) / 2, high), (right, low)])
    return Figure.drawn(pen, what="elevation", to_scale=True)
