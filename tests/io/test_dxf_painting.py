"""Fills, masks, doubled geometry and depth: what one sees of a DXF file, once."""

import math
from itertools import pairwise

import ezdxf
import numpy as np
import pytest
from drawings import assert_same_geometry, room
from ezdxf.math import Matrix44
from hypothesis import given
from hypothesis import strategies as st

from cadvision.io.readers import read_sheet
from cadvision.io.readers.dxf import shapes
from cadvision.io.readers.dxf.reader import sheet_of

WALL = [(0, 0), (4000, 0), (4000, 3000), (3800, 3000), (3800, 200), (0, 200)]


@pytest.fixture
def model():
    return ezdxf.new().modelspace()


def read(model):
    return sheet_of(model.doc, [])


def box(x0, y0, x1, y1):
    return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]


def hatch(layout, *rings, pattern=None, **attributes):
    entity = layout.add_hatch(dxfattribs=attributes)
    if pattern:
        entity.set_pattern_fill(pattern)
    for ring in rings:
        entity.paths.add_polyline_path(ring)
    return entity


def as_edges(model):
    edges = hatch(model).paths.add_edge_path()
    for number, (start, end) in enumerate(pairwise(WALL)):
        edges.add_line(*(start, end)[:: 1 if number % 2 else -1])


def as_pieces(add):
    def draw(model):
        for a, b, c, d in (box(0, 0, 4000, 200), box(3800, 0, 4000, 3000)):
            getattr(model, add)([a, b, c])
            getattr(model, add)([c, d, a])

    return draw


@pytest.mark.parametrize(
    "draw",
    [
        lambda model: hatch(model, WALL),
        lambda model: hatch(model, [(-x, y) for x, y in WALL], extrusion=(0, 0, -1)),
        lambda model: (hatch(model, WALL, pattern="ANSI31"), hatch(model, WALL, layer="UNDER")),
        lambda model: (hatch(model, WALL, layer="FILL"), model.add_lwpolyline(WALL, close=True)),
        lambda model: [
            model.add_solid([a, b, d, c]) for a, b, c, d in (box(0, 0, 3800, 200), box(3800, 0, 4000, 3000))
        ],
        as_edges,
        as_pieces("add_solid"),
        as_pieces("add_3dface"),
    ],
    ids=["hatch", "mirrored", "two hatches", "with lines", "solids", "edges", "triangles", "faces"],
)
def test_a_filled_wall_is_its_outline_once(model, draw):
    draw(model)
    drawing = read(model).drawing
    assert sorted(drawing.lengths) == pytest.approx([200, 200, 2800, 3000, 3800, 4000])
    assert drawing.filled.all()
    np.testing.assert_allclose(drawing.bounds, [0, 0, 4000, 3000], atol=1e-6)


def test_a_pattern_has_an_outline_only_if_it_is_shaped_like_a_wall(model):
    hatch(model, WALL, pattern="ANSI31")
    hatch(model, box(0, 500, 3000, 3000), pattern="NET")
    sheet = read(model)
    assert (sheet.drawing.lengths.sum(), sheet.drawing.filled.any(), sheet.skipped) == (
        14000,
        False,
        {"fill": 1},
    )


def test_a_floors_fill_draws_nothing_across_the_doorway(model):
    model.add_lwpolyline([(900, 0), (4000, 0), (4000, 3000), (0, 3000), (0, 0)])
    hatch(model, box(0, 0, 4000, 3000), layer="FLOOR")
    assert read(model).drawing.lengths.sum() == 13100


def test_a_round_column_keeps_its_arcs_in_every_copy(model):
    hatch(model.doc.blocks.new("COLUMN")).paths.add_edge_path().add_arc((0, 0), 2, ccw=False)
    model.add_blockref("COLUMN", (0, 0)).grid((1, 3), (1, 10))
    drawing = read(model).drawing
    assert (drawing.is_arc.all(), drawing.lengths.sum()) == (True, pytest.approx(12 * math.pi))


def test_a_polylines_width_follows_its_block(model):
    model.doc.blocks.new("WALL").add_lwpolyline(
        [(0, 0, 0, 0), (5, 0, 3, 0.5), (5, 5, 0, 0)], "xyse", dxfattribs={"const_width": 2}
    )
    model.add_blockref("WALL", (0, 0)).set_scale(10)
    assert read(model).drawing.width.tolist() == pytest.approx([20, 5])


def test_a_wipeout_hides_what_was_drawn_before_it(model):
    model.doc.blocks.new("DOOR").add_wipeout(box(0, -1, 3, 1))
    under = model.add_line((0, 0), (20, 0))
    model.add_text("under", height=0.1).set_placement((5, 0))
    model.add_blockref("DOOR", (4, 0)).grid((1, 2), (1, 10))
    model.add_line((0, 0.5), (20, 0.5))
    model.add_text("over", height=0.1).set_placement((5, 0))
    sheet = read(model)
    assert sheet.drawing.lengths.tolist() == pytest.approx([4, 7, 3, 20])
    assert [text.text for text in sheet.texts] == ["over"]
    model.set_redraw_order({under.dxf.handle: "FFFF"})
    assert read(model).drawing.lengths.tolist() == [20, 20]


def test_a_wipeout_cuts_an_opening_in_a_filled_wall(model):
    hatch(model, box(0, 0, 4000, 200))
    model.add_wipeout(box(1000, -50, 1900, 250))
    assert sorted(read(model).drawing.lengths) == pytest.approx([200] * 4 + [1000] * 2 + [2100] * 2)


@given(st.floats(-1e7, 1e7), st.floats(0, 7))
def test_a_plan_pasted_twice_reads_once(shift, angle):
    model = room().modelspace()
    for entity in model:
        entity.transform(Matrix44.z_rotate(angle) @ Matrix44.translate(shift, 0, 0))
    once = read(model).drawing
    for entity in list(model):
        model.add_entity(entity.copy())
    sheet = read(model)
    assert (sheet.drawing.vertices.tolist(), sheet.skipped) == (once.vertices.tolist(), {"repeated": 12})


def test_neighbours_both_keep_the_line_that_they_share(model):
    model.doc.blocks.new("SEAT").add_lwpolyline(box(0, 5, 1, 6), close=True)
    model.add_blockref("SEAT", (0, 0)).grid((1, 2), (1, 1))
    for x in (0, 1):
        model.add_lwpolyline(box(x, 0, x + 1, 1), close=True)
    assert len(read(model).drawing) == 16


@pytest.mark.parametrize(("layers", "warns"), [(("WALL", "DOORS"), True), ((), False)])
def test_storeys_on_each_other_get_a_warning(layers, warns):
    model = room().modelspace()
    for entity in list(model):
        if entity.dxf.layer in layers:
            model.add_entity(entity.copy().translate(30, 0, 9000))
        elif entity.dxf.layer == "DOORS":
            entity.translate(0, 0, 9000)
    assert any("Storeys" in warning for warning in read(model).warnings) == warns


@pytest.mark.parametrize(("tilt", "turn"), [(90, 0), (90, 90), (40, 25)])
def test_a_plan_in_another_plane_is_read_square_on(tilt, turn):
    model = room().modelspace()
    flat = read(model)
    for entity in model:
        entity.transform(Matrix44.x_rotate(math.radians(tilt)) @ Matrix44.z_rotate(math.radians(turn)))
    sheet = read(model)
    assert_same_geometry(sheet.drawing, flat.drawing, 1)
    assert sheet.texts[0].centre == pytest.approx(flat.texts[0].centre)


def test_a_closed_spline_through_fit_points_is_closed_and_smooth(model):
    model.add_spline([(math.cos(t), math.sin(t)) for t in np.arange(8) * math.pi / 4]).closed = True
    drawing = read(model).drawing
    assert drawing.lengths.tolist() == pytest.approx([math.tau], rel=2e-3)
    np.testing.assert_allclose(*drawing.ends[0], atol=1e-12)


def test_names_that_other_programs_allow(tmp_path):
    room(door="DOORS_WINDOWS").saveas(path := tmp_path / "plan.dxf")
    path.write_bytes(
        path.read_bytes().replace(b"DOORS_WINDOWS", b"Doors/Windows").replace(b"DOOR\n", b'36" <a>\n')
    )
    sheet = read_sheet(path)
    drawing = sheet.drawing
    assert (drawing.layer_names[drawing.layer[-1]], drawing.insert_names[0]) == ("Doors/Windows", '36" <a>')
    assert not sheet.warnings
    with pytest.raises(ezdxf.DXFValueError):
        ezdxf.new().layers.add("a/b")


@pytest.mark.parametrize("error", [MemoryError, AttributeError])
def test_our_own_failure_is_not_called_damage(monkeypatch, error):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(shapes, "draw_bulged", fail)
    with pytest.raises(error):
        sheet_of(room(), [])
