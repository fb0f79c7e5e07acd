"""One of the drawings on a sheet."""

from dataclasses import dataclass

from cadvision.structures.scale import Scale
from cadvision.structures.sheet import Box

PLAN, OTHER = "plan", "other"
_SURE_PLAN, _SURE_OTHER = 0.7, 0.2
CELL_KINDS = (None, PLAN, OTHER)
"""What a spot on a sheet can lie in."""


@dataclass(frozen=True)
class View:
    """Only what lies in a view of the kind ``PLAN`` is counted.

    Attributes:
        id: Its place in ``Plan.views``.
        kind: ``PLAN``, or ``OTHER`` for a section, an elevation, a detail, a legend or a title block.
        scale: Its own, where that is not the sheet's.
        belief: The probability that it is a plan.
    """

    id: int
    kind: str
    box: Box
    title: str = ""
    scale: Scale | None = None
    belief: float = 1.0

    @property
    def is_plan(self) -> bool:
        return self.kind == PLAN

    @property
    def doubt(self) -> str:
        """What every output says if its kind is not sure."""
        if self.belief >= _SURE_PLAN if self.is_plan else self.belief <= _SURE_OTHER:
            return ""
        fate = (
            "may not be a floor plan, and was counted"
            if self.is_plan
            else "may be a floor plan, and was left out"
        )
        return f"{self.name}: {fate}. Check it in the viewer."

    @property
    def name(self) -> str:
        return self.title or f"{'plan' if self.is_plan else 'view'} {self.id}"
