import numpy as np
import pytest

from cadvision.geometry.strokes import outline_wide_strokes
from cadvision.structures.drawing import Drawing

DOOR = [[(1, 0.1), (1, 1)], [(1, 1), (1.9, 0.1)]]


def outlined(lines, width):
    drawing = Drawing.from_lines(
        [*DOOR, *lines], width=[0.01] * 2 + [width] * len(lines), source=range(len(lines) + 2)
    )
    return outline_wide_strokes(drawing, 0.075, 0.8)


def test_stroked_walls_become_one_outline():
    drawing, origin = outlined([[(0, 0), (4, 0)], [(4, 3), (4, 0)], [(2, 0), (2, 3)]], 0.2)
    walls = drawing.take(drawing.filled)
    assert sorted(walls.lengths) == pytest.approx([0.2] * 3 + [1.8, 1.9, 2.9, 2.9, 2.9, 3.1, 4.1])
    assert drawing.id.tolist() == [0, 1, *range(5, 15)]
    assert drawing.source.tolist() == origin.tolist()
    assert origin[np.argmax(drawing.lengths)] == 2


@pytest.mark.parametrize(
    ("lines", "width"),
    [
        ([[(0, y), (4, y)] for y in (0, 3, 6)], 0.05),
        ([[(0, y), (4, y)] for y in (0, 0.3, 3, 3.3)], 0.1),
        ([[(0, y), (0.3, y)] for y in (0, 3, 6)], 0.1),
    ],
    ids=["a bold pen", "two bold faces", "ticks"],
)
def test_a_pens_strokes_stay(lines, width):
    assert outlined(lines, width)[0].ends[2:].tolist() == np.array(lines).tolist()
