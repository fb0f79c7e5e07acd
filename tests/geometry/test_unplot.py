import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.textpath import TextPath

from cadvision.datasets.plans.plan import generate_plan
from cadvision.geometry.plots import unplot
from cadvision.geometry.plots.unplot import plotter_step
from cadvision.structures.drawing import TURN, Drawing

STEP = 0.12  # points, at 600 dpi
angles = st.floats(0, TURN)


def plot(*chains, **columns):
    """Of chains of complex points, each a path of its own unless ``source`` is given."""
    points = np.concatenate([np.asarray(chain, complex) for chain in chains])
    columns = dict(source=np.arange(len(chains))) | columns
    return Drawing.from_arrays(np.c_[points.real, points.imag], list(map(len, chains)), **columns)


def rounded(points):
    return np.round(np.asarray(points) / STEP) * STEP


def pieces(points):
    return np.stack([points[:-1], points[1:]], 1)


def box(corner, size):
    return corner + np.array([0, size.real, size, 1j * size.imag, 0])


def lengths(drawing):
    return sorted(drawing.lengths.round(1).tolist())


@given(st.floats(8, 60), angles, st.floats(1, 5), st.integers(12, 40), st.booleans(), st.booleans())
def test_rounded_chords_become_their_arc(radius, start, sweep, chords, apart, backwards):
    points = rounded(100 + 100j + radius * np.exp(1j * (start + np.linspace(0, sweep, chords + 1))))
    chains = pieces(points)[:, :: -1 if backwards else 1] if apart else [points]
    drawing = unplot(plot(*chains), STEP).drawing
    assert drawing.sweep == pytest.approx([sweep], abs=0.15)
    assert drawing.lengths == pytest.approx([radius * sweep], rel=0.02)
    assert np.sort(drawing.ends[0] @ [1, 1j]) == pytest.approx(np.sort(points[[0, -1]]), abs=STEP)


@given(angles, st.sampled_from([(6, 3), (0.5, 0.5), (12, 2, 0, 2), (0, 2.5), (0.06, 0.03, 0, 0.03)]))
def test_dashes_and_dots_become_their_line(angle, pattern):
    stops = np.cumsum([0, *pattern * 20, pattern[0]])
    drawing = unplot(plot(*(stops * np.exp(1j * angle)).reshape(-1, 2))).drawing
    assert drawing.lengths == pytest.approx([stops[-1]], abs=0.01)


def test_a_dashed_swing_is_one_arc():
    dashes = 25 * np.exp(1j * np.linspace(0, np.pi / 2, 16)).reshape(-1, 2)
    assert unplot(plot(*dashes)).drawing.sweep == pytest.approx([np.pi / 2], abs=0.01)


def test_doorways_in_a_row_stay_open():
    faces = [[x + y, x + 20 + y] for y in (0, 3j) for x in range(0, 150, 30)]
    jambs = [[x, x + 3j] for start in range(0, 150, 30) for x in (start, start + 20)]
    assert lengths(unplot(plot(*faces, *jambs)).drawing) == [3] * 10 + [20] * 10


def test_a_split_line_is_joined_unless_a_jamb_parts_it():
    split = [0, 10], [10, 30]
    assert lengths(unplot(plot(*split)).drawing) == [30]
    assert lengths(unplot(plot(*split, [10, 10 + 4j])).drawing) == [4, 10, 20]


def test_a_rounded_rectangle_keeps_its_sides_and_corners():
    corners = [20 + 10j, -20 + 10j, -20 - 10j, 20 - 10j]
    quarter = 4 * np.exp(1j * np.linspace(0, np.pi / 2, 9))
    ring = np.concatenate([corner + quarter * 1j**k for k, corner in enumerate(corners)])
    drawing = unplot(plot([*ring, ring[0]])).drawing
    assert lengths(drawing) == [6.3] * 4 + [20, 20, 40, 40]
    assert drawing.is_arc.sum() == 4


@given(angles, st.floats(0.4, 1))
def test_ellipses_and_circles_are_one_primitive(angle, ratio):
    t = np.linspace(0, TURN, 65)
    drawing = unplot(plot((20 * np.cos(t) + 20j * ratio * np.sin(t)) * np.exp(1j * angle))).drawing
    assert drawing.is_closed.tolist() == [True]
    _, u, v = drawing.arcs
    assert abs(np.linalg.det([u[0], v[0]])) == pytest.approx(400 * ratio, rel=0.01)


def test_an_octagon_is_no_circle():
    assert lengths(unplot(plot(10 * np.exp(1j * np.linspace(0, TURN, 9)))).drawing) == [7.7] * 8


def test_triangles_become_their_outline():
    wall = shapely.box(0, 0, 200, 100).difference(shapely.box(5, 5, 195, 95))
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(wall))
    drawing = unplot(plot(*(shapely.get_coordinates(t) @ [1, 1j] for t in triangles), filled=True)).drawing
    assert lengths(drawing) == [90, 90, 100, 100, 190, 190, 200, 200]
    assert drawing.filled.all()


def test_a_fill_that_is_also_stroked_has_one_outline():
    faces = [0, 60], [60, 100], [60, 60 - 9j], [5j, 100 + 5j]
    drawing = unplot(plot(box(0, 100 + 5j), *faces, filled=[True] + [False] * 4)).drawing
    assert lengths(drawing.take(drawing.filled)) == [5, 5, 40, 60, 100]
    assert lengths(drawing.take(~drawing.filled)) == [9]


def test_a_markers_wing_adds_no_arc_to_its_circle():
    circle = 30 * np.exp(1j * np.linspace(0, TURN, 65))
    drawing = unplot(plot([*circle[:17], 60 + 60j, 30], circle, filled=[True, False])).drawing
    assert drawing.sweep.tolist() == [0, 0, TURN]


def test_a_pattern_of_dots_makes_no_lines():
    dots = [[x + 1j * y] * 2 for y in range(0, 60, 3) for x in range(0, 60, 3)]
    assert not len(unplot(plot(*dots)).drawing)


def test_a_rooms_colour_is_not_solid_and_a_tick_is_a_line():
    tick = 300 + box(0, 6 + 1.4j) * np.exp(0.25j * np.pi)
    drawing = unplot(plot(box(0, 100 + 80j), tick, filled=True)).drawing
    assert lengths(drawing) == [6, 80, 80, 100, 100]
    assert not drawing.filled.any()


@given(angles, st.floats(1, 8))
def test_hatching_goes_and_its_wall_stays(angle, spacing):
    hatch = [[x, x + 6 + 6j] for x in np.arange(0, 94, spacing)]
    chains = [np.array(chain) * np.exp(1j * angle) for chain in (*hatch, box(0, 100 + 6j))]
    found = unplot(plot(*chains))
    assert lengths(found.drawing) == [6, 6, 100, 100]
    assert found.skipped == {"hatching": len(hatch)}


def test_a_wall_that_is_only_close_hatching_gets_an_outline():
    passes = [[x, x + 6j] for x in np.arange(0, 100.1, 0.25)]
    drawing = unplot(plot(*passes, width=0.36)).drawing
    assert lengths(drawing) == [6, 6, 100, 100]
    assert drawing.filled.all()


@given(angles, st.floats(1.6, 17), st.integers(3, 24), st.booleans())
def test_treads_stay(angle, going, count, alternate):
    treads = [
        [1j * k * going + x, 1j * k * going + x + 4 * going] for x in (0, 5 * going) for k in range(count)
    ]
    order = np.arange(2 * count).reshape(2, -1).T.ravel() if alternate else slice(None)
    found = unplot(plot(*rounded(np.array(treads)[order] * np.exp(1j * angle))), STEP)
    assert not found.skipped
    assert found.drawing.lengths.sum() >= 0.98 * 8 * going * count


def test_a_window_of_many_lines_stays_and_floor_tiles_go():
    window = [[0.7j * k, 40 + 0.7j * k] for k in range(8)]
    tiles = [[100 + 8j * k, 180 + 8j * k] for k in range(1, 10)] + [[x, x + 80j] for x in range(108, 180, 8)]
    assert lengths(unplot(plot(*window, [0, 5j], *tiles)).drawing) == [5] + [40] * 8


def test_stipple_goes():
    random = np.random.default_rng(0)
    places, turns = random.uniform(0, 100, (200, 2)) @ [1, 1j], np.exp(1j * random.uniform(0, TURN, 200))
    assert lengths(unplot(plot(*np.c_[places, places + turns], [0, 100])).drawing) == [100]


@given(angles)
def test_outlined_lettering_is_found_with_its_direction(angle):
    rings = [
        ring @ [1, 1j] * np.exp(1j * angle) for ring in TextPath((0, 0), "KITCHEN 3600", 9).to_polygons()
    ]
    found = unplot(plot(*rings, filled=True, source=0))
    assert not len(found.drawing)
    assert np.abs(found.lettering.direction - np.exp(1j * angle)).max() < 0.1
    assert found.lettering.height.max() == pytest.approx(7, abs=1)


def test_stroked_lettering_goes_and_pillows_stay():
    two, four = [6j, 2 + 7j, 4 + 5j, 0, 4], [3, 3 + 7j, 2j, 4.5 + 2j]
    seven, one = [7j, 4 + 7j, 1], [5.5j, 1.5 + 7j, 1.5]
    number = [np.array(digit) + 6 * k for k, digit in enumerate((two, four, seven, one))]
    pillows = [100 + x + np.array([7j, 0, width, width + 7j]) for x, width in ((0, 6), (8, 7), (17, 6))]
    found = unplot(plot(*number, *pillows))
    assert found.skipped == {"lettering": 4}
    assert len(found.drawing) == 9


@pytest.mark.parametrize(("step", "expected"), [(0.12, 0.12), (0.24, 0.24), (0.085, 0.085), (1e-6, 0.03)])
def test_the_plotters_step_is_found(step, expected):
    ends = np.round(np.random.default_rng(0).uniform(0, 9, (300, 2, 2)) / step) * step
    assert plotter_step(Drawing.from_lines(ends)) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(3))
def test_a_clean_plan_comes_through_with_its_labels(seed):
    plan = generate_plan(seed).transform(np.eye(2) * 72 / 2.54)  # at 1:100
    plan = plan.replace(filled=np.zeros(len(plan), bool))  # Its solids come as edges, not as rings.
    found = unplot(plan).drawing
    for kind in ("wall", "window", "door", "stairs"):
        labels = [k for k, entry in enumerate(plan.classes.entries) if kind in entry.name]
        true = plan.take(np.isin(plan.label, labels))
        tree = shapely.STRtree(shapely.linestrings(found.segments(0.02)[0]))
        seen = np.unique(tree.query(shapely.points(true.points_at(np.array([0.4]))[:, 0]), "dwithin", 0.2)[0])
        assert true.lengths[seen].sum() >= 0.995 * true.lengths.sum()
        assert np.isin(found.label, labels).any() == bool(len(true))
