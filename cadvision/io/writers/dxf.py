"""A labelled drawing as DXF: a layer for each class, and a block for each symbol."""

import math
import re
from pathlib import Path

import ezdxf
import numpy as np
from ezdxf import colors, zoom
from ezdxf.document import Drawing as Document
from ezdxf.layouts import BaseLayout

from cadvision.geometry.ellipses import without_flat_arcs
from cadvision.geometry.footprints import main_body
from cadvision.io.files import whole_file
from cadvision.io.writers.dxf_records import Records, shapes_of
from cadvision.io.writers.dxf_takeoff import Frame, TakeOffLayers, one_line
from cadvision.structures.classes import SymbolClass
from cadvision.structures.plan import Plan

APPLICATION = "CADVISION"
"""Owns each entity's extended data: the layer and the handle that it had in the source, and its id."""
_FOREGROUND = 7


def write_dxf(plan: Plan, path: Path) -> None:
    frame = Frame.of(plan)
    drawing = without_flat_arcs(plan.drawing.transform(frame.matrix, frame.shift))
    document = ezdxf.new("R2010", units=frame.insunits)
    document.appids.add(APPLICATION)
    model = document.modelspace()
    layers = {
        label: _add_layer(document, drawing.classes[max(label, 0)]) for label in np.unique(drawing.label)
    }

    def records_in(layout: BaseLayout) -> Records:
        records = Records.new(doc=document)
        document.entitydb.add(records)
        layout.add_entity(records)
        return records

    records, found = {}, plan.footprints
    for symbol, first, centre in zip(found.id.tolist(), found.first, frame(found.centre)):
        layer = layers[plan.drawing.label[first]]
        # With the base point where it is inserted, a block's content keeps its world coordinates.
        block = document.blocks.new(f"{layer} {symbol}", base_point=centre)
        model.add_blockref(block.name, centre, dxfattribs={"layer": layer})
        records[symbol] = records_in(block)
    records[-1] = records_in(model)

    notes = [f"1001\n{APPLICATION}\n1000\n{one_line(name)}\n" for name in drawing.layer_names]
    handles = [f"1000\n{one_line(handle)}\n" for handle in [*drawing.handles, ""]]
    columns = (getattr(drawing, name).tolist() for name in ("id", "label", "symbol", "layer", "source"))
    for shape, identity, label, symbol, layer, source in zip(shapes_of(drawing), *columns):
        records[symbol].add(shape, layers[label], f"{notes[layer]}{handles[source]}1071\n{identity}\n")
    TakeOffLayers(document, plan, frame).draw()
    zoom.window(model, *main_body(drawing).reshape(2, 2).tolist())
    with whole_file(path) as scratch:
        document.saveas(scratch)


def _add_layer(document: Document, kind: SymbolClass) -> str:
    """DXF forbids some characters in a name, so the description holds the class's name as it is."""
    name = re.sub(r"""[<>/\\":;?*|,=`]""", "_", one_line(kind.name))[:200]
    while name in document.layers:
        name += "_"
    layer, rgb = document.layers.add(name), tuple(bytes.fromhex(kind.colour[1:]))
    layer.description = one_line(kind.name)
    if max(rgb) < 64:  # Black lines would vanish on a CAD program's black screen.
        layer.color = _FOREGROUND
    else:
        layer.color = min(range(1, 256), key=lambda index: math.dist(colors.aci2rgb(index), rgb))
        layer.rgb = rgb  # type: ignore[assignment]
    return name
