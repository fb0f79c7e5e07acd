import gzip
import json
import math
import struct

import ezdxf
import numpy as np
import pytest
import shapely
from drawings import assert_same_geometry, outline, read_drawing, room
from ezdxf import disassemble
from ezdxf.xclip import XClip
from hypothesis import given
from hypothesis import strategies as st

from cadvision.errors import CadvisionError
from cadvision.io.readers import read_sheet
from cadvision.io.readers.dxf import read_dxf
from cadvision.io.readers.dxf.reader import sheet_of
from cadvision.structures.drawing import Drawing


@pytest.fixture
def sheet_from(tmp_path):
    def read(document, edit=None, name="plan.dxf", **options):
        path = tmp_path / name
        document.saveas(path, **options)
        if edit:
            path.write_bytes(edit(path.read_bytes()))
        return read_sheet(path)

    return read


@pytest.fixture
def read(sheet_from):
    return lambda *args, **options: sheet_from(*args, **options).drawing


def blank():
    document = ezdxf.new()
    door = document.blocks.new("DOOR")
    door.add_line((0, 0), (0, 900))
    door.add_arc((0, 0), 900, 0, 90)
    return document, document.modelspace()


def layers_of(drawing):
    return [drawing.layer_names[layer] for layer in drawing.layer]


def test_columns_of_a_room(sheet_from):
    document = room()
    sheet = sheet_from(document)
    drawing = sheet.drawing
    assert layers_of(drawing) == ["WALL"] * 8 + ["DOORS"] * 4
    assert drawing.insert.tolist() == [-1] * 8 + [0, 0, 1, 1]
    assert drawing.insert_names == ["DOOR", "DOOR"]
    assert (drawing.original[:8] == -1).all()
    assert drawing.original[8] == drawing.original[10] != drawing.original[9] == drawing.original[11]
    handles = [insert.dxf.handle for insert in document.modelspace().query("INSERT")]
    assert [drawing.handles[source] for source in drawing.source[8::2]] == handles
    assert (sheet.header_unit, drawing.metres_per_unit, sheet.skipped) == (0.001, None, {})


def test_mirrored_door_keeps_its_hinge(read):
    document, model = blank()
    model.add_blockref("DOOR", (5000, 0), {"xscale": -1})
    drawing = read(document)
    np.testing.assert_allclose(drawing.arcs[0], [[5000, 0]])
    np.testing.assert_allclose(drawing.ends[1], [[4100, 0], [5000, 900]], atol=1e-9)


def test_uneven_scale_makes_an_ellipse(read):
    document, model = blank()
    model.add_blockref("DOOR", (0, 0), {"xscale": 2})
    x, y = read(document).points_at(np.linspace(0, 1, 9))[1].T
    np.testing.assert_allclose(np.hypot(x / 1800, y / 900), 1)


placings = st.fixed_dictionaries(
    dict(
        xscale=st.sampled_from([1, -1, 2]),
        yscale=st.sampled_from([1, -1, 0.5]),
        rotation=st.sampled_from([0, 90, 33]),
        extrusion=st.sampled_from([(0, 0, 1), (0, 0, -1), (0, 0.6, 0.8)]),
    )
)


@given(inner=placings, outer=placings)
def test_nested_blocks_match_ezdxf_paths(inner, outer):
    document = ezdxf.new()
    shapes, flipped = document.blocks.new("SHAPES", base_point=(1, 2)), {"extrusion": (0, 0, -1)}
    shapes.add_line((0, 0, 1), (3, 1, 2))
    shapes.add_arc((1, 1, 1), 2, 300, 40, dxfattribs=flipped)
    shapes.add_circle((4, 0), 1)
    shapes.add_ellipse((0, 3), (2, 1), 0.4, 1, 5, dxfattribs=flipped)
    shapes.add_lwpolyline([(0, 0, 0.5), (2, 0, -2), (2, 2, 0)], "xyb", close=True, dxfattribs=flipped)
    shapes.add_polyline2d([(5, 5, 1), (7, 5, 0), (7, 8, 0)], "xyb", dxfattribs={"elevation": (0, 0, 2)})
    shapes.add_polyline3d([(0, 0, 0), (1, 5, 1), (2, 7, 3)], close=True)
    shapes.add_rational_spline([(0, 0), (1, 4), (3, -2), (5, 1), (6, 6)], [1, 2, 1, 0.5, 1])
    first = document.blocks.new("GROUP").add_blockref("SHAPES", (3, 1), inner)
    second = document.modelspace().add_blockref("GROUP", (-7, 2), outer)
    matrix, chains = first.matrix44() @ second.matrix44(), []
    for primitive in disassemble.to_primitives(shapes, max_flattening_distance=1e-3):
        points = (
            primitive.entity.flattening(1e-3)
            if primitive.entity.dxftype() == "SPLINE"
            else primitive.vertices()
        )
        chains.append([point.xyz[:2] for point in matrix.transform_vertices(points)])
    expected = Drawing.from_arrays(np.vstack(chains), [len(chain) for chain in chains])
    sheet = sheet_of(document, [])
    drawing = sheet.drawing
    assert (sheet.skipped, len(drawing)) == ({}, 13)
    assert drawing.insert_parents.tolist() == [-1, 0]
    assert_same_geometry(drawing, expected, 0.01)


def test_minsert_gives_a_turned_grid(read):
    document, model = blank()
    insert = model.add_blockref("DOOR", (10, 0), {"rotation": 90, "xscale": 2}).grid((2, 3), (100, 1000))
    drawing = read(document)
    expected = [copy.dxf.insert.xyz[:2] for copy in insert.multi_insert()]
    np.testing.assert_allclose(drawing.arcs[0], expected, atol=1e-9)
    assert len(set(drawing.insert)) == 6


@pytest.mark.parametrize(("state", "shown"), [("on", ["A", "A", "OWN"]), ("off", ["OWN"]), ("freeze", [])])
def test_an_inserts_layer_rules_its_content(read, state, shown):
    document, model = blank()
    getattr(document.layers.add("A"), state)()
    outer = document.blocks.new("OUTER")
    outer.add_blockref("DOOR", (0, 0))
    outer.add_line((0, 0), (1, 1), {"layer": "OWN"})
    model.add_blockref("OUTER", (0, 0), {"layer": "a"})
    model.add_line((0, 0), (5, 5))
    assert sorted(layers_of(read(document))) == ["0", *shown]


def test_hidden_things_are_left_out_and_counted(sheet_from):
    document, model = blank()
    document.layers.get("0").freeze()
    document.layers.add("OFF").off()
    document.blocks.get("DOOR").add_line((0, 0), (1, 1), {"invisible": 1})
    model.add_blockref("DOOR", (0, 0), {"layer": "DOORS"})
    model.add_blockref("DOOR", (0, 0), {"layer": "DOORS", "invisible": 1})
    model.add_line((0, 0), (1, 1), {"layer": "OFF"})
    model.add_line((0, 0), (1, 1))
    sheet = sheet_from(document)
    drawing = sheet.drawing
    assert (layers_of(drawing), sheet.skipped) == (["DOORS", "DOORS"], {"hidden": 4})


@pytest.mark.parametrize(("inverted", "length"), [(False, 4 + math.pi), (True, 6 + math.tau)])
def test_xclip_cuts_nested_content(sheet_from, inverted, length):
    document = ezdxf.new()
    inner = document.blocks.new("INNER")
    inner.add_line((0, 1), (10, 1))
    inner.add_circle((2, 2), 0.5)
    inner.add_circle((8, 8), 1)
    document.blocks.new("OUTER").add_blockref("INNER", (0, 0))
    clip = XClip(document.modelspace().add_blockref("OUTER", (100, 0), {"rotation": 90}))
    clip.set_block_clipping_path([(0, 0), (4, 4)])
    if inverted:
        clip.invert_clipping_path(ignore_acad_compatibility=True)
    sheet = sheet_from(document)
    drawing = sheet.drawing
    assert drawing.lengths.sum() == pytest.approx(length)
    assert (drawing.is_arc.sum(), sheet.skipped) == (1, {"clipped": 1})


def test_a_spline_is_one_close_chain_in_any_unit(read):
    drawings = []
    for scale in (1, 1000):
        document, model = blank()
        spline = model.add_spline(np.array([(0, 0), (10, 14), (20, -5), (45, 3)]) * scale)
        drawings.append(read(document))
    np.testing.assert_allclose(drawings[0].vertices * 1000, drawings[1].vertices, atol=1e-6)
    true = shapely.points([point.xyz[:2] for point in spline.construction_tool().approximate(999)])
    assert len(drawings[1]) == 1
    assert shapely.distance(true, outline(drawings[1])).max() < 2


def test_mline_gives_its_lines(read):
    document, model = blank()
    model.add_mline([(0, 0), (10, 0)], dxfattribs={"scale_factor": 2, "layer": "WALL"})
    drawing = read(document)
    assert drawing.lengths.tolist() == [10, 10]
    assert abs(drawing.ends[0, 0, 1] - drawing.ends[1, 0, 1]) == 2


def test_annotation_and_solids_are_counted(sheet_from):
    document, model = blank()
    document.blocks.get("DOOR").add_mtext("M1")
    model.add_blockref("DOOR", (0, 0)).grid((1, 2), (1, 1000))
    hatch = model.add_hatch()
    hatch.set_pattern_fill("ANSI31", scale=1e-6)
    hatch.paths.add_polyline_path([(0, 0), (1e6, 0), (0, 1e6)])
    model.add_linear_dim((0, 2), (0, 0), (3, 0)).render()
    model.add_3dface([(0, 0), (1, 0), (1, 1, 1)])
    model.add_polymesh()
    sheet = sheet_from(document)
    drawing = sheet.drawing
    assert len(drawing) == 4
    assert sheet.skipped == {"fill": 1, "3DFACE": 1, "MESH": 1}


def with_entity(kind, body=""):
    entity = f"  0\n{kind}\n  5\nFFF0\n100\nAcDbEntity\n  8\nWALL\n{body}".encode()
    return lambda content: content.replace(b"ENTITIES\n", b"ENTITIES\n" + entity)


@pytest.mark.parametrize(
    ("kind", "subclass"), [("ACAD_PROXY_ENTITY", "100\nAcDbProxyEntity\n"), ("TCH_WALL", "")]
)
def test_proxy_graphics_are_read(read, kind, subclass):
    polyline = struct.pack("<3L6d", 60, 6, 2, 1, 2, 0, 4, 6, 0)
    graphic = struct.pack("<2L", 68, 1) + polyline
    drawing = read(ezdxf.new(), with_entity(kind, f"{subclass}160\n68\n310\n{graphic.hex()}\n"))
    assert (drawing.ends.tolist(), layers_of(drawing)) == ([[[1, 2], [4, 6]]], ["WALL"])


def test_blank_proxies_warn_or_refuse(read, sheet_from):
    assert "1 proxy objects (TCH_WALL)" in sheet_from(room(), with_entity("TCH_WALL")).warnings[0]
    with pytest.raises(CadvisionError, match="T3"):
        read(ezdxf.new(), with_entity("TCH_WALL"))


def test_unresolved_xrefs_warn_or_refuse(read, sheet_from):
    document, model = blank()
    document.add_xref_def("floor.dwg", "FLOOR")
    model.add_blockref("FLOOR", (0, 0))
    document.paperspace().add_line((0, 0), (297, 0))
    with pytest.raises(CadvisionError, match=r"floor\.dwg.*Bind"):
        read(document)
    model.add_line((0, 0), (1, 0))
    assert "floor.dwg" in sheet_from(document).warnings[0]


def test_paper_space_is_read_only_if_the_model_is_empty(read, sheet_from):
    document, model = blank()
    document.paperspace().add_line((0, 0), (297, 0))
    document.layouts.new("Plan").add_blockref("DOOR", (0, 0))
    assert read(document).is_arc.tolist() == [False, True]
    model.add_line((0, 0), (7, 0))
    assert read(document).lengths.tolist() == [7]
    assert not sheet_from(document).warnings
    for x in range(40):
        document.paperspace().add_line((x, 0), (x, 210))
    assert "41 primitives in paper space were not read" in sheet_from(document).warnings[0]


@pytest.mark.parametrize("form", ["asc", "bin"])
@pytest.mark.parametrize("version", ["R12", "R2000", "R2004", "R2007", "R2013", "R2018"])
@pytest.mark.parametrize("encoding", ["gbk", "cp1252"])
def test_every_version_and_code_page_reads_alike(read, version, form, encoding):
    document = room(version, wall="墙")
    document.encoding = encoding
    drawing = read(document, name="PLAN.DXF", fmt=form)
    np.testing.assert_array_equal(drawing.vertices, sheet_of(room(), []).drawing.vertices)
    assert layers_of(drawing)[0] == "墙"


@pytest.mark.parametrize(
    "edit",
    [
        lambda content: content.replace(b"WALL", b"\\M+5C7BD"),
        lambda content: content.replace(b"WALL", b"\\U+5899", 2).replace(b"WALL", "墙".encode()),
    ],
)
def test_escaped_names(read, edit):
    assert layers_of(read(room(), edit))[:8] == ["墙"] * 8


@pytest.mark.parametrize(
    "edit",
    [
        lambda content: content.replace(b"\n", b"\r\n"),
        lambda content: b"\xef\xbb\xbf" + content,
        lambda content: b"\n" + content.replace(b"\n", b" \n") + b"\n\n\x1a",
        lambda content: content.replace(b"\nModel\n", b"\nModell\n"),
        lambda content: content[: content.index(b"OBJECTS") + 500],
        lambda content: content[: content.rindex(b"  0\nEOF")],
    ],
    ids=["crlf", "bom", "padding", "no Model", "cut after the entities", "no EOF"],
)
def test_oddly_saved_files_read_alike(read, edit):
    drawing = read(room(wall="墙"), edit)
    np.testing.assert_array_equal(drawing.vertices, read(room()).vertices)
    assert layers_of(drawing)[0] == "墙"


def test_a_file_of_entities_alone(tmp_path):
    (path := tmp_path / "bare.dxf").write_text(
        "0\nSECTION\n2\nENTITIES\n0\nLINE\n10\n0\n20\n0\n11\n3\n21\n4\n0\nENDSEC\n0\nEOF\n"
    )
    sheet = read_dxf(path)
    drawing = sheet.drawing
    assert (drawing.lengths.tolist(), sheet.header_unit) == ([5], None)


@pytest.mark.parametrize("form", ["asc", "bin"])
@pytest.mark.parametrize("marker", [b"BLOCKS", b"Kitchen"])
def test_truncation_is_named(read, marker, form):
    with pytest.raises(CadvisionError, match=r"plan\.dxf: is truncated"):
        read(room(), lambda content: content[: content.index(marker)], fmt=form)


def test_nonsense_geometry_is_counted(sheet_from):
    document, model = blank()
    model.add_line((0, 0), (1, 0))
    model.add_line((2, 2, 0), (2, 2, 9))
    model.add_line((0, math.nan), (1, math.inf))
    model.add_circle((0, 0), 0)
    model.add_arc((0, 0), 1, 30, 30)
    model.add_blockref("DOOR", (math.nan, 0))
    model.add_spline()
    document.blocks.new("A").add_blockref("B", (0, 0))
    document.blocks.new("B").add_blockref("A", (0, 0))
    model.add_blockref("A", (0, 0))
    sheet = sheet_from(document)
    drawing = sheet.drawing
    assert drawing.lengths.tolist() == [1]
    assert sheet.skipped == {"degenerate": 5, "block inside itself": 1, "damaged SPLINE": 1}


def test_survey_coordinates_keep_their_detail(read):
    document, model = blank()
    model.add_blockref("DOOR", (1e9, -1e9), {"xscale": 1e-6, "yscale": 1e-6})
    np.testing.assert_allclose(read(document).lengths, [9e-4, 9e-4 * math.pi / 2], rtol=1e-3)


def test_dynamic_blocks_go_by_their_own_name(read):
    document, model = blank()
    document.appids.add("AcDbBlockRepBTag")
    state = document.blocks.new_anonymous_block()
    state.add_line((0, 0), (1, 0))
    state.block_record.set_xdata(
        "AcDbBlockRepBTag", [(1005, document.blocks.get("DOOR").block_record_handle)]
    )
    model.add_blockref(state.name, (0, 0))
    assert read(document).insert_names == ["DOOR"]


@pytest.mark.parametrize(
    ("depth", "copies", "message"),
    [(12, 10, "5,000,000 primitives"), (1500, 1, "deeper than the limit of 100")],
)
def test_limits_are_checked_before_expanding(read, depth, copies, message):
    document, model = blank()
    name = "DOOR"
    for level in range(depth):
        block = document.blocks.new(f"L{level}")
        for x in range(copies):
            block.add_blockref(name, (x, 0))
        name = block.name
    model.add_blockref(name, (0, 0))
    with pytest.raises(CadvisionError, match=message):
        read(document)


def test_a_vast_grid_of_empty_blocks_is_refused(read):
    document, model = blank()
    document.blocks.new("EMPTY")
    model.add_blockref("EMPTY", (0, 0)).grid((30000, 30000), (1, 1))
    with pytest.raises(CadvisionError, match="block instances"):
        read(document)


def test_blank_is_empty_but_full_never_is(read):
    document, model = blank()
    assert len(read(document)) == 0
    model.add_text("Plan")
    with pytest.raises(CadvisionError, match="only: 1 text"):
        read(document)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"hello", "not a DXF"),
        (b"<html/>", "not SVG"),
        (None, "No such file"),
    ],
)
def test_other_files_are_named(tmp_path, content, message):
    path = tmp_path / "plan.dxf"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(CadvisionError, match=rf"plan\.dxf: .*{message}"):
        read_drawing(path)


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "plan.dxf").open("wb") as file:
        file.truncate(500_000_001)
    with pytest.raises(CadvisionError, match="500,000,000 bytes"):
        read_drawing(tmp_path / "plan.dxf")


@pytest.mark.parametrize(("head", "entity"), [(b"0\nSECTION", b"\n0\nLINE"), (b"<svg>", b"<path/>")])
def test_too_many_entities_are_refused_unparsed(tmp_path, head, entity):
    (tmp_path / "plan").write_bytes(head + entity * 5_000_001)
    with pytest.raises(CadvisionError, match="5,000,000 primitives"):
        read_drawing(tmp_path / "plan")


@pytest.mark.parametrize(
    ("head", "entity"),
    [
        (b"0\nSECTION\n", b"0\nLWPOLYLINE\n100\nAcDbPolyline\r\n 90\r\n1001\r\n" + b"10\n0\n" * 1001),
        (b"<svg>", b'<path d="M0 0' + b"h1v1" * 500 + b'"/>'),
    ],
    ids=["dxf", "svg"],
)
def test_too_many_segments_are_refused_unparsed(tmp_path, head, entity):
    (tmp_path / "plan").write_bytes(head + entity * 5_001)
    with pytest.raises(CadvisionError, match="5,000,000 primitives"):
        read_drawing(tmp_path / "plan")


def test_real_plans_are_read_whole(external_data):
    for path in sorted((external_data / "plans").glob("*.dxf")):
        truth = json.loads(gzip.decompress(path.with_suffix(".truth.json.gz").read_bytes()))
        reach = 0.005 / truth["metres_per_unit"]
        known = [p["points"] for p in truth["primitives"] if p["class"] != "ignore"]
        points = shapely.points([chain[len(chain) // 2] for chain in known[:: 1 + len(known) // 2000]])
        tree = shapely.STRtree(shapely.linestrings(read_dxf(path).drawing.segments(reach / 5)[0]))
        assert len(set(tree.query(points, "dwithin", reach)[0])) >= 0.99 * len(points), path.name


def test_odd_real_plans(external_data):
    odd = external_data / "plans" / "odd"
    sheet = read_dxf(odd / "no-model-layout.dxf")
    assert (len(sheet.drawing), sheet.skipped["repeated"]) == (556, 2)
    assert read_dxf(odd / "metres-under-inch-header.dxf").header_unit == 0.0254
    for name, message in (("truncated", "is truncated"), ("only-an-xref", "A1-RI-BF.dwg")):
        with pytest.raises(CadvisionError, match=message):
            read_dxf(odd / f"{name}.dxf")
