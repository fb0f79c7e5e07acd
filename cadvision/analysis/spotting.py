"""The stage that runs the spotter."""

from collections.abc import Sequence

import numpy as np

from cadvision.analysis.names import tipped
from cadvision.analysis.request import Request
from cadvision.registry import STAGES
from cadvision.structures.classes import BACKGROUND
from cadvision.structures.drawing import Drawing
from cadvision.structures.plan import Plan
from cadvision.structures.sheet import Text


@STAGES.register_module()
class SpotSymbols:
    """Labels the primitives of the plans, and leaves the rest as background.

    Plans of one scale go through the model together, so that votes over layers and blocks span them.
    """

    def __call__(self, plan: Plan, request: Request) -> Plan:
        count = len(plan.drawing)
        label, symbol, score = np.full(count, BACKGROUND), np.full(count, -1), np.ones(count)
        for unit in np.unique(plan.units[plan.counted]).tolist():
            rows = np.flatnonzero(plan.counted & (plan.units == unit))
            found = _spot(plan.drawing.take(rows).replace(metres_per_unit=unit), plan.sheet.texts, request)
            label[rows], score[rows] = found.label, found.score
            symbol[rows] = np.where(found.symbol < 0, -1, found.symbol + symbol.max() + 1)
        labelled = plan.drawing.replace(
            classes=request.model.classes, label=label, symbol=symbol, score=score
        )
        return plan.replace(drawing=labelled)


def _spot(drawing: Drawing, texts: Sequence[Text], request: Request) -> Drawing:
    """Names come between the network and its grouping, in a model that keeps those apart."""
    model = request.model
    if request.ignore_names or not hasattr(model, "grouper"):
        return model.spot(drawing, request.progress)
    sheet = model.place(drawing)
    scores, centres = model.score(sheet, request.progress)
    return model.grouper(sheet, tipped(scores, drawing.replace(classes=model.classes), texts), centres)
