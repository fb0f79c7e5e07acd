from itertools import pairwise

import numpy as np
import pytest
import shapely

from cadvision.datasets.plans import layout
from cadvision.datasets.plans.fabric import Fabric
from cadvision.datasets.plans.plan import generate_building, generate_plan


@pytest.fixture(scope="module")
def buildings():
    return [generate_building(7, index) for index in range(12)]


def test_two_rooms_are_measured_between_their_faces():
    corners = [(0, 0), (4, 0), (7, 0), (7, 3), (4, 3), (0, 3), (0, 0)]
    runs = [([a, b], 0.2) for a, b in pairwise(corners)] + [([(4, 0), (4, 3)], 0.0)]
    fabric = Fabric(runs, masses=[shapely.LinearRing(corners).buffer(0.1, join_style="mitre")])
    rooms = fabric.rooms([layout.Room((0, 0, 4, 3), "living"), layout.Room((4, 0, 7, 3), "store")])
    assert {room.name: room.area_m2 for room in rooms} == pytest.approx(
        dict(living=3.9 * 2.8, store=2.9 * 2.8), abs=1e-3
    )
    assert sorted((wall.outer, wall.thickness_m, wall.length_m) for wall in fabric.walls()) == [
        (False, 0, 3),
        *[(True, 0.2, 3)] * 2,
        *[(True, 0.2, 7)] * 2,
    ]


def test_a_building_holds_the_plan_of_the_same_seed(buildings):
    assert np.array_equal(buildings[3].drawing.vertices, generate_plan(7, 3).vertices)


def test_openings_lie_on_walls_and_at_their_symbols(buildings):
    for plan in buildings:
        centres = shapely.multilinestrings([shapely.LineString(wall.points) for wall in plan.walls])
        symbols = {symbol["id"]: symbol for symbol in plan.symbols}
        for opening in plan.openings:
            symbol = symbols[opening.symbol]
            assert symbol["class"].endswith(("door", "window", "opening symbol"))
            assert shapely.distance(shapely.points(opening.jambs), centres).max() < 0.005
            assert shapely.box(*symbol["bbox"]).distance(shapely.LineString(opening.jambs)) < 0.6


def test_rooms_follow_the_lines_of_the_walls(buildings):
    gaps = []
    for plan in buildings:
        walls = plan.drawing.take(plan.drawing.label == plan.drawing.classes.names.index("wall"))
        lines = shapely.multilinestrings(walls.segments(0.001)[0])
        corners = shapely.points(np.vstack([room.polygon for room in plan.rooms]))
        gaps.extend(shapely.distance(corners, lines))
    assert np.mean(np.less(gaps, 0.002)) > 0.75  # the rest lie under columns, or beside glazing
