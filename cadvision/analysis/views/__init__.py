"""The drawings on a sheet, and which of them are floor plans."""

from cadvision.analysis.views.stages import FindViews, NameViews, ReadLettering

__all__ = ["FindViews", "NameViews", "ReadLettering"]
