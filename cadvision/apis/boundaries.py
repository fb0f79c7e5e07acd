"""Boundary finding from Python."""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from cadvision.apis.boundary_result import BoundaryResult
from cadvision.apis.zoo import get_model, inferencer_for
from cadvision.errors import UsageError
from cadvision.io.formats import DEFAULT_BOUNDARY_MODEL, check_scale
from cadvision.io.readers.image import as_rgb, check_size, read_image
from cadvision.models.boundaries import BoundaryAttention

ImageSource = str | Path | np.ndarray


class BoundaryInferencer:
    """Loads a model once, and then serves one image a call.

    Args:
        model: A model's name, or a config file.
        weights: A checkpoint, ours or the authors'. By default the bundled weights.
    """

    def __init__(
        self,
        model: str | Path = DEFAULT_BOUNDARY_MODEL,
        weights: str | Path | None = None,
        device: str = "cpu",
    ) -> None:
        loaded = get_model(model, weights, device)
        if not isinstance(loaded, BoundaryAttention):
            raise UsageError(
                f"{model} does not find boundaries. Choose a model such as {DEFAULT_BOUNDARY_MODEL}."
            )
        self.model, self.device = loaded, device

    def __call__(
        self, source: ImageSource, scale: int = 1, progress: Callable[[int, int], None] | None = None
    ) -> BoundaryResult:
        """Find the junction field of a file, or of an H×W or H×W×C array in RGB order.

        Args:
            scale: How many times as large as the input the result's maps are drawn.
            progress: Called with the tiles done and the tiles in all.
        """
        check_scale(scale)
        if isinstance(source, str | Path):
            name, image = Path(source).stem, read_image(source, scale)
        else:
            pixels = np.asarray(source)
            check_size(math.prod(pixels.shape[:2]), scale, "The array")
            name, image = "image", as_rgb(pixels)
        maps = self.model.estimate(torch.from_numpy(image).to(self.device).movedim(-1, 0), progress)
        return BoundaryResult(name, int(scale), maps, self.model)


def find_boundaries(
    source: ImageSource,
    scale: int = 1,
    model: str | Path = DEFAULT_BOUNDARY_MODEL,
    weights: str | Path | None = None,
    device: str = "cpu",
) -> BoundaryResult:
    """Boundaries of one file or array. See :class:`BoundaryInferencer` for the arguments."""
    return inferencer_for(BoundaryInferencer, model, weights, device)(source, scale)
