import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import MeanShift
from sklearn.metrics import adjusted_rand_score

from cadvision.geometry.groups import chains
from cadvision.geometry.landmarks import swing_radii
from cadvision.geometry.mean_shift import mean_shift
from cadvision.geometry.pose import centre_of, main_direction, rotation
from cadvision.geometry.tiling import clip_segments, covering_windows, touching
from cadvision.ops.rasterise import rasterise
from cadvision.structures.drawing import Drawing

rngs = st.integers(0, 2**32 - 1).map(np.random.default_rng)


@given(rngs)
def test_clipping_agrees_with_shapely(rng):
    segments = rng.integers(-3, 8, (40, 2, 2)).astype(float)
    pieces, inside = clip_segments(segments, np.array([0, 0, 4, 5]))
    lengths = np.zeros(40)
    lengths[inside] = shapely.length(shapely.linestrings(pieces))
    assert lengths == pytest.approx(
        shapely.length(shapely.intersection(shapely.linestrings(segments), shapely.box(0, 0, 4, 5)))
    )


@given(rngs)
def test_every_primitive_is_well_inside_a_window_that_lists_all_it_touches(rng):
    starts = rng.uniform(-40, 40, (60, 1, 2))
    drawing = Drawing.from_lines(starts + rng.normal(size=(60, 2, 2)) * rng.choice([0.1, 30], (60, 1, 1)))
    depth = np.zeros(60)
    for window, rows in covering_windows(drawing, 14, 2):
        assert (window[2:] - window[:2]).max() <= 14 + 1e-9
        assert set(touching(drawing, window, 0.01)) <= set(rows)
        depth = np.maximum(
            depth, np.minimum(drawing.midpoints - window[:2], window[2:] - drawing.midpoints).min(1)
        )
    assert depth.min() >= 2 - 1e-9


def test_windows_follow_the_geometry_not_the_extent():
    drawing = Drawing.from_lines([[[1, 1], [2, 1]], [[1e5, 1e5], [1e5, 1e5 + 1]], [[0, 0], [1e6, 2e6]]])
    assert len(covering_windows(drawing, 14, 2)) == 3


@given(rngs)
def test_ink_has_the_mass_and_centre_of_the_strokes(rng):
    segments = rng.uniform(1, 19, (6, 2, 2))
    ink, lengths = (
        rasterise(segments, np.ones((6, 1)), (20, 24))[..., 0],
        shapely.length(shapely.linestrings(segments)),
    )
    rows, columns = np.indices(ink.shape) + 0.5
    assert ink.sum() == pytest.approx(lengths.sum(), rel=1e-4)
    centre = [np.average(columns, weights=ink), np.average(rows, weights=ink)]
    assert centre == pytest.approx(np.average(segments.mean(1), 0, lengths), abs=1e-3)


@given(rngs)
def test_mean_shift_agrees_with_scikit_learn(rng):
    centres = rng.permutation(np.indices((3, 3)).reshape(2, -1).T)[:4] * 2.0
    points = centres[rng.integers(4, size=25)] + rng.uniform(-0.2, 0.2, (25, 2))
    assert adjusted_rand_score(mean_shift(points, 0.6), MeanShift(bandwidth=0.6).fit_predict(points)) == 1


def test_mean_shift_parts_two_crowds_that_a_thin_trail_joins():
    points = np.array([[0.0, 0]] * 50 + [[2.0, 0]] * 50 + [[0.4, 0], [0.8, 0], [1.2, 0], [1.6, 0]])
    found = mean_shift(points, 0.5)
    assert found[0] == found[100] != found[50] == found[103]


def test_chains_stop_at_branches():
    tee = [[[0, 0], [1, 0]], [[1, 0], [2, 0]], [[1, 0], [1, 1]], [[1, 1], [2, 2]]]
    chain, degree = chains(np.array(tee, float), 0.01)
    assert chain.tolist() == [0, 1, 2, 2]
    assert degree.tolist() == [[1, 3], [3, 1], [3, 2], [2, 1]]


@given(st.floats(-0.78, 0.78))
def test_the_main_direction_turns_with_the_drawing(angle):
    drawing = Drawing.from_lines([[[0, 0], [3, 0]], [[0, 0], [0, 2]], [[0, 0], [2, 1]], [[0, 1], [1, 1.01]]])
    assert main_direction(drawing.transform(rotation(angle)), 3) == pytest.approx(angle, abs=1e-9)


def test_a_stray_line_does_not_move_the_centre():
    lines = [[[0, 0], [2, 0]], [[4, 4], [6, 4]]]
    assert centre_of(Drawing.from_lines([*lines, [[1e5, 0], [1e5, 1]]]), 5000).tolist() == [3, 2]


@given(
    st.floats(0, 6),
    st.sampled_from([1e-3, 1, 1e3]),
    st.sampled_from([-1, 1]),
    st.sampled_from([0, 0.001, 0.008]),
)
def test_a_swing_is_found_as_an_arc_or_as_chords_but_a_rounded_corner_is_not(angle, scale, mirror, chords):
    vertices = [[0, 0], [0.9, 0], [0, 0.9], [0, 0], [0, 0.9], [5, 5], [5.4, 5], [5, 5.4], [5, 5.4], [3, 5.4]]
    drawing = Drawing.from_arrays(vertices, [3, 2, 3, 2], [np.pi / 2, 0, np.pi / 2, 0])
    drawing = Drawing.from_lines(drawing.segments(chords)[0]) if chords else drawing
    assert swing_radii(drawing.transform(rotation(angle) * (scale * mirror, scale))) == pytest.approx(
        [0.9 * scale]
    )
