"""The stage that finds walls and rooms."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from cadvision.analysis.request import Request
from cadvision.analysis.takeoff.centre_lines import Run, centre_lines
from cadvision.analysis.takeoff.doorways import NARROWEST_DOORWAY, cells_beside, find_doorways
from cadvision.analysis.takeoff.floor import OPENINGS, Floor, as_complex, as_lines, as_pairs, floors_of
from cadvision.analysis.takeoff.jambs import Gap, plugs
from cadvision.analysis.takeoff.masonry import HAIR, masonry_of, sealed, without_cavities
from cadvision.analysis.takeoff.outline import grown, hollows_in, least_of_each, polygons_in
from cadvision.geometry.symbols import with_places
from cadvision.registry import STAGES
from cadvision.structures.building import Opening, Room, Wall
from cadvision.structures.plan import Plan
from cadvision.structures.ragged import groups

_LEAST_ROOM_M2, _NARROWEST_ROOM = 0.6, 0.5
_SEAM = 0.2
"""What may be left open between an opening and its wall."""
_NOISE = {False: 0.012, True: 0.025}
"""Metres by which a thickness may be off, in a CAD file and on paper."""


@STAGES.register_module()
class FindWallsAndRooms:
    """Reads the labels of walls, and ``openings``; writes ``walls``, ``rooms`` and each opening's place."""

    def __call__(self, plan: Plan, request: Request) -> Plan:
        walls: list[Wall] = []
        rooms: list[Room] = []
        openings = {opening.symbol: opening for opening in plan.openings}
        for floor in floors_of(plan):
            own = [openings[symbol] for symbol in floor.symbols if symbol in openings]
            gaps = [Gap(*floor.to_metres(opening.jambs), opening.thickness_m or 0.0) for opening in own]
            in_walls = [gap for gap, opening in zip(gaps, own) if opening.thickness_m is not None]
            solid = sealed(shapely.union_all([masonry_of(floor), *plugs(in_walls)]), _SEAM)
            solid = without_cavities(solid, floor)
            doorways = find_doorways(solid, floor)
            solid = without_cavities(shapely.union_all([solid, *plugs(doorways)]), floor)
            cells, indoors = _floors(solid)
            runs = centre_lines(solid, indoors, _NOISE[floor.on_paper])
            bare = [gap for gap in doorways if gap.width >= NARROWEST_DOORWAY]
            hosts, open_lengths = _hosts([*gaps, *bare], runs)
            for opening, gap, host, sides in zip(own, gaps, hosts, cells_beside(gaps, cells).tolist()):
                ids = [None if side < 0 else len(rooms) + side for side in sides]
                openings[opening.symbol] = _placed(opening, gap, None if host < 0 else len(walls) + host, ids)
            walls += [
                Wall(
                    floor.view.id, floor.to_drawing(run.points), run.thickness, run.length, run.outer, length
                )
                for run, length in zip(runs, open_lengths)
            ]
            rooms += _rooms(floor, cells, len(rooms))
        return with_places(plan.replace(walls=walls, rooms=rooms, openings=list(openings.values())))


def _floors(solid: shapely.Geometry) -> tuple[np.ndarray, shapely.Geometry]:
    """The rooms' shapes, and all that is indoors. What surrounds other rooms and is mostly open is a yard."""
    hollows = hollows_in(solid)
    shells = shapely.polygons(shapely.get_exterior_ring(hollows))
    yard = shapely.area(shells) - shapely.area(hollows) > 30
    yard |= shapely.area(hollows) < 0.6 * shapely.area(shells)
    hollows = hollows[~yard]
    cells = polygons_in(shapely.simplify(grown(hollows, HAIR), HAIR / 5))
    cells = cells[
        (shapely.area(cells) >= _LEAST_ROOM_M2) & ~shapely.is_empty(grown(cells, -_NARROWEST_ROOM / 2))
    ]
    x0, _, _, y1 = shapely.bounds(cells).reshape(-1, 4).T
    return cells[np.lexsort((x0, -y1.round()))], shapely.union_all([solid, *hollows])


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


def _placed(opening: Opening, gap: Gap, wall: int | None, sides: Sequence[int | None]) -> Opening:
    """``sides`` are the rooms to the left and the right of the gap."""
    into = None
    if opening.swing is not None:
        into = sides[int((complex(*opening.swing) / (gap.end - gap.start)).imag < 0)]
    rooms = sorted({side for side in sides if side is not None})
    return replace(opening, wall=wall, rooms=rooms, opens_into=into)


def _rooms(floor: Floor, cells: np.ndarray, first_id: int) -> list[Room]:
    ids = [symbol for symbol, rows in floor.symbols.items() if floor.role[rows[0]] not in OPENINGS]
    middles = shapely.points(as_pairs([floor.pieces[floor.symbols[symbol]].mean() for symbol in ids]))
    held: list[list[int]] = [[] for _ in cells]
    nearest = shapely.STRtree(cells).query_nearest(middles, max_distance=0.2, all_matches=False)
    for place, cell in nearest.T.tolist():
        held[cell].append(ids[place])
    rooms = []
    for number, (cell, symbols) in enumerate(zip(cells, held), first_id):
        rings = shapely.get_rings(cell)
        polygon, *holes = (floor.to_drawing(as_complex(shapely.get_coordinates(ring)[:-1])) for ring in rings)
        rooms.append(Room(number, floor.view.id, polygon, cell.area, rings[0].length, holes, symbols=symbols))
    return rooms
