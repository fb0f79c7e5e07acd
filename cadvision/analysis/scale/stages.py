"""The stages that decide the scale."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import TypeVar

import numpy as np
import shapely

from cadvision.analysis.notation import noted_ratio
from cadvision.analysis.request import Request
from cadvision.analysis.scale import printed, sizes
from cadvision.analysis.scale.candidates import Candidate, candidates
from cadvision.analysis.scale.cue import Cue
from cadvision.analysis.scale.decision import SAME, Weighing
from cadvision.analysis.scale.looks import looks
from cadvision.analysis.scale.recognition import recognition
from cadvision.geometry.lettered_spans import Lines
from cadvision.ops.glimpses import Ink
from cadvision.registry import STAGES
from cadvision.structures.plan import Plan
from cadvision.structures.scale import Scale
from cadvision.structures.sheet import Point, Sheet
from cadvision.structures.units import metres_per, scale_name, unit_name
from cadvision.structures.view import View

Item = TypeVar("Item")
_FAR_APART, _WORTH_A_TRIAL = 0.5, 0.01
"""The spotter is asked if a scale that differs this much in its logarithm is still this likely."""
_ENLARGED = (0.2, 0.25, 0.5, 2, 4, 5)
_NARROWEST_PLAN, _LONGEST_LINES = 1.0, 150.0  # metres


def _cues_on(sheet: Sheet, request: Request) -> list[Cue]:
    drawing, lines = sheet.drawing, Lines(sheet.drawing)
    return [
        printed.dimensions(sheet, lines),
        printed.areas(sheet, lines),
        printed.room_sizes(sheet, lines),
        sizes.swings(drawing),
        looks(request.surveyor, Ink.of(drawing)),
        sizes.walls(drawing),
    ]


def _scale_of(sheet: Sheet, request: Request, *also: Candidate) -> Scale:
    cues = _cues_on(sheet, request)
    listed, density = candidates(sheet)
    if not any(cues) and sheet.paper:  # With nothing to go by, a page is taken to show 20 m.
        listed.append(Candidate(20 / max(sheet.paper.box[2] - sheet.paper.box[0], 1e-3), 0.1))
    weighing = Weighing([*listed, *also], density, cues)
    scale, trials = weighing.scale(sheet.paper_unit), weighing.likeliest(3, _FAR_APART)
    if any(cues) and (trials[1][1] > _WORTH_A_TRIAL or not (scale.sure or sheet.paper)):
        cues.append(recognition(request.model, sheet.drawing, [metres for metres, _ in trials]))
        scale = Weighing([*listed, *also], density, cues).scale(sheet.paper_unit)
    if sheet.header_unit and not math.isclose(sheet.header_unit, scale.metres_per_unit):
        return replace(scale, reason=f"{scale.reason}, though the header says {unit_name(sheet.header_unit)}")
    return scale


@STAGES.register_module()
class FindScale:
    """Writes ``scale``: the one that is given or stated, or else the likeliest for the sheet as a whole."""

    def __call__(self, plan: Plan, request: Request) -> Plan:
        sheet = plan.sheet
        if request.units is not None:
            metres = metres_per(request.units, sheet.paper_unit)
            plan = plan.replace(scale=Scale(metres, scale_name(metres, sheet.paper_unit), "as given", True))
            return plan.replace(notes=[*plan.notes, *_doubts(plan)])
        if sheet.drawing.metres_per_unit is not None:
            return plan
        return plan.replace(scale=_scale_of(sheet, request))


def _doubts(plan: Plan) -> list[str]:
    x0, y0, x1, y1 = plan.drawing.bounds * plan.metres_per_unit
    longest = np.quantile(plan.drawing.lengths, 0.9) * plan.metres_per_unit if len(plan.drawing) else 0
    if not len(plan.drawing) or (max(x1 - x0, y1 - y0) >= _NARROWEST_PLAN and longest <= _LONGEST_LINES):
        return []
    return [f"Its longer lines now measure {longest:.3g} m, which is unlike a floor plan. Check the unit."]


@STAGES.register_module()
@dataclass(frozen=True)
class ScaleEachPlan:
    """Decides again from each plan alone, free of details at other scales and with any lettering since read.

    The sheet's scale becomes that of the plans that hold most of the drawing. Any other keeps its own.

    Attributes:
        loyalty: The odds, against 1 for all the usual scales, that a plan has the scale of the main one.
    """

    loyalty: float = 30.0

    def __call__(self, plan: Plan, request: Request) -> Plan:
        if request.units is not None or plan.sheet.drawing.metres_per_unit is not None or not plan.plans:
            return plan
        if len(plan.views) == 1 and plan.counted.mean() > 0.9 and plan.sheet.paper is None:
            return plan  # There is nothing new to go by.
        together = _part_of(plan, plan.plans)
        main = _scale_of(together, request)
        views = [
            replace(view, scale=self._own_scale(_part_of(plan, [view]), main, request))
            if view.is_plan and len(plan.plans) > 1
            else view
            for view in plan.views
        ]
        return plan.replace(scale=main, views=views)

    def _own_scale(self, sheet: Sheet, main: Scale, request: Request) -> Scale | None:
        same = main.metres_per_unit
        also = [
            Candidate(same, self.loyalty),
            *(Candidate(same * factor, 0.5, exact=True) for factor in _ENLARGED),
        ]
        own = _scale_of(sheet.replace(header_unit=None), request, *also)
        if abs(np.log(own.metres_per_unit / same)) <= SAME:
            return None
        return replace(own, sure=own.sure and main.sure)


def _part_of(plan: Plan, views: Sequence[View]) -> Sheet:
    """These views' primitives, with the lettering that is nearer to them than to any other view."""
    sheet, ids = plan.sheet, [view.id for view in views]
    tree = shapely.STRtree([shapely.box(*view.box) for view in plan.views])

    def own(items: Sequence[Item], places: Sequence[Point]) -> list[Item]:
        nearest = tree.nearest(shapely.points(np.reshape(places, (-1, 2))))
        return list(compress(items, np.isin(nearest, ids)))

    notes = [text for text in sheet.texts if noted_ratio(text.text)]
    texts = own(sheet.texts, [text.centre for text in sheet.texts])
    paper = sheet.paper
    if paper:
        centres = shapely.centroid(tree.geometries[ids])
        showing = [port for port in paper.viewports if shapely.box(*port.box).contains(centres).any()]
        paper = replace(paper, viewports=showing)
    return sheet.replace(
        drawing=sheet.drawing.take(np.isin(plan.view_of, ids)),
        texts=texts if set(notes) & set(texts) else [*texts, *notes],  # else the title block's note holds
        dimensions=own(sheet.dimensions, [dimension.start for dimension in sheet.dimensions]),
        paper=paper,
    )
