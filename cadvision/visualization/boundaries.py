"""The picture of a boundary sample."""

import numpy as np

from cadvision.structures.boundary_sample import BoundarySample


def compare_boundaries(data_sample: BoundarySample) -> np.ndarray:
    """The input and the smoothed image, then the true and the predicted boundaries, side by side.

    Without a prediction, the clean image stands for the smoothed one.
    """
    lines = [data_sample.gt_boundaries.float().mean(0)]
    if "pred_boundaries" in data_sample:
        lines.append(data_sample.pred_boundaries)
    smooth = data_sample.get("pred_smooth", data_sample.gt_clean)
    panels = [data_sample.image, smooth, *(1 - line.expand(3, -1, -1) for line in lines)]
    gap = ((0, 0), (2, 2), (0, 0))
    framed = [np.pad(panel.movedim(0, -1).cpu().numpy(), gap, constant_values=0.5) for panel in panels]
    return (np.hstack(framed).clip(0, 1) * 255).round().astype(np.uint8)
