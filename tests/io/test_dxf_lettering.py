import math

import ezdxf
import numpy as np
import pytest
from ezdxf.enums import TextEntityAlignment
from ezdxf.math import Vec2
from ezdxf.render.mleader import ConnectionSide
from ezdxf.xclip import XClip

from cadvision.io.readers.dxf.reader import sheet_of


@pytest.fixture
def model():
    model = ezdxf.new().modelspace()
    model.add_line((0, 0), (1, 0))
    return model


def read(model):
    return sheet_of(model.doc, [])


@pytest.mark.parametrize(
    ("align", "centre"),
    [("LEFT", (5, 36)), ("MIDDLE", (10, 20)), ("TOP_RIGHT", (15, 4)), ("MIDDLE_CENTER", (10, 20))],
)
def test_text_is_centred_by_its_alignment(model, align, centre):
    model.add_text("%%uHall", height=10, rotation=90).set_placement(
        (10, 20), align=TextEntityAlignment[align]
    )
    [text] = read(model).texts
    assert (text.text, text.height, text.angle) == ("Hall", 10, pytest.approx(math.pi / 2))
    assert text.centre == pytest.approx(centre)


def test_mtext_is_split_into_plain_lines(model):
    content = r"{\fArial|b1;\H2x;\U+53A8\U+623F}\P\P12.5 m{\H0.7x;\S2^ ;}\P8'-6\S1#2;"
    model.add_mtext(content, {"char_height": 3, "attachment_point": 2, "insert": (7, 0)})
    texts = read(model).texts
    assert [(text.text, text.height) for text in texts] == [("厨房", 6), ("12.5 m²", 3), ("8'-6 1/2", 3)]
    np.testing.assert_allclose([text.centre for text in texts], [(7, -3), (7, -14.5), (7, -19.5)])


def test_text_and_attributes_follow_their_blocks(model):
    door = model.doc.blocks.new("DOOR")
    door.add_text("D", height=1).set_placement((3, 4), align=TextEntityAlignment.MIDDLE)
    door.add_attdef("NO", text="template")
    door.add_attdef("KIND", text="oak").is_const = True
    insert = model.doc.blocks.new("FLAT").add_blockref("DOOR", (10, 0), {"xscale": -1})
    insert.add_attrib("NO", "M1", dxfattribs={"height": 2}).set_placement(
        (1, 2), align=TextEntityAlignment.MIDDLE
    )
    insert.add_attrib("COST", "90").is_invisible = True
    model.add_blockref("FLAT", (100, 0), {"layer": "DOORS"}).set_scale(2)
    sheet = read(model)
    texts = {text.text: text for text in sheet.texts}
    assert {text: found.tag for text, found in texts.items()} == {"D": "", "oak": "KIND", "M1": "NO"}
    assert (texts["D"].centre, texts["D"].height) == ((114, 8), 2)
    assert (texts["M1"].centre, texts["M1"].height, texts["M1"].angle) == ((102, 4), 4, 0)
    assert {sheet.drawing.insert_names[text.insert] for text in sheet.texts} == {"DOOR"}
    assert {sheet.drawing.layer_names[text.layer] for text in sheet.texts} == {"DOORS"}


def test_hidden_and_clipped_text_is_left_out(model):
    model.doc.layers.add("OFF").off()
    model.add_text("off", dxfattribs={"layer": "OFF"})
    block = model.doc.blocks.new("NAMES")
    block.add_text("in", height=1)
    block.add_text("out", height=1).set_placement((50, 0))
    XClip(model.add_blockref("NAMES", (9, 9))).set_block_clipping_path([(-5, -5), (5, 5)])
    model.add_blockref("NAMES", (0, 0), {"layer": "OFF"})
    assert [text.text for text in read(model).texts] == ["in"]


def test_a_multileader_gives_its_text(model):
    builder = model.add_multileader_mtext()
    builder.set_content("Store", char_height=2)
    builder.add_leader_line(ConnectionSide.left, [Vec2(-20, -20)])
    builder.build(Vec2(5, 5))
    [text] = read(model).texts
    assert (text.text, text.centre) == ("Store", (9, 4))


@pytest.mark.parametrize("drawn", [True, False])
@pytest.mark.parametrize(
    ("style", "override", "printed"),
    [
        ({"dimlfac": 0.001, "dimdec": 2, "dimzin": 0, "dimdsep": ord(",")}, "<>", "2,60"),
        ({"dimlfac": 1, "dimdec": 2, "dimzin": 8, "dimpost": "<> mm"}, "<>", "2600 mm"),
        ({"dimlfac": 1, "dimdec": 0}, "ca. <>", "ca. 2600"),
        ({}, "EQ", "EQ"),
    ],
)
def test_a_dimension_reads_as_it_is_printed(model, drawn, style, override, printed):
    block = model.doc.blocks.new("PLAN")
    dimension = block.add_linear_dim((500, 9), (0, 0), (70, 2600), angle=90, text=override, override=style)
    dimension.render() if drawn else dimension.commit()
    model.add_blockref("PLAN", (1, 0)).set_scale(2)
    sheet = read(model)
    [found] = sheet.dimensions
    assert (found.text, len(sheet.drawing), sheet.texts, sheet.skipped) == (printed, 1, [], {})
    np.testing.assert_allclose([found.start, found.end], [(1001, 0), (1001, 5200)], atol=1e-9)


def test_an_aligned_dimension_in_feet_and_inches(model):
    style = model.add_linear_dim(
        (-4, 3), (0, 0), (61.5, 82), override={"dimlunit": 4, "dimlfac": 1, "dimdec": 4}
    )
    style.commit()
    style.dimension.dxf.dimtype = 1
    [found] = read(model).dimensions
    assert found.text == "8'-6 1/2\""
    np.testing.assert_allclose([found.start, found.end], [(-4, 3), (57.5, 85)])
