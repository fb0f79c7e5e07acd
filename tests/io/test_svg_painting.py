"""What a browser shows of an SVG file."""

import math

import numpy as np
import pytest

from cadvision.errors import CadvisionError
from cadvision.io.readers import read_sheet
from cadvision.io.writers.labels import write_labels
from cadvision.structures.drawing import Drawing

PAGE = 'viewBox="0 0 100 100" fill="none" stroke="black"'
KEPT = '<path d="M0 99H7"/>'


@pytest.fixture
def read(tmp_path):
    def read(body, root=PAGE, prologue=""):
        (tmp_path / "a.svg").write_text(
            f'{prologue}<svg xmlns="http://www.w3.org/2000/svg" {root}>{body}</svg>'
        )
        return read_sheet(tmp_path / "a.svg")

    return read


def line(attributes=""):
    return f'<path class="a b" id="c" d="M10 10H30" {attributes}/>'


@pytest.mark.parametrize(
    ("body", "length"),
    [
        ('<g opacity="0">' + line('opacity="1"') + "</g>", 0),
        (line('stroke-opacity="0%"'), 0),
        (line('stroke="none"'), 0),
        (line('stroke="none" fill="red"'), 0),
        (line('style="stroke: rgb(0 0 0 / 0)"'), 0),
        (line('stroke="currentColor" color="transparent"'), 0),
        (line('stroke-width="0"'), 0),
        ("<style>svg {--ink: none} .a {stroke: var(--ink, red)}</style>" + line(), 0),
        ("<style>/* .a {display: none} */</style>" + line(), 20),
        ("<style>@media print {.a {display: none}}</style>" + line(), 20),
        ("<style>@media only screen and (min-width: 9px) {.a {display: none}}</style>" + line(), 0),
        ("<style>.b {display: none} .a {display: inline}</style>" + line(), 20),
        ("<style>#c {display: none} .a {display: inline}</style>" + line(), 0),
        (
            "<style>g > path[id] {display: none !important}</style><g>"
            + line('style="display: inline"')
            + "</g>",
            0,
        ),
        ("<style>.a {stroke: red}</style>" + line('stroke="none"'), 20),
        (line('transform="translate(80)"'), 10),
        (f'<svg width="15" height="50">{line()}</svg>', 5),
        (f'<svg width="15" height="50" overflow="visible">{line()}</svg>', 20),
        (
            '<clipPath id="k"><circle cx="10" cy="10" r="4"/></clipPath>'
            + line('clip-path="url(#k)" transform="scale(2)"'),
            8,
        ),
        (
            '<clipPath id="k" clipPathUnits="objectBoundingBox">'
            '<rect x=".5" y="-1" width="1" height="3"/></clipPath>'
            '<rect width="8" height="2" clip-path="url(#k)"/>',
            10,
        ),
        ('<clipPath id="k"/>' + line('clip-path="url(#k)"'), 0),
        (line('clip-path="url(#absent)"'), 20),
        (
            '<mask id="k" stroke="none"><rect width="99" height="99" fill="#fff"/>'
            '<rect width="16" height="99" fill="#000"/></mask>' + line('mask="url(#k)"'),
            14,
        ),
        (line() + '<rect x="15" width="9" height="20" fill="white" stroke="none"/>', 11),
        (line() + '<rect x="15" width="9" height="20" fill="white" stroke="none" opacity=".5"/>', 20),
        (line() + '<rect y="9.9" width="50" height="20" fill="white" stroke="none"/>', 20),
        ('<rect width="100%" height="100%" fill="#eee" stroke="none"/>' + line(), 20),
        (f'<defs>{line()}</defs><use href="#c" stroke="none"/><use href="#c" y="5"/>', 20),
    ],
)
def test_the_length_that_shows(read, body, length):
    assert read(body + KEPT).drawing.lengths.sum() == pytest.approx(7 + length, abs=0.01)


@pytest.mark.parametrize(
    ("style", "ends"),
    [
        ("transform: translate(5px, 10%)", [[15, 20], [35, 20]]),
        ("transform: translateY(1in) scaleY(-1)", [[10, 86], [30, 86]]),
        ("transform: rotate(.25turn); transform-origin: center", [[90, 10], [90, 30]]),
        ("transform: rotate(90deg); transform-origin: 50% 50%; transform-box: fill-box", [[20, 0], [20, 20]]),
        ("transform: none", [[10, 10], [30, 10]]),
    ],
)
def test_css_transforms_outrank_the_attribute(read, style, ends):
    np.testing.assert_allclose(
        read(line(f'style="{style}" transform="scale(2)"')).drawing.ends, [ends], atol=1e-9
    )


def test_a_clipped_group_is_no_block_and_keeps_its_layers_and_ids(read):
    drawing = read(
        '<clipPath id="k"><rect width="20" height="100"/></clipPath>'
        f'<g clip-path="url(#k)"><g id="walls">{line()}</g><g id="doors">{KEPT}</g></g>'
    ).drawing
    assert [drawing.layer_names[layer] for layer in drawing.layer] == ["walls", "doors"]
    assert (drawing.insert.tolist(), drawing.handles[drawing.source[0]]) == ([-1, -1], "c")


def test_fills_and_widths(read):
    drawing = read(
        '<g transform="scale(2)" stroke-width="3"><path d="M1 40H9"/>'
        '<path d="M0 0H20V20H0zM1 1V19H19V1" fill="#333" stroke="none"/>'
        '<rect x="1" y="1" width="18" height="18" fill="beige" stroke="none"/></g>'
    ).drawing
    assert drawing.width.tolist() == [6] + [0] * 8
    assert sorted(drawing.lengths[drawing.filled]) == [36] * 4 + [40] * 4


def test_white_walls_show_on_a_dark_page(read):
    wall = '<rect width="30" height="2" fill="white"/>'
    assert read(wall, 'viewBox="0 0 50 50" style="background: #123"').drawing.lengths.sum() == 64


def test_a_plan_off_the_page_is_refused_with_the_way_out(read):
    with pytest.raises(CadvisionError, match="Fit the page"):
        read('<path d="M200 0H300"/>')


@pytest.mark.parametrize(
    ("size", "metres", "box"),
    [
        ('width="200pt" height="100pt"', 0.0254 / 72, (0, 0, 200, 100)),
        ('height="5cm"', 0.0005, (0, 0, 200, 100)),
        ('width="400mm" height="100mm"', 0.001, (-100, 0, 300, 100)),
        ('width="400mm" height="100mm" preserveAspectRatio="xMinYMin slice"', 0.002, (0, 0, 200, 50)),
        ('width="400mm" height="100mm" preserveAspectRatio="none"', None, (0, 0, 200, 100)),
        ('width="800" height="400"', None, (0, 0, 200, 100)),
        ('width="100%" height="100%"', None, (0, 0, 200, 100)),
    ],
)
def test_the_pages_size(read, size, metres, box):
    paper = read(line(), f'viewBox="0 0 200 100" {size}').paper
    assert (paper.metres_per_unit, paper.box) == (pytest.approx(metres), pytest.approx(box))


def test_a_doctype_is_ordinary_and_never_loaded(read, tmp_path):
    (dtd := tmp_path / "svg.dtd").write_text('<!ENTITY line "M0 0H1">')
    doctype = f'<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "{dtd}" [<!ENTITY own "M0 0H2">]>'
    assert read('<path d="&own;"/>', prologue=doctype).drawing.lengths.tolist() == [2]
    for prologue in (doctype, f'<!DOCTYPE svg [<!ENTITY % more SYSTEM "{dtd}"> %more;]>'):
        with pytest.raises(CadvisionError, match="not valid XML"):
            read('<path d="&line;"/>', prologue=prologue)


@pytest.mark.parametrize(
    ("prologue", "body", "warning"),
    [
        ('<?xml-stylesheet href="plan.css"?>', "", "style sheet"),
        ("", "<style>@import 'plan.css';</style>", "style sheet"),
        ("", '<mask id="k"><image/></mask>' + line('mask="url(#k)"'), "mask"),
    ],
)
def test_what_is_not_applied_gets_a_warning(read, prologue, body, warning):
    [found] = read(body + KEPT, prologue=prologue).warnings
    assert warning in found


def test_text(read):
    sheet = read(
        f'{KEPT}<g fill="black" stroke="none" style="font: bold 10px Arial" text-anchor="middle">'
        '<text x="50" y="20">\n <tspan>Living</tspan> <tspan>room</tspan>\n'
        ' <tspan x="50" dy="1.2em" font-size="50%">12 m<tspan dy="-1">2</tspan></tspan></text>'
        '<text transform="translate(9 60) rotate(-90)" dominant-baseline="middle">2600</text>'
        '<text text-anchor="start" y="90" x="10 16 22 28">Ba<!-- -->th</text>'
        '<text opacity="0">unseen</text><text x="500">off the page</text></g>'
    )
    assert [text.text for text in sheet.texts] == ["Living room", "12 m2", "2600", "Bath"]
    expected = [(50, 16.5, 7, 0), (50, 24.25, 3.5, 0), (9, 60, 7, -math.pi / 2), (21.8, 86.5, 7, 0)]
    np.testing.assert_allclose([(*t.centre, t.height, t.angle) for t in sheet.texts], expected, atol=1e-9)


def test_ids_fills_and_widths_survive_in_labels(tmp_path):
    vertices = [(0, 0), (1, 0), (0, 0), (1, 0), (0, 1), (2, 2), (3, 2), (4, 5), (0, 0), (1, 0)]
    columns = dict(id=[7, 3, 90, 4], filled=[True, False, False, True], width=[0, 0.02, 0.25, 0])
    drawing = Drawing.from_arrays(vertices, [2, 3, 3, 2], [0, math.tau, 0, 0], metres_per_unit=1.0, **columns)
    write_labels(drawing, path := tmp_path / "a.svg")
    again = read_sheet(path).drawing.in_metres()
    for name, values in columns.items():
        assert getattr(again, name).tolist() == pytest.approx(values)
    path.write_text(path.read_text().replace(' data-id="3"', "").replace('data-id="4"', 'data-id="7"'))
    assert read_sheet(path).drawing.id.tolist() == [7, 91, 90, 92]
