"""Whole generated sheets: plans among sections, elevations, details, legends, frames and text."""

from cadvision.datasets.sheets.dataset import GeneratedSheets, GlimpseSheet, PackSheet

__all__ = ["GeneratedSheets", "GlimpseSheet", "PackSheet"]
