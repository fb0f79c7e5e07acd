"""A labelled drawing as DXF: a layer for each class, and a block for each symbol."""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ezdxf
import numpy as np
from ezdxf import colors, zoom
from ezdxf.document import Drawing as Document

from cadvision.io.dxf.reader import METRES_BY_INSUNITS
from cadvision.io.ellipses import ellipses_of, without_flat_arcs
from cadvision.io.files import whole_file
from cadvision.io.takeoff import Takeoff
from cadvision.structures.classes import SymbolClass
from cadvision.structures.drawing import Drawing

APPLICATION = "CADVISION"
"""Owns each entity's extended data: the layer and the handle that it had in the source."""
_FOREGROUND = 7


def write_dxf(takeoff: Takeoff, path: Path) -> None:
    drawing = without_flat_arcs(takeoff.drawing)
    units = [
        code for code, metres in METRES_BY_INSUNITS.items() if math.isclose(metres, takeoff.metres_per_unit)
    ]
    document = ezdxf.new("R2010", units=units[0] if units else 0)
    document.appids.add(APPLICATION)
    model = document.modelspace()
    layers = {
        label: _add_layer(document, drawing.classes[max(label, 0)]) for label in np.unique(drawing.label)
    }

    layouts: dict[int, Any] = {-1: model}
    found = takeoff.footprints
    for symbol, first, centre in zip(found.id.tolist(), found.first, found.centre.tolist()):
        layer = layers[takeoff.drawing.label[first]]
        # With the base point where it is inserted, a block's content keeps its world coordinates.
        layouts[symbol] = document.blocks.new(f"{layer} {symbol}", base_point=centre)
        model.add_blockref(layouts[symbol].name, centre, dxfattribs={"layer": layer})

    notes = [(1000, _one_line(name)) for name in drawing.layer_names]
    handles = [(1000, _one_line(handle)) for handle in [*drawing.handles, ""]]
    columns = (column.tolist() for column in (drawing.label, drawing.symbol, drawing.layer, drawing.source))
    for (kind, attributes), label, symbol, layer, source in zip(_entities(drawing), *columns):
        if kind == "LWPOLYLINE":
            entity = layouts[symbol].add_lwpolyline(
                attributes["points"], "xy", dxfattribs={"layer": layers[label]}
            )
        else:
            entity = layouts[symbol].new_entity(kind, dict(attributes, layer=layers[label]))
        entity.set_xdata(APPLICATION, [notes[layer], handles[source]])
    zoom.window(model, takeoff.view[:2].tolist(), takeoff.view[2:].tolist())
    with whole_file(path) as scratch:
        document.saveas(scratch)


def _one_line(text: str) -> str:
    return re.sub(r"[\x00-\x1f]", " ", text)[:255]


def _add_layer(document: Document, kind: SymbolClass) -> str:
    """DXF forbids some characters in a name, so the description holds the class's name as it is."""
    name = re.sub(r"""[<>/\\":;?*|,=`]""", "_", _one_line(kind.name))[:200]
    while name in document.layers:
        name += "_"
    layer, rgb = document.layers.add(name), tuple(bytes.fromhex(kind.colour[1:]))
    layer.description = _one_line(kind.name)
    if max(rgb) < 64:  # Black lines would vanish on a CAD program's black screen.
        layer.color = _FOREGROUND
    else:
        layer.color = min(range(1, 256), key=lambda index: math.dist(colors.aci2rgb(index), rgb))
        layer.rgb = rgb  # type: ignore[assignment]
    return name


def _entities(drawing: Drawing) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each primitive's DXF type and attributes. DXF's arcs all run anticlockwise."""
    arcs = zip(*(column.tolist() for column in ellipses_of(drawing)))
    for first, last, sweep in zip(
        drawing.offsets.tolist(), drawing.offsets[1:].tolist(), drawing.sweep.tolist()
    ):
        if not sweep:
            points = drawing.vertices[first:last].tolist()
            yield (
                ("LINE", dict(start=points[0], end=points[1]))
                if len(points) == 2
                else ("LWPOLYLINE", dict(points=points))
            )
            continue
        centre, major, (a, b), start, onward, circular = next(arcs)
        start, whole = start if onward else -start - sweep, sweep >= math.tau - 1e-9
        if not circular:
            span = (0, math.tau) if whole else (start % math.tau, (start + sweep) % math.tau)
            yield (
                "ELLIPSE",
                dict(center=centre, major_axis=major, ratio=b / a, start_param=span[0], end_param=span[1]),
            )
        elif whole:
            yield "CIRCLE", dict(center=centre, radius=a)
        else:
            begin, end = (
                math.degrees(math.atan2(major[1], major[0]) + t) % 360 for t in (start, start + sweep)
            )
            yield "ARC", dict(center=centre, radius=a, start_angle=begin, end_angle=end)
