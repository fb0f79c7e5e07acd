"""The stage that decides the scale."""

from cadvision.analysis.request import Request
from cadvision.analysis.unit_rules import doubt_about, infer_unit
from cadvision.registry import STAGES
from cadvision.structures.plan import Plan
from cadvision.structures.scale import Scale
from cadvision.structures.units import metres_per, unit_name


@STAGES.register_module()
class FindScale:
    def __call__(self, plan: Plan, request: Request) -> Plan:
        if request.units is None:
            metres, reason = infer_unit(plan.sheet, request.model)
        else:
            paper = plan.sheet.paper.metres_per_unit if plan.sheet.paper else None
            metres, reason = metres_per(request.units, paper), "as given"
        scale = Scale(metres, unit_name(metres), reason, True)
        return plan.replace(scale=scale, notes=[*plan.notes, *doubt_about(plan.drawing, metres)])
