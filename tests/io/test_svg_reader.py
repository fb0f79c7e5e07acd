import math
from collections import Counter

import numpy as np
import pytest
import svgpathtools
from drawings import assert_same_geometry, read_drawing
from hypothesis import given
from hypothesis import strategies as st

from cadvision.errors import CadvisionError
from cadvision.io.readers import read_sheet
from cadvision.structures.drawing import Drawing

NAMESPACES = (
    'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
    'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" xmlns:lc="https://librecad.org"'
)
LINE = '<path d="M 0,0 L 1,0"/>'


@pytest.fixture(scope="module")
def sheet_from(tmp_path_factory):
    path = tmp_path_factory.mktemp("svg") / "plan.svg"

    def read(body, root='viewBox="-100 -50 200 100"', prologue="", encoding="utf-8"):
        path.write_text(f"{prologue}<svg {NAMESPACES} {root}>{body}</svg>", encoding)
        return read_sheet(path)

    return read


@pytest.fixture(scope="module")
def read(sheet_from):
    return lambda *args, **options: sheet_from(*args, **options).drawing


@given(
    st.text("LlHhVvCcSsQqTtAaMm", max_size=8),
    st.sampled_from(["", "l 2 7 h 1 Z", "l 2 7 h 1 z l 1 2"]),
    st.integers(0, 999),
)
def test_paths_match_svgpathtools(read, letters, ending, seed):
    rng, data = np.random.default_rng(seed), "m 1 2 3 4"
    for letter in letters:
        count = dict(L=2, M=2, H=1, V=1, C=6, S=4, Q=4, T=2, A=7)[letter.upper()]
        data += f" {letter}"
        for _ in range(rng.integers(1, 3)):
            values = rng.uniform(-9, 9, count).round(2).tolist()
            if count == 7:
                values[:5] = *rng.uniform(1, 9, 2), rng.uniform(0, 360), *rng.integers(0, 2, 2)
            data += " " + ",".join(map(str, values))
    data += ending
    chains = [[segment.point(t) for t in np.linspace(0, 1, 400)] for segment in svgpathtools.parse_path(data)]
    expected = Drawing.from_arrays(np.array(chains).view(float), [400] * len(chains))
    assert_same_geometry(read(f'<path d="{data}"/>', root=""), expected, 0.02)


@pytest.mark.parametrize(
    "data",
    [
        "M 0.5,-0.5 A 1,1 0 0,1 1.5,0.5",
        "M .5,-.5 A 1.,1 0 0,1 1.5,.5",
        "M.5-.5a1 1 0 011 1",
        "M5e-1\n-5E-1a1,1,0,0,1,+1,1",
    ],
)
def test_spellings_of_one_arc(read, data):
    drawing = read(f'<path d="{data}"/>')
    np.testing.assert_allclose(drawing.vertices, [[0.5, 0.5], [0.5, -0.5], [1.5, 0.5]], atol=1e-12)
    assert drawing.sweep == pytest.approx(math.pi / 2)


@pytest.mark.parametrize(
    ("element", "count", "length", "bounds"),
    [
        ('<line x1="1in" x2="50%" y2="3px"/>', 1, 5, [96, 0, 100, 3]),
        ('<rect x="1" y="2" width="4" height="3"/>', 4, 14, [1, 2, 5, 5]),
        ('<rect width="4" height="2" rx="1"/>', 6, 4 + math.tau, [0, 0, 4, 2]),
        ('<polyline points="0,0 3,0 3,4"/>', 2, 7, [0, 0, 3, 4]),
        ('<polygon points="0 0,3 0,3 4"/>', 3, 12, [0, 0, 3, 4]),
        ('<circle cx="2" r="1"/>', 1, math.tau, [1, -1, 3, 1]),
        ('<ellipse cx="5" rx="2" ry="1" transform="rotate(90,5,0)"/>', 1, 9.68845, [4, -2, 6, 2]),
        (
            f'<g transform="translate(10) scale(2)"><g transform="rotate(90)">{LINE}</g></g>',
            1,
            2,
            [10, 0, 10, 2],
        ),
        ('<path transform="matrix(0 1 1 0 5 6), skewY(45)" d="M0 0H1"/>', 1, 2**0.5, [5, 6, 6, 7]),
        (f'<svg x="5" width="20" height="10" viewBox="0 0 1 1">{LINE}</svg>', 1, 10, [10, 0, 20, 0]),
        (
            f'<symbol id="s" viewBox="0 0 1 1">{LINE}</symbol><use href="#s" width="3" height="3"/>',
            1,
            3,
            [0, 0, 3, 0],
        ),
        (f"<switch><foreignObject/><a>{LINE}</a>{LINE}</switch>", 1, 1, [0, 0, 1, 0]),
    ],
)
def test_elements(read, element, count, length, bounds):
    drawing = read(element)
    assert (len(drawing), drawing.lengths.sum()) == (count, pytest.approx(length))
    np.testing.assert_allclose(drawing.bounds, bounds, atol=1e-9)
    assert drawing.y_down and drawing.metres_per_unit is None


@pytest.mark.parametrize("way", [1, -1])
def test_a_cubic_that_stands_for_an_arc_becomes_one(read, way):
    drawing = read(f'<path d="M9 0C9 {way * 4.9706} 4.9706 {way * 9} 0 {way * 9}M9 0C9 5.1 5.1 9 0 9"/>')
    assert drawing.is_arc.tolist() == [True, False]
    np.testing.assert_allclose(drawing.vertices[:3], [[0, 0], [9, 0], [0, way * 9]], atol=1e-3)


def test_defs_show_only_where_used(read):
    drawing = read(
        f'<defs><g id="door">{LINE}</g><circle r="9"/></defs>'
        f"<clipPath>{LINE}</clipPath><marker>{LINE}</marker>"
        '<g id="doors" transform="translate(0 7)">'
        '<use id="a" xlink:href="#door" x="2" transform="scale(-1)"/>'
        '<use href="#door"/></g>'
    )
    assert drawing.ends.tolist() == [[[-2, 7], [-3, 7]], [[0, 7], [1, 7]]]
    assert (drawing.insert_names, drawing.insert.tolist()) == (["door", "door"], [0, 1])
    assert (drawing.handles[drawing.source[0]], drawing.layer_names[drawing.layer[0]]) == ("a", "doors")


def test_hidden_elements_are_counted(sheet_from):
    sheet = sheet_from(
        '<style>/* x */ .off, #gone { color: red; display: none }</style><path id="gone" d="M0 0H1"/>'
        f'<g style="display:none">{LINE}</g><g display="none">{LINE}</g><g class="a off">{LINE}</g>'
        f'<g visibility="hidden">{LINE}<path visibility="visible" d="M0 0H7"/></g>'
        f'<text>A</text><defs><g id="glyph-0-1">{LINE}</g></defs><use href="#glyph-0-1"/>'
    )
    drawing = sheet.drawing
    assert (drawing.lengths.tolist(), sheet.skipped) == ([7], {"hidden": 5, "letter as a path": 1})


def test_layers_of_inkscape_librecad_and_plain_files(sheet_from):
    sheet = sheet_from(
        f'{LINE}<g>{LINE}<g lc:layername="墙"><g id="part">{LINE}</g></g></g>'
        f'<g id="g1" inkscape:groupmode="layer" inkscape:label="Doors">{LINE}</g>',
        'width="20cm" viewBox="0 0 200 100"',
    )
    drawing = sheet.drawing
    assert [drawing.layer_names[layer] for layer in drawing.layer] == ["0", "layer 1", "墙", "Doors"]
    assert sheet.paper.metres_per_unit == pytest.approx(0.001)


def test_a_group_for_each_object_makes_no_layers_except_in_floorplancad(read):
    body = (
        "".join(f'<g><path d="M0 0H{x + 1}"/></g>' for x in range(100))
        + f'<g inkscape:groupmode="layer" id="Doors">{LINE}</g>'
    )
    drawing = read(body)
    assert [drawing.layer_names[layer] for layer in drawing.layer] == ["0"] * 100 + ["Doors"]
    assert len(set(read(body, 'tag="svg" viewBox="0 0 140 140"').layer)) == 101


@pytest.mark.parametrize("encoding", ["utf-16", "gbk"])
def test_declared_encodings(read, encoding):
    drawing = read(
        f'<g id="墙">{LINE}</g>', prologue=f'<?xml version="1.0" encoding="{encoding}"?>', encoding=encoding
    )
    assert drawing.layer_names[drawing.layer[0]] == "墙"


def test_faults_cost_only_their_own_element(sheet_from):
    sheet = sheet_from(
        '<path d="M0 0H2L5"/><circle r="wide"/><circle r="0"/><path d="M0 0L1e999 0"/>'
        '<g id="loop"><use href="#loop"/></g>'
    )
    drawing = sheet.drawing
    assert drawing.lengths.tolist() == [2]
    assert sheet.skipped == {
        "damaged path": 1,
        "damaged circle": 1,
        "degenerate": 2,
        "block inside itself": 1,
    }


def test_a_wrapped_image_is_refused(read):
    with pytest.raises(CadvisionError, match="only wraps an image"):
        read('<rect width="100%" height="100%"/><image href="data:image/png;base64,AAAA"/>')


def test_nothing_outside_the_file_is_followed(read, sheet_from, tmp_path):
    other = tmp_path / "other.svg"
    other.write_text(f'<g {NAMESPACES} id="x">{LINE}</g>')
    assert sheet_from(f'{LINE}<use href="{other}#x"/>').skipped == {"unresolved use": 1}
    with pytest.raises(CadvisionError, match="not valid XML"):
        read("&other;", prologue=f'<!DOCTYPE svg [<!ENTITY other SYSTEM "{other}">]>')
    assert len(read('<path d="&line;"/>', prologue='<!DOCTYPE svg [<!ENTITY line "M0 0H1">]>')) == 1


def test_limits(read):
    tenfold = "".join(f'<g id="n{i + 1}">' + f'<use href="#n{i}"/>' * 10 + "</g>" for i in range(9))
    with pytest.raises(CadvisionError, match="5,000,000 primitives"):
        read(f'<g id="n0">{LINE}</g>{tenfold}')
    with pytest.raises(CadvisionError, match="deeper than"):
        read("<g>" * 200 + LINE + "</g>" * 200)
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(10))
    with pytest.raises(CadvisionError, match="not valid XML"):
        read("<text>&e10;</text>", prologue=f'<!DOCTYPE svg [<!ENTITY e0 "text">{entities}]>')


@pytest.mark.parametrize(
    ("semantic", "instance", "ids"),
    [("semanticId", "instanceId", [1, 33, 19]), ("semantic-id", "instance-id", [3, 1, 23])],
)
def test_both_releases_give_the_same_labels(read, semantic, instance, ids):
    door, wall, sink = ids
    marks = [(door, 4), (door, 4), (door, 5), (wall, -1), (sink, 4)]
    drawing = read(
        "".join(f'<path d="M 0,0 L 1,0" {semantic}="{a}" {instance}="{b}"/>' for a, b in marks) + LINE
    )
    assert drawing.label.tolist() == [1, 1, 1, 33, 19, 0]
    assert drawing.symbol.tolist() == [0, 0, 2, -1, 1, -1]
    assert (drawing.metres_per_unit, drawing.frame) == (0.1, (-100, -50, 100, 50))


@pytest.mark.parametrize(
    ("value", "message"), [("36", "ids run from 0 to 35"), ("door", "not a whole number")]
)
def test_wrong_labels_are_refused(read, value, message):
    with pytest.raises(CadvisionError, match=message):
        read(f'<circle r="1" semanticId="{value}"/>')


@pytest.mark.parametrize(
    ("name", "primitives", "background", "wall_metres", "symbols"),
    [
        ("v1-stair-core", 484, 138, 209.34, {1: 3, 2: 3, 7: 1, 17: 2, 28: 1, 29: 3}),
        ("v1-sparse", 176, 146, 36.46, {1: 2}),
        ("v2-lounge", 489, 155, 59.22, {1: 2, 2: 1, 7: 4, 13: 12, 19: 1, 27: 1}),
    ],
)
def test_real_tiles(external_data, name, primitives, background, wall_metres, symbols):
    tile = read_drawing(external_data / "floorplancad" / f"{name}.svg").in_metres()
    assert (len(tile), (tile.label == 0).sum()) == (primitives, background)
    assert tile.lengths[tile.label == 33].sum() == pytest.approx(wall_metres, abs=0.01)
    assert Counter(label for label, symbol in set(zip(tile.label, tile.symbol)) if symbol >= 0) == symbols
