"""A drawing's primitives as the text of DXF entities, five times as fast as an ezdxf object for each."""

import math
from collections.abc import Iterator

from ezdxf.entities import DXFGraphic
from ezdxf.lldxf.tagwriter import AbstractTagWriter

from cadvision.geometry.ellipses import ellipses_of
from cadvision.structures.drawing import Drawing

_CIRCLE = "100\nAcDbCircle\n10\n{}\n20\n{}\n30\n0.0\n40\n{}\n"
_GEOMETRY = {
    "LINE": "100\nAcDbLine\n10\n{}\n20\n{}\n30\n0.0\n11\n{}\n21\n{}\n31\n0.0\n",
    "LWPOLYLINE": "100\nAcDbPolyline\n90\n{}\n70\n0\n{}",
    "CIRCLE": _CIRCLE,
    "ARC": _CIRCLE + "100\nAcDbArc\n50\n{}\n51\n{}\n",
    "ELLIPSE": "100\nAcDbEllipse\n10\n{}\n20\n{}\n30\n0.0\n11\n{}\n21\n{}\n31\n0.0\n40\n{}\n41\n{}\n42\n{}\n",
}

Shape = tuple[str, tuple]
"""A DXF type, and the values of its geometry."""


class Records(DXFGraphic):
    """Stands in a layout for many entities, and writes them when the document is saved."""

    def __init__(self) -> None:
        super().__init__()
        self._texts: list[str] = []

    def add(self, shape: Shape, layer: str, extended_data: str) -> None:
        assert self.doc is not None
        (kind, values), handle, owner = shape, self.doc.entitydb.next_handle(), self.dxf.owner
        head = f"  0\n{kind}\n5\n{handle}\n330\n{owner}\n100\nAcDbEntity\n8\n{layer}\n"
        self._texts.append(head + _GEOMETRY[kind].format(*values) + extended_data)

    def export_dxf(self, tagwriter: AbstractTagWriter) -> None:
        tagwriter.write_str("".join(self._texts))


def shapes_of(drawing: Drawing) -> Iterator[Shape]:
    """One for each primitive. DXF's arcs all run anticlockwise."""
    arcs = zip(*(column.tolist() for column in ellipses_of(drawing)))
    offsets = drawing.offsets.tolist()
    for first, last, sweep in zip(offsets, offsets[1:], drawing.sweep.tolist()):
        if not sweep:
            points = drawing.vertices[first:last].tolist()
            if len(points) == 2:
                yield "LINE", (*points[0], *points[1])
            else:
                yield "LWPOLYLINE", (len(points), "".join(f"10\n{x}\n20\n{y}\n" for x, y in points))
            continue
        centre, major, (a, b), start, onward, circular = next(arcs)
        start, whole = start if onward else -start - sweep, sweep >= math.tau - 1e-9
        if not circular:
            span = (0.0, math.tau) if whole else (start % math.tau, (start + sweep) % math.tau)
            yield "ELLIPSE", (*centre, *major, b / a, *span)
        elif whole:
            yield "CIRCLE", (*centre, a)
        else:
            turn = math.atan2(major[1], major[0])
            yield "ARC", (*centre, a, *(math.degrees(turn + t) % 360 for t in (start, start + sweep)))
