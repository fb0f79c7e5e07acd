"""From labelled primitives to a list of symbols with their measures."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cadvision.geometry.footprints import footprints
from cadvision.structures.drawing import Drawing
from cadvision.structures.plan import Plan
from cadvision.structures.symbols import Symbol


def with_symbols(plan: Plan) -> Plan:
    """Fill in ``symbols`` and ``footprints``. Sizes are at each view's scale, and places at the main one."""
    drawing, found = plan.drawing, footprints(plan.drawing, plan.tolerance)
    measures = np.hstack([found.centre * plan.metres_per_unit, found.size * plan.units[found.first, None]])
    x, y, width, depth = (measures.round(3) + 0.0).T.tolist()
    columns = {
        "id": found.id.tolist(),
        "class": [drawing.classes.names[label] for label in drawing.label[found.first]],
        "score": drawing.score[found.first].astype(np.float64).round(3).tolist(),
        "bbox": plan.rounded(found.boxes).tolist(),
        **dict(x_m=x, y_m=y, width_m=width, depth_m=depth),
        "rotation_deg": (np.degrees(found.angle).round(1) % 180).tolist(),
        "layers": _names(drawing, found.id, drawing.layer, drawing.layer_names),
        "blocks": _names(drawing, found.id, drawing.insert, drawing.insert_names),
        "handles": _names(drawing, found.id, drawing.source, drawing.handles),
        "view": plan.view_of[found.first].tolist(),
    }
    symbols: list[Symbol] = [dict(zip(columns, row)) for row in zip(*columns.values())]  # type: ignore[misc]
    return with_places(plan.replace(symbols=symbols, footprints=found))


def with_places(plan: Plan) -> Plan:
    """Copy into ``symbols`` what ``openings`` and ``rooms`` say of each."""
    standing = {symbol: [room.id] for room in plan.rooms for symbol in room.symbols}
    openings = {opening.symbol: opening for opening in plan.openings}
    symbols: list[Any] = []
    for symbol in plan.symbols:
        place: dict[str, Any] = dict(rooms=standing.get(symbol["id"], []), opening_m=None, mark="")
        place.update(wall=None, hinge="", opens_into=None)
        if opening := openings.get(symbol["id"]):
            width = round(float(opening.width_m), 3)
            place.update(rooms=list(opening.rooms), opening_m=width, width_m=width, mark=opening.mark)
            place.update(wall=opening.wall, hinge=opening.hinge, opens_into=opening.opens_into)
            if opening.hinge:
                place.update(bbox=_with_doorway(symbol["bbox"], plan.rounded(opening.jambs)))
        symbols.append({**symbol, **place})
    return plan.replace(symbols=symbols)


def _with_doorway(box: list[float], jambs: np.ndarray) -> list[float]:
    """A leaf that is drawn without its swing stands beside its doorway, so the box takes that in."""
    low, high = np.minimum(box[:2], jambs.min(0)), np.maximum(box[2:], jambs.max(0))
    bare = np.prod(np.subtract(box[2:], box[:2])) < np.prod(high - low) / 4
    return [*low.tolist(), *high.tolist()] if bare else box


def _names(drawing: Drawing, ids: np.ndarray, column: np.ndarray, names: Sequence[str]) -> list[list[str]]:
    """For each symbol, the distinct names that its primitives have in a column."""
    named = (drawing.symbol >= 0) & (column >= 0) & (column < len(names))
    place = np.searchsorted(ids, drawing.symbol[named])
    found: list[dict[str, None]] = [{} for _ in ids]
    for pair in np.unique(place * len(names) + column[named]).tolist():
        found[pair // len(names)][names[pair % len(names)]] = None
    return list(map(list, found))
