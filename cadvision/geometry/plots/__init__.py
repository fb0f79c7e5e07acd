"""Undoing a plot. Sizes are in points on paper, and rows are in the order of painting."""

from cadvision.geometry.plots.unplot import Unplotted, unplot

__all__ = ["Unplotted", "unplot"]
