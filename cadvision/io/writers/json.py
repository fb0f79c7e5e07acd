"""Everything that spotting found, for programs."""

from pathlib import Path
from typing import Any

import numpy as np
import orjson

from cadvision.io.files import whole_file
from cadvision.structures.building import Opening, Room, Wall
from cadvision.structures.plan import Plan
from cadvision.structures.scale import Scale
from cadvision.structures.summary import Summary, TakeOff
from cadvision.structures.view import View

FORMAT = 1
_ROWS_AT_ONCE = 20_000


def write_json(plan: Plan, path: Path) -> None:
    drawing = plan.flat
    head = {
        "format": FORMAT,
        "source": plan.source,
        **verdict_of(plan),
        "skipped": dict(plan.sheet.skipped),
        "views": views_of(plan),
        **_sums(Summary.of(plan).whole),
        "symbols": plan.symbols,
        "openings": [_opening(plan, opening) for opening in plan.openings],
        "walls": [_wall(plan, number, wall) for number, wall in enumerate(plan.walls)],
        "rooms": [_room(plan, room) for room in plan.rooms],
    }
    classes, layers, handles = (
        (*drawing.classes.names, "ignore"),
        drawing.layer_names,
        [*drawing.handles, None],
    )
    points = np.ascontiguousarray(plan.rounded(drawing.vertices))
    columns = (
        drawing.id,
        drawing.label,
        drawing.symbol,
        drawing.layer,
        drawing.source,
        drawing.offsets[:-1],
        drawing.offsets[1:],
    )
    with whole_file(path) as scratch, scratch.open("wb") as file:
        file.write(orjson.dumps(head, option=orjson.OPT_SERIALIZE_NUMPY)[:-1] + b',"primitives":[')
        for start in range(0, len(drawing), _ROWS_AT_ONCE):
            rows = zip(*(column[start : start + _ROWS_AT_ONCE].tolist() for column in columns))
            primitives = [
                {
                    "id": identity,
                    "class": classes[label],
                    "symbol": None if symbol < 0 else symbol,
                    "layer": layers[layer],
                    "handle": handles[source],
                    "points": points[first:last],
                }
                for identity, label, symbol, layer, source, first, last in rows
            ]
            file.write(b"," * (start > 0) + orjson.dumps(primitives, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1])
        file.write(b"]}\n")


def verdict_of(plan: Plan) -> dict[str, Any]:
    """The page, the scale, and what is in doubt."""
    return dict(page=plan.sheet.page, **_scale(plan.scale), warnings=plan.warnings)


def views_of(plan: Plan) -> list[dict[str, Any]]:
    parts = {view.id: part for view, (_, part) in zip(plan.plans, Summary.of(plan).plans)}
    return [_view(plan, view, parts.get(view.id)) for view in plan.views]


def _scale(scale: Scale) -> dict[str, Any]:
    return dict(
        metres_per_unit=float(scale.metres_per_unit),
        scale=scale.name,
        scale_is_sure=scale.sure,
        scale_reason=scale.reason,
    )


def _view(plan: Plan, view: View, part: TakeOff | None) -> dict[str, Any]:
    entry = dict(id=view.id, kind=view.kind, title=view.title, bbox=plan.rounded(view.box).tolist())
    return entry if part is None else entry | _scale(plan.scale_of(view)) | _sums(part)


def _sums(part: TakeOff) -> dict[str, Any]:
    return dict(
        counts={total.kind.name: total.count for total in part.totals if total.kind.thing},
        schedule=[
            {"mark": row.mark, "class": row.kind, "opening_m": row.width_m, "count": row.number}
            for row in part.schedule
        ],
        wall_totals=[
            dict(
                outer=row.outer,
                glazed=row.glazed,
                **_measures(row, "thickness_m", "length_m", "net_length_m"),
            )
            for row in part.wall_totals
        ],
        **_measures(part, "floor_area_m2"),
    )


def _opening(plan: Plan, opening: Opening) -> dict[str, Any]:
    swing = None if opening.swing is None else (np.round(opening.swing, 4) + 0.0).tolist()
    return dict(symbol=opening.symbol, jambs=plan.rounded(opening.jambs).tolist(), swing=swing)


def _wall(plan: Plan, number: int, wall: Wall) -> dict[str, Any]:
    measures = _measures(wall, "thickness_m", "length_m", "net_length_m")
    return dict(
        id=number,
        view=wall.view,
        points=plan.rounded(wall.points).tolist(),
        **measures,
        outer=wall.outer,
        glazed=wall.glazed,
    )


def _room(plan: Plan, room: Room) -> dict[str, Any]:
    return dict(
        id=room.id,
        view=room.view,
        name=room.name,
        number=room.number,
        polygon=plan.rounded(room.polygon).tolist(),
        holes=[plan.rounded(hole).tolist() for hole in room.holes],
        **_measures(room, "area_m2", "perimeter_m", "printed_area_m2"),
        differs_from_print=room.differs_from_print,
        outdoor=room.outdoor,
        symbols=list(room.symbols),
    )


def _measures(item: Any, *names: str) -> dict[str, float | None]:
    values = {name: getattr(item, name) for name in names}
    return {name: None if value is None else round(float(value), 3) for name, value in values.items()}
