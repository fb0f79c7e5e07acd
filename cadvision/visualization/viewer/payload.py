"""A result as the data that the viewer's scripts read."""

import base64
import hashlib
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import orjson

from cadvision.geometry.footprints import label_spot, main_body
from cadvision.io.writers.markup import jpeg_address
from cadvision.structures.building import AREA_TOLERANCE, Room
from cadvision.structures.edits import (
    KEPT_SHARE,
    SCALE_RANGE,
    SET_BY_USER,
    Edits,
    fingerprint,
    outlines_fingerprint,
)
from cadvision.structures.plan import Plan
from cadvision.structures.roles import OPENINGS, roles_of
from cadvision.structures.scale import Scale
from cadvision.structures.summary import is_imperial
from cadvision.structures.units import METRES, scale_name

PAGE_PIXELS = 4096
"""The longest side of the original page. Phones refuse much larger pictures."""
_SPARE_COLOURS = ("#00897b", "#e65100", "#6a1b9a", "#c2185b", "#558b2f", "#0277bd", "#8d6e00")
_RATIOS = (10, 20, 25, 50, 75, 100, 125, 150, 200, 250, 500, 1000, 12, 24, 32, 48, 64, 96, 128, 192)
_GRAIN_PIXELS, _GRAIN_POINTS = 1.0, 0.25
"""How far two copies of one shape may differ in a picture, and in a PDF."""
_RECORD_KEYS = (
    "id",
    "class",
    "score",
    "view",
    "depth_m",
    "rotation_deg",
    "rooms",
    "opening_m",
    "mark",
    "hinge",
)


def payload(plan: Plan) -> dict[str, Any]:
    """Positions are in drawing units from the middle, with y down, where 32 bits are plenty."""
    sheet, drawing = plan.sheet, plan.drawing
    place = _Placing(plan)
    applied = plan.edits or Edits(fingerprint(sheet.drawing))
    edits = replace(applied, outlines=outlines_fingerprint(drawing, sheet.drawing)).to_plain()
    symbols: Any = plan.symbols
    return dict(
        **dict(source=plan.source, page=sheet.page, pages=sheet.pages, imperial=is_imperial(plan)),
        **dict(origin=place.origin.tolist(), down=place.down, box=place.box(place.body)),
        edits=edits,
        editsDigest=hashlib.sha256(orjson.dumps(edits)).hexdigest(),
        **dict(keptShare=KEPT_SHARE, areaTolerance=AREA_TOLERANCE, spareColours=_SPARE_COLOURS),
        **dict(scale=_scale(plan.scale), scaleRange=SCALE_RANGE, setByUser=SET_BY_USER),
        paperMetres=sheet.paper_unit,
        usualScales=[
            dict(name=scale_name(usual, sheet.paper_unit), metres=usual) for usual in _usual_scales(plan)
        ],
        warnings=[*sheet.warnings, *plan.notes],
        classes=[
            asdict(entry) | dict(opening=role in OPENINGS)
            for entry, role in zip(drawing.classes.entries, roles_of(drawing.classes))
        ],
        views=[
            dict(id=view.id, kind=view.kind, title=view.title, scale=view.scale and _scale(view.scale))
            | dict(bbox=list(map(float, view.box)), box=place.box(view.box))
            for view in plan.views
        ],
        symbols=[{key: symbol[key] for key in _RECORD_KEYS} for symbol in symbols],
        jambs={str(opening.symbol): place.flat(opening.jambs) for opening in plan.openings},
        walls=[
            vars(wall) | dict(points=place.flat(wall.points), net_length_m=wall.net_length_m)
            for wall in plan.walls
        ],
        rooms=[_room(room, place) for room in plan.rooms],
        texts=[
            (text.text, *centre, text.height, text.angle * place.down)
            for text, centre in zip(sheet.texts, place([text.centre for text in sheet.texts]).tolist())
        ],
        paper=_paper(plan, place),
        grain=(_GRAIN_POINTS if sheet.paper.path else _GRAIN_PIXELS)
        if sheet.paper and sheet.paper.render
        else 0,
        layers=list(drawing.layer_names),
        blocks=list(drawing.insert_names),
        handles=list(drawing.handles),
        columns={name: _packed(column) for name, column in _columns(plan, place).items()},
    )


class _Placing:
    """Maps the drawing's coordinates to the viewer's."""

    def __init__(self, plan: Plan) -> None:
        self.body = main_body(plan.drawing)
        self.origin, self.down = self.body.reshape(2, 2).mean(0), 1 if plan.drawing.y_down else -1

    def __call__(self, points: Any) -> np.ndarray:
        return (np.reshape(points, (-1, 2)) - self.origin) * (1, self.down)

    def flat(self, points: Any) -> np.ndarray:
        return self(points).ravel().astype(np.float32)

    def box(self, box: Any) -> np.ndarray:
        return np.sort(self(box), 0).ravel()


def _columns(plan: Plan, place: _Placing) -> dict[str, np.ndarray]:
    drawing, found = plan.flat, plan.footprints
    return dict(
        points=place(drawing.vertices),
        corners=place(found.corners),
        lengths=plan.drawing.lengths,
        label=drawing.label.clip(0),
        symbol=np.where(drawing.symbol < 0, -1, np.searchsorted(found.id, drawing.symbol)),
        **dict(view=plan.view_of, entity=drawing.source, parents=drawing.insert_parents),
        **{name: getattr(drawing, name) for name in ("offsets", "id", "layer", "insert", "original")},
    )


def _packed(column: np.ndarray) -> dict[str, str]:
    """In the narrowest type that holds it."""
    most = np.abs(column).max(initial=0)
    kind = "float32" if column.dtype.kind == "f" else f"int{8 if most < 2**7 else 16 if most < 2**15 else 32}"
    content = column.astype(np.dtype(kind).newbyteorder("<")).tobytes()
    return dict(type=kind, bytes=base64.b64encode(content).decode())


def _scale(scale: Scale) -> dict[str, Any]:
    return dict(metres=scale.metres_per_unit, name=scale.name, reason=scale.reason, doubt=scale.doubt)


def _usual_scales(plan: Plan) -> list[float]:
    """The metres in one drawing unit to which a measured scale may be rounded."""
    if (paper := plan.sheet.paper) is None:
        return list(METRES.values())
    return [ratio * paper.metres_per_unit for ratio in _RATIOS] if paper.metres_per_unit else []


def _room(room: Room, place: _Placing) -> dict[str, Any]:
    """Its ``point`` lies well inside, so that a name given there finds the room again when walls change."""
    point, radius = label_spot(room)
    facts = ("id", "view", "name", "number", "area_m2", "perimeter_m", "printed_area_m2", "outdoor")
    rings = [place.flat(ring) for ring in (room.polygon, *room.holes)]
    outline = dict(rings=rings, point=place.flat(point), radius=radius)
    return {name: getattr(room, name) for name in facts} | outline


def _paper(plan: Plan, place: _Placing) -> dict[str, Any] | None:
    if not (paper := plan.sheet.paper) or not paper.render:
        return None
    return dict(box=place.box(paper.box), image=jpeg_address(paper.render(PAGE_PIXELS)))
