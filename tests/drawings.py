"""Small drawings, and ways to compare them, for the tests of readers, writers and commands."""

from pathlib import Path

import ezdxf
import numpy as np
import shapely
from hypothesis import strategies as st

from cadvision.apis.spot_result import SpotResult
from cadvision.geometry.symbols import with_symbols
from cadvision.io.readers import read_sheet
from cadvision.io.readers.dxf.reader import sheet_of
from cadvision.structures.drawing import Drawing
from cadvision.structures.plan import Plan
from cadvision.structures.sheet import Sheet


def read_drawing(path):
    return read_sheet(path).drawing


def result_of(drawing, source, **sheet):
    """A labelled drawing, as if it had been spotted."""
    return SpotResult(with_symbols(Plan.of(Sheet(drawing, **sheet), Path(source).name)), source)


def arc_vertices(centre, u, v, start):
    """The three vertices (…×3×2) of the arcs ``centre + u cos t + v sin t`` that begin at ``t = start``."""
    centre, u, v = (np.asarray(part, np.float64) for part in (centre, u, v))
    cos, sin = np.cos(start)[..., None], np.sin(start)[..., None]
    return np.stack(np.broadcast_arrays(centre, centre + u * cos + v * sin, centre + v * cos - u * sin), -2)


def outline(drawing, tolerance=1e-4):
    return shapely.multilinestrings(shapely.linestrings(drawing.segments(tolerance)[0]))


def assert_same_geometry(first, second, tolerance):
    """The same points and the same length of line, however they are ordered and split."""
    for a, b in ((first, second), (second, first)):
        points = shapely.points(a.points_at(np.linspace(0, 1, 7)).reshape(-1, 2))
        assert shapely.distance(points, outline(b, tolerance / 4)).max() < tolerance
    np.testing.assert_allclose(first.lengths.sum(), second.lengths.sum(), rtol=1e-3)


@st.composite
def drawings(draw):
    """Lines, chains and all kinds of arcs, in metres, with random labels, symbols and layers."""
    rng = np.random.default_rng(draw(st.integers(0, 10_000)))
    vertices, sweeps = [], []
    for kind in draw(st.lists(st.sampled_from(["line", "chain", "round", "oval"]), min_size=1, max_size=12)):
        if kind in ("line", "chain"):
            vertices.append(rng.uniform(-9, 9, (2 if kind == "line" else 5, 2)))
            sweeps.append(0.0)
        else:
            u = rng.uniform(0.5, 2, 2)
            v = rng.choice([-1, 1]) * np.array([-u[1], u[0]])
            v = v if kind == "round" else rng.uniform(0.3, 3) * v + rng.uniform(-1, 1) * u
            vertices.append(arc_vertices(rng.uniform(-9, 9, 2), u, v, rng.uniform(0, 7)))
            sweeps.append(draw(st.sampled_from([0.01, 1.0, np.pi, 4.0, 6.28, 2 * np.pi])))
    label = rng.choice([0, 1, 13, 33], len(sweeps))
    return Drawing.from_arrays(
        np.vstack(vertices),
        [len(v) for v in vertices],
        sweeps,
        label=label,
        symbol=np.where(np.isin(label, [1, 13]), label + rng.integers(0, 2, len(label)), -1),
        layer=np.sort(rng.integers(0, 2, len(label))),
        layer_names=["first", "second"],
        metres_per_unit=1.0,
        y_down=draw(st.booleans()),
    )


def room(version="R2010", **layers):
    """A 5 m by 4 m room in millimetres with two doors of 0.9 m, one of them mirrored."""
    document = ezdxf.new(version, units=4 * (version != "R12"))
    door = document.blocks.new("DOOR")
    door.add_line((0, 0), (0, 900))
    door.add_arc((0, 0), 900, 0, 90)
    model, wall = document.modelspace(), {"layer": layers.get("wall", "WALL")}
    for inset in (0, 200):
        corners = [(inset, inset), (5000 - inset, inset), (5000 - inset, 4000 - inset), (inset, 4000 - inset)]
        model.add_polyline2d(corners, close=True, dxfattribs=wall)
    model.add_blockref("DOOR", (500, 200), {"layer": layers.get("door", "DOORS")})
    model.add_blockref("DOOR", (4500, 200), {"layer": layers.get("door", "DOORS"), "xscale": -1})
    model.add_text("Kitchen")
    return document


def spotted_room():
    """``room`` with its true labels. The mirrored door has a low score."""
    drawing = sheet_of(room(), []).drawing
    score = np.array([0.9, 0.4, 1.0])[drawing.insert]
    label = np.where(drawing.insert < 0, 33, 1)
    return drawing.replace(label=label, symbol=drawing.insert, score=score, metres_per_unit=0.001)
