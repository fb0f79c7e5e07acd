"""Everything that spotting found, for programs."""

from pathlib import Path
from typing import Any

import numpy as np
import orjson

from cadvision.io.files import whole_file
from cadvision.structures.plan import Plan
from cadvision.structures.view import View

FORMAT = 1
_ROWS_AT_ONCE = 20_000


def write_json(plan: Plan, path: Path) -> None:
    drawing = plan.flat
    head = {
        "format": FORMAT,
        "source": plan.source,
        "metres_per_unit": float(plan.metres_per_unit),
        "page": plan.sheet.page,
        "scale": plan.scale.name,
        "scale_is_sure": plan.scale.sure,
        "scale_reason": plan.scale.reason,
        "skipped": dict(plan.sheet.skipped),
        "warnings": plan.warnings,
        "views": [_view(plan, view) for view in plan.views],
        "symbols": plan.symbols,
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
        file.write(orjson.dumps(head)[:-1] + b',"primitives":[')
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


def _view(plan: Plan, view: View) -> dict[str, Any]:
    entry = dict(id=view.id, kind=view.kind, title=view.title, bbox=plan.rounded(view.box).tolist())
    if not view.is_plan:
        return entry
    scale, totals = plan.scale_of(view), plan.totals_in(view)
    return entry | dict(
        metres_per_unit=float(scale.metres_per_unit),
        scale_is_sure=scale.sure,
        scale_reason=scale.reason,
        counts={total.kind.name: total.count for total in totals if total.kind.thing},
    )
