import numpy as np
import pytest
import shapely
from drawings import drawings
from hypothesis import given
from hypothesis import strategies as st

from cadvision.geometry.footprints import footprints, main_body
from cadvision.geometry.pose import rotation
from cadvision.structures.drawing import Drawing

DOOR = [[0, 0], [0, 1], [0, 0], [1, 0], [0, 1]], [2, 3], [0, np.pi / 2]


@given(st.integers(0, 179))
def test_a_turned_table_and_door_keep_their_size(degrees):
    turn = rotation(np.radians(degrees))
    table = Drawing.from_arrays([[0, 0], [2, 0], [2, 1], [0, 1], [0, 0]], [5], symbol=4)
    found = footprints(
        Drawing.concatenate([table, Drawing.from_arrays(*DOOR, symbol=2)]).transform(turn), 1e-3
    )
    assert (found.id.tolist(), found.first.tolist()) == ([2, 4], [1, 0])
    np.testing.assert_allclose(found.size, [[1, 1], [2, 1]], atol=2e-3)
    np.testing.assert_allclose(found.centre, [[0.5, 0.5], [1, 0.5]] @ turn.T, atol=2e-3)
    assert np.sin(found.angle[1] - np.radians(degrees)) == pytest.approx(0, abs=1e-9)


def test_a_circle_stays_upright():
    found = footprints(Drawing.from_arrays([[0, 0], [0.6, 0.8], [-0.8, 0.6]], [3], 2 * np.pi, symbol=0), 1e-3)
    assert (found.angle[0], found.size[0, 0]) == (0, pytest.approx(2, abs=2e-3))


@given(drawings())
def test_rectangles_hold_their_symbols_tightly(drawing):
    found = footprints(drawing, 1e-3)
    for symbol, corners, box in zip(found.id, found.corners, found.boxes):
        part, rectangle = drawing.take(drawing.symbol == symbol), shapely.polygons(corners)
        assert shapely.distance(shapely.points(part.flatten(1e-3).vertices), rectangle).max() < 1e-6
        assert rectangle.length <= shapely.box(*box).length + 1e-6
        np.testing.assert_allclose(box, part.bounds)


def test_the_view_leaves_out_a_stray_but_not_a_second_floor():
    floor = [[[0, y], [50, y]] for y in range(51)]
    lines = [*floor, *np.add(floor, (450, 0)), [[1e5, 0], [1e5, 1]]]
    assert main_body(Drawing.from_lines(lines)).tolist() == [-10, -10, 510, 60]
