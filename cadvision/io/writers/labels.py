"""A labelled drawing as an SVG tile of FloorPlanCAD's first release, which is also our training format."""

import json
from pathlib import Path

import numpy as np

from cadvision.geometry.ellipses import ellipses_of, without_flat_arcs
from cadvision.io.files import whole_file
from cadvision.io.readers.svg import floorplancad
from cadvision.io.readers.svg.tree import INKSCAPE, SVG
from cadvision.io.writers.markup import chain_data, escape, rows_as_text
from cadvision.structures.classes import BACKGROUND, FLOORPLANCAD, IGNORE
from cadvision.structures.drawing import Drawing
from cadvision.structures.plan import Plan
from cadvision.structures.ragged import groups

_DECIMALS = 8
"""More than lines need, because a half circle's centre moves with the square root of an error in its ends."""


def write_plan_labels(plan: Plan, path: Path) -> None:
    write_labels(plan.drawing, path)


def write_labels(drawing: Drawing, path: str | Path) -> None:
    """Write in units of 0.1 m with y down, from the corner of the frame or else of the geometry.

    Rows are regrouped by layer. What the format has no place for, such as ids, block instances and a class
    table of the user's, goes into ``data-`` attributes. ``read_svg`` reads them and other programs do not.
    """
    tile, (width, height) = _as_tile(without_flat_arcs(drawing))
    tile, inserts = _own_inserts(tile)
    root = f'tag="svg" version="1.1" viewBox="0 0 {width} {height}" xmlns="{SVG}" xmlns:inkscape="{INKSCAPE}"'
    if tile.classes != FLOORPLANCAD:
        root += f' {floorplancad.CLASSES}="{escape(json.dumps(tile.classes.to_plain()))}"'
    if inserts:
        root += f' {floorplancad.INSERTS}="{escape(json.dumps(inserts))}"'
    elements = [
        f'<{shape}{marks} stroke-width="0.1" {floorplancad.ID}="{identity}"/>\n'
        for shape, marks, identity in zip(_shapes(tile), _marks(tile), tile.id.tolist())
    ]
    with whole_file(Path(path)) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.write(f'<?xml version="1.0" encoding="utf-8"?>\n<svg {root}>\n')
        for rows in groups(tile.layer):
            name = escape(tile.layer_names[tile.layer[rows[0]]])
            file.write(f'<g inkscape:groupmode="layer" inkscape:label="{name}">\n')
            file.writelines(elements[row] for row in rows.tolist())
            file.write("</g>\n")
        file.write("</svg>\n")


def _as_tile(drawing: Drawing) -> tuple[Drawing, list[float]]:
    drawing = drawing.in_metres()
    x0, y0, x1, y1 = drawing.extent
    scale = 1 / floorplancad.METRES_PER_UNIT
    moved = drawing.transform(np.eye(2), (-x0, -y0 if drawing.y_down else -y1))
    size = (np.array([x1 - x0, y1 - y0]) * scale).round(_DECIMALS).clip(1)
    return moved.transform(np.diag([scale, scale if drawing.y_down else -scale])), size.tolist()


def _own_inserts(drawing: Drawing) -> tuple[Drawing, list[tuple[str, int]]]:
    """Renumber the instances that are in use, outer ones first, and list their names and parents.

    A drawing that numbers instances without describing them gets nameless ones at the top level.
    """
    number = {-1: -1}
    table: list[tuple[str, int]] = []

    def add(instance: int) -> int:
        if instance not in number:
            parent = (
                add(int(drawing.insert_parents[instance])) if instance < len(drawing.insert_parents) else -1
            )
            number[instance] = len(table)
            table.append(
                (drawing.insert_names[instance] if instance < len(drawing.insert_names) else "", parent)
            )
        return number[instance]

    used, inverse = np.unique(drawing.insert, return_inverse=True)
    return drawing.replace(insert=np.array([add(i) for i in used.tolist()], np.int64)[inverse]), table


def _shapes(tile: Drawing) -> list[str]:
    """Each primitive's element name and geometry."""
    flags = np.where(tile.counts > 2, f' {floorplancad.CHAIN}="1"', "").tolist()
    shapes = [f'path d="{data}"{flag}' for data, flag in zip(chain_data(tile, _DECIMALS), flags)]
    arcs, sweep = ellipses_of(tile), tile.sweep[tile.is_arc]
    tilt = np.where(arcs.circular, 0, np.degrees(np.arctan2(arcs.major[:, 1], arcs.major[:, 0])))
    table = np.column_stack([arcs.centre, arcs.radii, tilt, tile.ends[tile.is_arc].reshape(-1, 4)])
    for row, numbers, whole, circular, large, onward in zip(
        np.flatnonzero(tile.is_arc).tolist(),
        rows_as_text(table, _DECIMALS),
        tile.is_closed[tile.is_arc].tolist(),
        arcs.circular.tolist(),
        (sweep > np.pi).tolist(),
        arcs.onward.tolist(),
    ):
        x, y, rx, ry, degrees, x0, y0, x1, y1 = numbers.split(",")
        if not whole:
            shapes[row] = f'path d="M {x0},{y0} A {rx},{ry} {degrees} {large:d},{onward:d} {x1},{y1}"'
        elif circular:
            shapes[row] = f'circle cx="{x}" cy="{y}" r="{rx}"'
        else:
            shapes[row] = (
                f'ellipse cx="{x}" cy="{y}" rx="{rx}" ry="{ry}" transform="rotate({degrees},{x},{y})"'
            )
    return shapes


def _marks(tile: Drawing) -> list[str]:
    """Each primitive's labels and paint. FloorPlanCAD counts instances from 1, and gives stuff -1."""
    paints = [
        ' fill="none" stroke="rgb({},{},{})"'.format(*bytes.fromhex(entry.colour[1:]))
        for entry in tile.classes.entries
    ]
    marks = []
    instance = np.where(tile.symbol < 0, -1, tile.symbol + 1)
    columns = tile.label, instance, tile.insert, tile.original, tile.filled, tile.width
    for label, symbol, insert, original, filled, width in zip(*(column.tolist() for column in columns)):
        mark = paints[max(label, BACKGROUND)]
        if label == IGNORE:
            mark += f' {floorplancad.IGNORED}="1"'
        elif label != BACKGROUND:
            mark += f' instanceId="{symbol}" semanticId="{label}"'
        if insert >= 0:
            mark += f' {floorplancad.INSERT}="{insert}" {floorplancad.ORIGINAL}="{original}"'
        if filled:
            mark += f' {floorplancad.FILLED}="1"'
        if width:
            mark += f' {floorplancad.WIDTH}="{width:.3g}"'
        marks.append(mark)
    return marks
