"""The scale: every candidate is scored with every cue, and none can veto alone."""

from cadvision.analysis.scale.stages import FindScale, ScaleEachPlan

__all__ = ["FindScale", "ScaleEachPlan"]
