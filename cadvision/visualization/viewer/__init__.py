"""A labelled drawing as one HTML file that needs no network."""

from cadvision.visualization.viewer.page import write_viewer

__all__ = ["write_viewer"]
