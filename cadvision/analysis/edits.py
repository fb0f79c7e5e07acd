"""The stages that apply a user's corrections, each at the end of its phase."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from cadvision.analysis.request import Request
from cadvision.errors import CadvisionError
from cadvision.geometry.groups import dense_ids
from cadvision.registry import STAGES
from cadvision.structures.classes import BACKGROUND, FLOORPLANCAD, ClassTable
from cadvision.structures.drawing import Drawing
from cadvision.structures.edits import KEPT_SHARE, SET_BY_USER, Edits, outlines_fingerprint
from cadvision.structures.plan import Plan
from cadvision.structures.scale import Scale
from cadvision.structures.sheet import Box
from cadvision.structures.units import scale_name
from cadvision.structures.view import PLAN, View

_SAME_VIEW_IOU = 0.5


@STAGES.register_module()
class EditSurvey:
    """Sets the scales and the views' kinds, so that the spotter works with them. Writes ``edits`` too."""

    def __call__(self, plan: Plan, request: Request) -> Plan:
        if (edits := request.edits) is None:
            return plan
        views, notes = list(plan.views), list(plan.notes)
        for edit in edits.views:
            if (view := _view_at(views, edit.bbox)) is None:
                notes.append("A corrected view is now cut in another way. Correct it again in the viewer.")
                continue
            scale = _scale(edit.metres_per_unit, plan) or view.scale
            belief = float(edit.kind == PLAN) if edit.kind else view.belief
            views[view.id] = replace(view, kind=edit.kind or view.kind, scale=scale, belief=belief)
        scale = _scale(edits.metres_per_unit, plan) or plan.scale
        return plan.replace(scale=scale, views=views, notes=notes, edits=edits)


@STAGES.register_module()
class EditLabels:
    """Gives the corrected primitives their class and the score 1, wherever they lie in a plan."""

    def __call__(self, plan: Plan, request: Request) -> Plan:
        if request.edits is None or not request.edits.labels:
            return plan
        drawing, edits = plan.drawing, _still_drawn(request.edits, plan)
        if edits.labels != request.edits.labels:
            note = (
                "Wide strokes are outlined in another way at this scale, so their corrections were left out."
            )
            plan = plan.replace(edits=edits, notes=[*plan.notes, note])
        classes, labels = _with_classes(drawing.classes, edits)
        rows = _rows_of(drawing, np.array([i for entry in edits.labels for i in entry.primitives], np.int64))
        entry = np.repeat(np.arange(len(labels)), [len(entry.primitives) for entry in edits.labels])
        counted = plan.counted[rows]
        rows, entry = rows[counted], entry[counted]

        label, symbol, score = drawing.label.copy(), drawing.symbol.copy(), drawing.score.copy()
        dropped = scraps(drawing, rows)
        label[dropped], symbol[dropped] = BACKGROUND, -1
        label[rows], score[rows] = labels[entry], 1.0
        symbol[rows] = np.where(classes.is_thing[label[rows]], symbol.max(initial=-1) + 1 + entry, -1)
        symbol[symbol >= 0] = dense_ids(symbol[symbol >= 0])
        return plan.replace(drawing=drawing.replace(classes=classes, label=label, symbol=symbol, score=score))


@STAGES.register_module()
class EditRooms:
    """Renames the rooms, which have been found anew."""

    def __call__(self, plan: Plan, request: Request) -> Plan:
        if (edits := request.edits) is None or not edits.rooms:
            return plan
        rooms, notes = list(plan.rooms), list(plan.notes)
        tree = shapely.STRtree([shapely.Polygon(room.polygon, room.holes) for room in rooms])
        for point, name in edits.rooms:
            around = tree.query(shapely.Point(point), "intersects").tolist()
            if around:
                place = min(around, key=lambda place: rooms[place].area_m2)
                rooms[place] = replace(rooms[place], name=name)
            else:
                notes.append(f"No room is found now where you named one '{name}'.")
        return plan.replace(rooms=rooms, notes=notes)


def _scale(metres: float | None, plan: Plan) -> Scale | None:
    return (
        None
        if metres is None
        else Scale(metres, scale_name(metres, plan.sheet.paper_unit), SET_BY_USER, True)
    )


def _view_at(views: Sequence[View], box: Box) -> View | None:
    def iou(view: View) -> float:
        found, edited = shapely.box(*view.box), shapely.box(*box)
        return (found & edited).area / (found | edited).area if found.area else float(view.box == box)

    best = max(views, key=iou, default=None)
    return best if best and iou(best) >= _SAME_VIEW_IOU else None


def _still_drawn(edits: Edits, plan: Plan) -> Edits:
    """Without the primitives that outlining has replaced or renumbered since the edits were made."""
    if edits.outlines == (outlines := outlines_fingerprint(plan.drawing, plan.sheet.drawing)):
        return edits
    kept = set(np.intersect1d(plan.drawing.id, plan.sheet.drawing.id).tolist())
    labels = [entry._replace(primitives=[i for i in entry.primitives if i in kept]) for entry in edits.labels]
    return replace(edits, labels=[entry for entry in labels if entry.primitives], outlines=outlines)


def _with_classes(classes: ClassTable, edits: Edits) -> tuple[ClassTable, np.ndarray]:
    """The table with the classes that it lacks at its end, and the label of each of ``edits.labels``."""
    described = {entry.name.casefold(): entry for entry in (*FLOORPLANCAD.entries, *edits.classes)}
    keys = [entry.name.casefold() for entry in edits.labels]
    new = sorted(set(keys) - {name.casefold() for name in classes.names})
    table = ClassTable((*classes.entries, *(described[key] for key in new)))
    label_of = {name.casefold(): label for label, name in enumerate(table.names)}
    return table, np.array([label_of[key] for key in keys], np.int64)


def _rows_of(drawing: Drawing, ids: np.ndarray) -> np.ndarray:
    if len(unknown := ids[~np.isin(ids, drawing.id)]):
        raise CadvisionError(f"has no primitive {unknown[0]}, which the edits name. Save them again.")
    order = np.argsort(drawing.id)
    return order[np.searchsorted(drawing.id, ids, sorter=order)]


def scraps(drawing: Drawing, taken: np.ndarray) -> np.ndarray:
    """The mask of the symbols that keep too little of their length without the rows ``taken``."""
    symbol, kept = drawing.symbol + 1, drawing.lengths.copy()
    kept[taken] = 0
    little = np.bincount(symbol, kept) < KEPT_SHARE * np.bincount(symbol, drawing.lengths)
    return little[symbol] & (symbol > 0)
