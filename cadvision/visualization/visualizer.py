"""Pictures of data samples, for TensorBoard and the other backends."""

from functools import singledispatchmethod
from typing import Any

import mmengine.visualization
import numpy as np

from cadvision.registry import VISUALIZERS
from cadvision.structures.boundary_sample import BoundarySample
from cadvision.structures.samples import SpottingSample
from cadvision.visualization.boundaries import compare_boundaries
from cadvision.visualization.spotting import compare_drawings


@VISUALIZERS.register_module()
class Visualizer(mmengine.visualization.Visualizer):
    """Shows a sample's truth beside its prediction, if it has one. A subclass overrides ``picture``."""

    @singledispatchmethod
    def picture(self, data_sample: Any) -> np.ndarray | None:
        """H×W×3 bytes of RGB, or None for a kind of sample that has no picture."""
        return None

    @picture.register
    def _drawings(self, data_sample: SpottingSample) -> np.ndarray:
        return compare_drawings(data_sample)

    @picture.register
    def _boundaries(self, data_sample: BoundarySample) -> np.ndarray:
        return compare_boundaries(data_sample)

    def add_datasample(  # type: ignore[override]
        self, name: str, image: np.ndarray | None, data_sample: Any = None, step: int = 0, **_: Any
    ) -> None:
        """``image`` is not needed: a sample holds all that is drawn."""
        if (picture := self.picture(data_sample)) is not None:
            self.add_image(name, picture, step)
