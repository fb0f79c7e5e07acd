"""The maps that one image's junction field gives, cut back to the image."""

from dataclasses import dataclass, replace

import numpy as np
from torch import Tensor

from cadvision.ops.render import render
from cadvision.ops.ridges import BOUNDARY_WIDTH, Ridges, find_ridges
from cadvision.structures.junction_field import JunctionField


@dataclass(frozen=True)
class FieldMaps:
    """Every method renders anew, at ``scale`` samples to a pixel.

    Attributes:
        padded: 1×3×H'×W', the image with a patch radius added above and to the left, in which ``field`` lies.
        shape: Height and width of the image itself.
    """

    field: JunctionField
    padded: Tensor
    shape: tuple[int, int]

    def smooth(self, scale: int = 1) -> np.ndarray:
        """H×W×3."""
        return np.moveaxis(self._render("features", scale), 0, -1)

    def distance(self, scale: int = 1) -> np.ndarray:
        """H×W input pixels to the nearest boundary."""
        return self._render("distance", scale)

    def disagreement(self, scale: int = 1) -> np.ndarray:
        """H×W variance of the boundary among the patches over each pixel."""
        return self._render("boundary", scale, variance=True)

    def ridges(self, scale: int = 1) -> Ridges:
        flat = (self.padded == self.padded[..., :1, :1]).all()  # nothing to stretch, and nothing to find
        return find_ridges(self._render("boundary", scale) * float(not flat), scale)

    def _render(self, name: str, scale: int, variance: bool = False) -> np.ndarray:
        field = replace(self.field, grid=replace(self.field.grid, boundary_width=BOUNDARY_WIDTH))
        maps = render(field, self.padded, [name], [name] * variance, scale)
        start, (height, width) = field.grid.radius * scale, self.shape
        values = maps[f"{name}_variance" if variance else name][0]
        return values[..., start : start + height * scale, start : start + width * scale].cpu().numpy()
