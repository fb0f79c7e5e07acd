"""The maps that one image's junction field gives, cut back to the image."""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
from torch import Tensor

from cadvision.ops.render import render
from cadvision.structures.junction_field import JunctionField
from cadvision.tracing.ridges import BOUNDARY_WIDTH, Ridges, find_ridges


@dataclass(frozen=True)
class FieldMaps:
    """Every method renders anew, at ``scale`` samples to a pixel.

    Attributes:
        fields: One estimate or more, whose maps are averaged.
        padded: 1×3×H'×W', the image with a patch radius added above and to the left, in which the fields lie.
        shape: Height and width of the image itself.
    """

    fields: list[JunctionField]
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

    def ridges(self, scale: int = 1, calm: bool = False) -> Ridges:
        flat = (self.padded == self.padded[..., :1, :1]).all()  # nothing to stretch, and nothing to find
        return find_ridges(self._render("boundary", scale) * float(not flat), scale, calm)

    def _render(self, name: str, scale: int, variance: bool = False) -> np.ndarray:
        grid, (height, width) = replace(self.fields[0].grid, boundary_width=BOUNDARY_WIDTH), self.shape
        key, start = f"{name}_variance" if variance else name, grid.radius * scale
        maps = (
            render(replace(f, grid=grid), self.padded, [name], [name] * variance, scale)[key]
            for f in self.fields
        )
        mean = reduce(Tensor.add_, maps).div_(len(self.fields))
        return mean[0, ..., start : start + height * scale, start : start + width * scale].cpu().numpy()
