"""The stage that turns walls drawn as wide strokes into outlines, like any other wall."""

from cadvision.analysis.request import Request
from cadvision.geometry.strokes import outline_wide_strokes
from cadvision.registry import STAGES
from cadvision.structures.plan import Plan


@STAGES.register_module()
class OutlineWideStrokes:
    """Runs once the scale is known, since nothing else tells a wall from a bold pen.

    Args:
        thickness: The least and the most that a wall has, in metres.
        widest_pen: In metres on paper.
    """

    def __init__(self, thickness: tuple[float, float] = (0.075, 0.8), widest_pen: float = 0.00075) -> None:
        self.thickness, self.widest_pen = thickness, widest_pen

    def __call__(self, plan: Plan, request: Request) -> Plan:
        least, most = (metres / plan.metres_per_unit for metres in self.thickness)
        if (paper := plan.sheet.paper) and paper.metres_per_unit:
            least = max(least, self.widest_pen / paper.metres_per_unit)
        drawing, origin = outline_wide_strokes(plan.drawing, least, most)
        return plan.replace(drawing=drawing, view_of=plan.view_of[origin])
