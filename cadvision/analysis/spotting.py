"""The stage that runs the spotter."""

import numpy as np

from cadvision.analysis.request import Request
from cadvision.registry import STAGES
from cadvision.structures.classes import BACKGROUND
from cadvision.structures.plan import Plan


@STAGES.register_module()
class SpotSymbols:
    """Labels the primitives of the plans, and leaves the rest as background.

    Plans of one scale go through the model together, so that votes over layers and blocks span them.
    """

    def __call__(self, plan: Plan, request: Request) -> Plan:
        count = len(plan.drawing)
        label, symbol, score = np.full(count, BACKGROUND), np.full(count, -1), np.ones(count)
        counted = np.isin(plan.view_of, [view.id for view in plan.plans])
        for unit in np.unique(plan.units[counted]).tolist():
            rows = np.flatnonzero(counted & (plan.units == unit))
            found = request.model.spot(
                plan.drawing.take(rows).replace(metres_per_unit=unit), request.progress
            )
            label[rows], score[rows] = found.label, found.score
            symbol[rows] = np.where(found.symbol < 0, -1, found.symbol + symbol.max() + 1)
        labelled = plan.drawing.replace(
            classes=request.model.classes, label=label, symbol=symbol, score=score
        )
        return plan.replace(drawing=labelled)
