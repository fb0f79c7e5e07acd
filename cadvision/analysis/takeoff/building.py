"""The stage that finds walls and rooms."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from cadvision.analysis.request import Request
from cadvision.analysis.takeoff.centre_lines import Run, centre_lines
from cadvision.analysis.takeoff.doorways import NARROWEST_DOORWAY, find_doorways
from cadvision.analysis.takeoff.floor import Floor, as_complex, as_lines, as_pairs, floors_of
from cadvision.analysis.takeoff.jambs import Gap, plugs
from cadvision.analysis.takeoff.masonry import HAIR, closed, masonry_of, sealed, without_cavities
from cadvision.analysis.takeoff.outline import least_of_each, polygons_in
from cadvision.analysis.takeoff.rooms import (
    Spaces,
    cells_beside,
    find_spaces,
    leaks,
    points_beside,
    without_outlines,
)
from cadvision.geometry.groups import dense_ids
from cadvision.geometry.symbols import with_places
from cadvision.registry import STAGES
from cadvision.structures.building import Opening, Room, Wall
from cadvision.structures.plan import Plan
from cadvision.structures.ragged import groups
from cadvision.structures.roles import OPENINGS

_LEAST_BUILDING_M2, _LONGEST_POST = 4.0, 0.8
_RARE_METRES = 3.0
_SEAM = 0.2
"""What may be left open between an opening and its wall."""
_NOISE = {False: 0.012, True: 0.025}
"""Metres by which a thickness may be off, in a CAD file and on paper."""


@STAGES.register_module()
class FindWallsAndRooms:
    """Reads the labels of walls, and ``openings``; writes ``walls``, ``rooms`` and each opening's place."""

    def __call__(self, plan: Plan, request: Request) -> Plan:
        plan = plan.replace(walls=(), rooms=())
        for floor in floors_of(plan):
            plan = _with_floor(plan, floor)
        return with_places(plan)


def _with_floor(plan: Plan, floor: Floor) -> Plan:
    own = [opening for opening in plan.openings if opening.symbol in floor.symbols]
    jambs = [floor.to_metres(opening.jambs) for opening in own]
    gaps = [Gap(start, end, opening.thickness_m or 0.0) for (start, end), opening in zip(jambs, own)]
    in_walls = {opening.symbol: gap for opening, gap in zip(own, gaps) if opening.thickness_m is not None}
    masonry = masonry_of(floor)
    in_walls = _spanning(in_walls, masonry)
    windows = {key: gap for key, gap in in_walls.items() if floor.role[floor.symbols[key][0]] == "window"}
    doors = [gap for key, gap in in_walls.items() if key not in windows]

    on_floors = np.hstack([floor.contents, points_beside(doors, 0.25)])
    solid = shapely.union_all([masonry, *plugs(doors), *_window_plugs(floor, windows)])
    solid = without_cavities(_attached(sealed(solid, _SEAM), masonry), on_floors)
    breaks = find_doorways(solid, doors, list(windows.values()))
    solid = without_cavities(shapely.union_all([solid, *plugs(breaks)]), on_floors)
    solid = without_cavities(shapely.union_all([solid, *leaks(solid, doors)]), on_floors)
    solid = _of_buildings(solid, list(in_walls.values()))
    doorways = [gap for gap in breaks if gap.width >= NARROWEST_DOORWAY]
    glazing = floor.pieces[(floor.role == "wall") & floor.named("curtain")]
    solid = without_outlines(solid, [*doors, *doorways], list(windows.values()), glazing, floor)
    spaces = find_spaces(solid, [*doors, *doorways], list(windows.values()), floor)
    runs = centre_lines(solid, spaces.indoors, glazing, _NOISE[floor.on_paper])

    hosts, open_lengths = _hosts([*gaps, *doorways], runs)
    runs = _as_thick_as_their_walls(runs, open_lengths)
    placed = {
        opening.symbol: _placed(
            opening, gap, _id(host, plan.walls), [_id(side, plan.rooms) for side in sides]
        )
        for opening, gap, host, sides in zip(own, gaps, hosts, cells_beside(gaps, spaces.rooms).tolist())
    }
    walls = [
        Wall(
            floor.view.id,
            floor.to_drawing(run.points),
            run.thickness,
            run.length,
            run.outer,
            gone,
            run.glazed,
        )
        for run, gone in zip(runs, open_lengths)
    ]
    return plan.replace(
        openings=[placed.get(opening.symbol, opening) for opening in plan.openings],
        walls=[*plan.walls, *walls],
        rooms=[*plan.rooms, *_rooms(floor, spaces, len(plan.rooms))],
    )


def _id(index: int, earlier: Sequence) -> int | None:
    return None if index < 0 else len(earlier) + index


def _spanning(gaps: dict[int, Gap], masonry: shapely.Geometry) -> dict[int, Gap]:
    """Without those that have an end in the open, as a worktop has that was taken for a window."""
    ends = shapely.points(as_pairs([gap[:2] for gap in gaps.values()]).reshape(-1, 2))
    shapely.prepare(masonry)
    held = shapely.dwithin(masonry, ends, _LONGEST_POST)
    end, other = shapely.STRtree(plugs(list(gaps.values()))).query(ends, "dwithin", _LONGEST_POST)
    held[end[other != end // 2]] = True
    return {key: gaps[key] for key, both in zip(gaps, held.reshape(-1, 2).all(1)) if both}


def _window_plugs(floor: Floor, windows: dict[int, Gap]) -> np.ndarray:
    """Straight from jamb to jamb, except that a window in a curved wall keeps its own shape."""
    shapes, bay = plugs(list(windows.values())), floor.named("bay")
    for index, (symbol, gap) in enumerate(windows.items()):
        pieces = floor.pieces[floor.symbols[symbol]]
        if bay[floor.symbols[symbol][0]] or np.abs(np.diff(pieces)).max() > max(gap.width / 2, gap.thickness):
            continue
        shape, jambs = closed(pieces), shapely.points(as_pairs(gap[:2]))
        slender = shape.area < 1.3 * (gap.thickness + 2 * HAIR) * shape.length / 2
        bent = shape.geom_type == "Polygon" and shape.area < 0.9 * shape.convex_hull.area
        if slender and bent and shapely.dwithin(shape, jambs, _SEAM).all():
            shapes[index] = shape
    return shapes


def _attached(solid: shapely.Geometry, masonry: shapely.Geometry) -> shapely.Geometry:
    """Without what was taken for a window and stands in no wall."""
    parts = polygons_in(solid)
    shapely.prepare(masonry)
    return shapely.MultiPolygon(list(parts[shapely.intersects(masonry, parts)]))


def _of_buildings(solid: shapely.Geometry, openings: list[Gap]) -> shapely.Geometry:
    """Beside a building, what encloses nothing and has no opening is no wall: a dimension line, say."""
    parts = polygons_in(solid)
    shells = shapely.polygons(shapely.get_exterior_ring(parts))
    encloses = shapely.area(shells) - shapely.area(parts) > _LEAST_BUILDING_M2
    if shapely.length(parts[encloses]).sum() < shapely.length(parts).sum() / 2:
        return solid
    kept = np.zeros(len(parts), bool)
    kept[shapely.STRtree(parts).query(np.hstack([shells[encloses], plugs(openings)]), "intersects")[1]] = True
    return shapely.MultiPolygon(list(parts[kept]))


def _hosts(gaps: list[Gap], runs: list[Run]) -> tuple[list[int], list[float]]:
    """The run that each gap lies in or -1, and how much of each run is gaps."""
    lines = np.array([shapely.linestrings(as_pairs(run.points)) for run in runs], object)
    spans = as_lines([gap[:2] for gap in gaps])
    half = np.array([each.thickness / 2 + 0.1 for each in gaps])
    zones = shapely.buffer(spans, half, cap_style="flat")
    gap, run = shapely.STRtree(lines).query(zones, "intersects")
    inside = shapely.intersection(lines[run], zones[gap])
    x0, y0, x1, y1 = shapely.bounds(inside).reshape(-1, 4).T
    heading = np.array([np.angle(each.end - each.start) for each in gaps])[gap]
    along = (x1 - x0) * np.abs(np.cos(heading)) + (y1 - y0) * np.abs(np.sin(heading))
    rows = np.flatnonzero((along > 0.7 * shapely.length(inside)) & (along > 0.3 * shapely.length(spans[gap])))
    best = rows[least_of_each(gap[rows], -along[rows])]
    hosts, lengths = np.full(len(gaps), -1), np.zeros(len(runs))
    hosts[gap[best]] = run[best]
    for own in groups(run[rows]):  # Two symbols in one gap take its length once.
        host = run[rows[own[0]]]
        lengths[host] = lines[host].intersection(shapely.union_all(zones[gap[rows[own]]])).length
    return hosts.tolist(), lengths.tolist()


def _as_thick_as_their_walls(runs: list[Run], open_lengths: list[float]) -> list[Run]:
    """A run of a rare thickness that is mostly openings has that of its frames, and takes its neighbour's."""
    thickness, length = np.array([(run.thickness, run.length) for run in runs]).reshape(-1, 2).T
    kind, net = dense_ids(thickness), length - open_lengths
    hollow = (net < length / 2) & (np.bincount(kind, net)[kind] < _RARE_METRES)
    lines = np.array([shapely.linestrings(as_pairs(run.points)) for run in runs], object)
    heading = np.exp(2j * np.angle([run.points[-1] - run.points[0] for run in runs]))
    rows = np.flatnonzero(hollow)
    one, other = shapely.STRtree(lines).query(lines[rows], "dwithin", 2 * _SEAM)
    one, solid = rows[one], np.array([not run.glazed for run in runs], bool) & ~hollow
    fits = solid[other] & ((heading[one] / heading[other]).real > 0.9)
    one, other, runs = one[fits], other[fits], list(runs)
    for index in least_of_each(one, -shapely.length(lines[other])).tolist():
        runs[one[index]] = runs[one[index]]._replace(thickness=runs[other[index]].thickness)
    return runs


def _placed(opening: Opening, gap: Gap, wall: int | None, sides: Sequence[int | None]) -> Opening:
    """``sides`` are the rooms to the left and the right of the gap."""
    into = None
    if opening.swing is not None:
        into = sides[int((complex(*opening.swing) / (gap.end - gap.start)).imag < 0)]
    rooms = sorted({side for side in sides if side is not None})
    return replace(opening, wall=wall, rooms=rooms, opens_into=into)


def _rooms(floor: Floor, spaces: Spaces, first_id: int) -> list[Room]:
    cells = spaces.rooms
    ids = [symbol for symbol, rows in floor.symbols.items() if floor.role[rows[0]] not in OPENINGS]
    middles = shapely.points(as_pairs([floor.pieces[floor.symbols[symbol]].mean() for symbol in ids]))
    held: list[list[int]] = [[] for _ in cells]
    nearest = shapely.STRtree(cells).query_nearest(middles, max_distance=0.2, all_matches=False)
    for place, cell in nearest.T.tolist():
        held[cell].append(ids[place])
    rooms = []
    for number, (cell, symbols, outdoor) in enumerate(zip(cells, held, spaces.outdoor.tolist()), first_id):
        rings = shapely.get_rings(cell)
        polygon, *holes = (floor.to_drawing(as_complex(shapely.get_coordinates(ring)[:-1])) for ring in rings)
        rooms.append(
            Room(
                number,
                floor.view.id,
                polygon,
                cell.area,
                rings[0].length,
                holes,
                symbols=symbols,
                outdoor=outdoor,
            )
        )
    return rooms
