"""The last step of every boundary pipeline."""

import numpy as np
import torch

from cadvision.registry import TRANSFORMS
from cadvision.structures.boundary_sample import BoundarySample


@TRANSFORMS.register_module()
class PackBoundaryInputs:
    """Reads ``name``, ``img``, ``gt_clean``, ``gt_distance``, ``gt_corners`` and ``gt_boundaries``."""

    def __call__(self, sample: dict) -> dict:
        image, clean = (np.ascontiguousarray(sample[key].transpose(2, 0, 1)) for key in ("img", "gt_clean"))
        truth = {key: torch.from_numpy(sample[key]) for key in ("gt_distance", "gt_corners", "gt_boundaries")}
        packed = BoundarySample(metainfo={"name": sample["name"]}, gt_clean=torch.from_numpy(clean), **truth)
        return {"inputs": torch.from_numpy(image), "data_samples": packed}
