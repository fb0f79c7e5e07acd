import numpy as np
import pytest
import shapely
from drawings import arc_vertices
from hypothesis import given
from hypothesis import strategies as st

from cadvision.structures.drawing import TURN, Drawing


def mixed():
    """A line, a quarter circle, a chain and a circle."""
    quarter = arc_vertices([10, 0], [2, 0], [0, 2], np.pi / 2)
    circle = arc_vertices([0, 5], [0, 1], [-1, 0], 0.0)
    vertices = [[0, 0], [3, 4], *quarter, [0, 0], [1, 0], [1, 3], *circle]
    return Drawing.from_arrays(vertices, [2, 3, 3, 3], [0, np.pi / 2, 0, TURN], label=[1, 2, 3, 4])


def test_measures_of_each_kind_of_primitive():
    drawing, root = mixed(), np.sqrt(2)
    assert drawing.lengths == pytest.approx([5, np.pi, 4, TURN])
    assert drawing.midpoints == pytest.approx(np.array([[1.5, 2], [10 - root, root], [1, 1], [0, 5]]))
    assert drawing.ends[[1, 3]] == pytest.approx(np.array([[[10, 2], [8, 0]], [[-1, 5], [1, 5]]]))
    assert drawing.boxes[[1, 3]] == pytest.approx(np.array([[8, 0, 10, 2], [-1, 4, 1, 6]]))


def test_take_and_concatenate_keep_rows_whole():
    drawing = mixed()
    joined = Drawing.concatenate([drawing.take(np.array([3, 0])), drawing.take(drawing.label == 3)])
    assert joined.label.tolist() == [4, 1, 3]
    assert joined.lengths == pytest.approx([TURN, 5, 4])


def test_an_empty_drawing_has_empty_measures():
    empty = Drawing.from_lines([])
    assert empty.lengths.size == empty.midpoints.size == empty.ends.size == empty.segments(0.1)[0].size == 0
    assert empty.bounds.tolist() == [0, 0, 0, 0]


def test_columns_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        mixed().label[0] = 7


def test_the_callers_arrays_stay_theirs():
    label = np.array([1, 2, 3, 4])
    drawing = mixed().replace(label=label)
    label[0] = 7
    assert drawing.label.tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize("column", ["label", "sweep", "id", "vertices"])
def test_columns_of_unequal_length_are_refused(column):
    with pytest.raises(ValueError, match=column):
        mixed().replace(**{column: getattr(mixed(), column)[:-1]})


def test_ids_stay_with_their_primitives():
    assert mixed().take(np.array([3, 1])).flatten(0.1).transform(2 * np.eye(2)).id.tolist() == [3, 1]


@given(st.floats(0.3, 3), st.floats(-1, 1), st.floats(0, TURN), st.floats(0.1, 6.2), st.sampled_from([-1, 1]))
def test_an_arc_under_any_affine_map_agrees_with_its_dense_outline(stretch, shear, start, sweep, mirror):
    matrix = np.array([[stretch * mirror, shear], [0, 1]])
    arc = Drawing.from_arrays(arc_vertices([1, 2], [1, 0], [0, 1], start), [3], sweep).transform(matrix)
    t = np.linspace(start, start + sweep, 4000)
    outline = shapely.LineString(np.stack([1 + np.cos(t), 2 + np.sin(t)], 1) @ matrix.T)
    assert arc.lengths[0] == pytest.approx(outline.length, rel=1e-3)
    assert arc.boxes[0] == pytest.approx(outline.bounds, abs=1e-4)
    assert arc.midpoints[0] == pytest.approx(outline.interpolate(0.5, normalized=True).coords[0], abs=5e-3)
    assert shapely.LineString(arc.flatten(0.002).vertices).hausdorff_distance(outline) <= 0.00201
