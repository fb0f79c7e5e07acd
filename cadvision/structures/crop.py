"""A square cut out of a drawing, as data sets hold them."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from cadvision.structures.drawing import Drawing


@dataclass(frozen=True, eq=False, kw_only=True)
class Crop(Drawing):
    """A drawing that a model takes as it lies, in one piece if it fits. It is not a page: see ``Sheet``.

    Attributes:
        frame: ``(x0, y0, x1, y1)`` of the cut. Primitives may reach beyond it, and ``transform`` leaves it.
    """

    frame: tuple[float, ...]

    @classmethod
    def of(cls, drawing: Drawing, frame: Any) -> Self:
        shared = {field.name: getattr(drawing, field.name) for field in fields(Drawing)}
        return cls(**shared, frame=tuple(map(float, frame)))

    @property
    def extent(self) -> np.ndarray:
        return np.array(self.frame)

    def in_metres(self) -> Self:
        scaled, scale = super().in_metres(), self.metres_per_unit or 1.0
        return scaled if scaled is self else scaled.replace(frame=tuple(side * scale for side in self.frame))
