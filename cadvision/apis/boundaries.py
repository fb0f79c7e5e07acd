"""Boundary finding from Python."""

import math
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from cadvision.apis.boundary_result import BoundaryResult, Original
from cadvision.apis.zoo import get_model, inferencer_for
from cadvision.errors import UsageError
from cadvision.io.formats import DEFAULT_BOUNDARY_MODEL, check_scale
from cadvision.io.readers.image import Picture, as_rgb, check_size, count_pages, read_picture
from cadvision.io.readers.image.levels import robust_range, tamed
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
        self,
        source: ImageSource,
        scale: int = 1,
        progress: Callable[[int, int], None] | None = None,
        page: int | None = None,
    ) -> BoundaryResult:
        """Find the junction field of a file, or of an H×W or H×W×C array in RGB order.

        Args:
            scale: How many times as large as the input the result's maps are drawn.
            progress: Called with the tiles done and the tiles in all.
            page: Of a file with several, from 1. Left out, it is the first, with a warning if there are more.
        """
        check_scale(scale)
        if isinstance(source, str | Path):
            path, pages = Path(source), count_pages(source)
            if page is None and pages > 1:
                warnings.warn(f"{source}: read the first of {pages} pages. Pass page=N.", stacklevel=2)
            picture = read_picture(source, 1 if page is None else page, scale)
            image = as_rgb(picture.pixels, str(source))
        else:
            path, pages, picture = Path("image"), 1, Picture(np.asarray(source))
            check_size(math.prod(picture.pixels.shape[:2]), scale, "The array")
            image = as_rgb(picture.pixels)
        low, high = robust_range(image)
        seen = tamed(image, low, high)
        places = np.nonzero((seen != image).any(2))
        original = Original(
            path, page or 1, pages, picture.pixels.itemsize > 1, (low, high), places, image[places]
        )
        tensor = torch.from_numpy(seen).to(self.device).movedim(-1, 0)
        least, most = (end.clamp(low, high) for end in self.model.value_range(tensor[None]))
        maps = self.model.estimate(tensor, progress, (least, most))
        return BoundaryResult(path.stem, int(scale), maps, self.model, original, picture.warnings)


def find_boundaries(
    source: ImageSource,
    scale: int = 1,
    model: str | Path = DEFAULT_BOUNDARY_MODEL,
    weights: str | Path | None = None,
    device: str = "cpu",
    page: int | None = None,
) -> BoundaryResult:
    """Boundaries of one file or array. See :class:`BoundaryInferencer` for the arguments."""
    return inferencer_for(BoundaryInferencer, model, weights, device)(source, scale, page=page)
