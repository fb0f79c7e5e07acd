import math

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from cadvision.tracing.polylines import trace
from cadvision.tracing.ridges import BOUNDARY_WIDTH, find_ridges


def boundary_of(geometry, size=40):
    y, x = np.mgrid[:size, :size]
    distance = shapely.distance(shapely.points(x, y), geometry)
    return (1 / (1 + (distance / BOUNDARY_WIDTH) ** 2)).astype(np.float32)


@given(st.floats(0, math.pi), st.floats(19, 20))
def test_a_line_gives_one_pixel_a_step_on_its_crest(angle, middle):
    reach = 50 * np.array([math.cos(angle), math.sin(angle)])
    line = shapely.LineString(np.add((middle, 19.3), [-reach, reach]))
    ridges = find_ridges(boundary_of(line))
    inner = (abs(ridges.points - 19.5) < 15).all(1)
    assert shapely.distance(shapely.points(ridges.points[inner]), line).max() < 0.06
    assert ridges.confidence[inner].min() > 0.85
    assert 29 <= inner.sum() <= 31


def test_a_circle_is_one_closed_polyline():
    curves = trace(find_ridges(boundary_of(shapely.Point(20.2, 18.7).buffer(12, 64).boundary)))
    (loop,) = curves.polylines
    assert (loop[0] == loop[-1]).all()
    assert np.hypot(*(loop - (20.2, 18.7)).T) == pytest.approx(12, abs=0.1)
    assert len(curves.corners) == len(curves.junctions) == 0


def test_polylines_turn_at_corners_and_end_at_junctions():
    tee, corner = (20.3, 10.2), (21.1, 30.4)
    lines = shapely.MultiLineString([[(-5, 10.2), (45, 10.2)], [tee, corner, (45, 29)]])
    curves = trace(find_ridges(boundary_of(lines)))
    assert curves.junctions == pytest.approx(np.array([tee]), abs=0.1)
    assert curves.corners == pytest.approx(np.array([corner]), abs=0.1)
    assert len(curves.polylines) == 3
    assert all(curves.junctions[0].tolist() in line[[0, -1]].tolist() for line in curves.polylines)
    assert shapely.distance(shapely.points(np.concatenate(curves.polylines)), lines).max() < 0.15


@pytest.mark.parametrize("strength", [0, 0.3])
def test_nothing_and_faint_lines_give_no_curves(strength):
    boundary = boundary_of(shapely.LineString([(0, 5), (40, 20)])) * strength
    assert trace(find_ridges(boundary)).polylines == []


@given(st.floats(0, math.tau), st.integers(3, 6))
def test_a_polygon_keeps_its_corners_wherever_the_loop_starts(angle, sides):
    turned = 17 * np.exp(1j * (angle + np.arange(sides) * math.tau / sides)) + 19.6 + 19.2j
    true = np.c_[turned.real, turned.imag]
    corners = trace(find_ridges(boundary_of(shapely.LinearRing(true)))).corners
    assert len(corners) == sides
    assert shapely.distance(shapely.points(true), shapely.multipoints(corners)).max() < 0.5
