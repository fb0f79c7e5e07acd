"""Damaged bytes give a sound drawing or our own error."""

import io
import re

import numpy as np
import pytest
from drawings import read_drawing, result_of, room
from hypothesis import given, settings
from hypothesis import strategies as st

from cadvision.errors import CadvisionError
from cadvision.io.readers.rules import read_rules

SVG = b"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 90" width="9cm" data-inserts='[["a", -1]]'>
<g id="a" transform="rotate(30 1 2) scale(2)">
<rect width="9" height="5" rx="1" semanticId="3" data-insert="0"/>
<path d="M 1,2 A 3,4 5 0,1 6,7"/><path d="M1 1c1 2 3 4 5 1s1 1 2 0q1 1 2 0t3 3z"/><ellipse rx="2" ry="1"/></g>
<use href="#a" x="20"/><svg viewBox="0 0 5 5" width="9"><polygon points="0,0 1,2 3,1"/></svg></svg>"""
PAGE = b"""<svg viewBox="0 0 90 90" width="9cm" height="200pt" stroke="black" style="background: #fff">
<style>@media screen {.a > rect {fill: rgb(9, 9, 9); stroke: none; transform: rotate(3deg)}}</style>
<clipPath id="c" clipPathUnits="objectBoundingBox"><circle cx=".5" cy=".5" r=".6"/></clipPath>
<mask id="m"><rect width="70" height="70" fill="white"/></mask>
<g id="a" class="a" clip-path="url(#c)"><rect width="40" height="2"/><rect x="38" width="2" height="30"/>
<path d="M5 5H30V30H5zM9 9V20H20z" stroke-width="2" opacity="0.5"/>
<rect x="9" width="9" height="9" style="fill: white"/></g>
<use href="#a" x="20" mask="url(#m)" style="transform: scale(1.2); transform-origin: 50% 9px"/>
<svg viewBox="0 0 5 5" width="9"><polygon points="0,0 1,2 3,1"/></svg>
<text x="5 9" y="60" font-size="2em">Hall<tspan dy="1.2em">12</tspan></text></svg>"""
RULES = b"things: {door: 0.5}\nstuff: [wall]\nlayers:\n  WALL: wall\n  '*': ignore\nblocks:\n  D?: door\n"
ODD_VALUES = [
    b"",
    b"0",
    b"-1",
    b"nan",
    b"1e308",
    b"1e-308",
    b"99999999999999999999",
    b"x",
    b"\xff",
    b"[",
    b"\n",
]


def dxf(form):
    document = room("R2000")
    model = document.modelspace()
    model.add_spline([(0, 0), (1, 2), (3, 1), (4, 4)])
    model.add_open_spline([(0, 0), (1, 2), (3, 1), (4, 4)])
    model.add_ellipse((1, 1), (2, 1), 0.5)
    model.add_lwpolyline([(0, 0, 1), (2, 2, 0)], "xyb")
    model.add_blockref("DOOR", (1, 1)).grid((2, 2), (5, 5))
    hatch = model.add_hatch()
    hatch.paths.add_polyline_path([(0, 0, 1), (90, 0, 0), (90, 90, 0)])
    edges = hatch.paths.add_edge_path()
    edges.add_line((0, 0), (9, 0))
    edges.add_arc((9, 5), 5, -90, 90)
    edges.add_ellipse((5, 10), (4, 0), 0.5, 0, 180)
    edges.add_spline([(1, 10), (0, 5), (1, 3), (0, 0)])
    model.add_solid([(0, 0), (5, 0), (0, 5), (5, 5)])
    model.add_3dface([(4, 0), (9, 0), (9, 5)])
    model.add_wipeout([(1, -1), (3, 3)])
    model.add_mtext(r"{\H2x;Hall}\P12 m\S2^ ;")
    model.add_linear_dim((0, 2), (0, 0), (3, 0), override={"dimdec": 1}).commit()
    model.add_blockref("DOOR", (9, 9)).add_attrib("NO", "D1")
    stream = io.StringIO() if form == "asc" else io.BytesIO()
    document.write(stream, form)
    return stream.getvalue().encode() if form == "asc" else stream.getvalue()


def damaged(content, seed):
    """A few words replaced, bytes changed or stretches lost, mostly where the geometry is."""
    rng = np.random.default_rng(seed)
    for _ in range(rng.integers(1, 4)):
        start = 0 if rng.random() < 0.3 else max(0, content.find(b"BLOCKS"))
        place = rng.integers(start, max(start + 1, content.find(b"OBJECTS") % (len(content) + 1)))
        word = re.compile(rb"[\w.]+|$").search(content, place)
        content = [
            content[: word.start()] + ODD_VALUES[rng.integers(len(ODD_VALUES))] + content[word.end() :],
            content[:place] + rng.bytes(1) + content[place + 1 :],
            content[:place] + content[place + rng.integers(1, 60) :],
        ][rng.choice(3, p=[0.7, 0.15, 0.15])]
    return content


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "content", [dxf("asc"), dxf("bin"), SVG, PAGE], ids=["dxf", "binary dxf", "tile", "page"]
)
@settings(max_examples=100)
@given(seed=st.integers(0, 10**9))
def test_damaged_drawings(tmp_path_factory, content, seed):
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(damaged(content, seed))
    try:
        drawing = read_drawing(path)
    except CadvisionError as error:
        assert str(error).startswith(f"{path}: ")
    else:
        assert np.isfinite(drawing.vertices).all() and (drawing.counts >= 2).all()
        assert result_of(drawing.replace(metres_per_unit=0.001), path).save(path.parent, "json,svg,labels")


@settings(max_examples=200)
@given(seed=st.integers(0, 10**9))
def test_damaged_rules(tmp_path_factory, seed):
    path = tmp_path_factory.getbasetemp() / "damaged.yaml"
    path.write_bytes(damaged(RULES, seed))
    try:
        rules = read_rules(path)
    except CadvisionError as error:
        assert str(error).startswith(f"{path}: ")
    else:
        assert all(
            -1 <= label < len(rules.classes) for rule in rules.layers + rules.blocks for label in rule.labels
        )
