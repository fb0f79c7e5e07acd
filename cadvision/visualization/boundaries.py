"""What ``tools/test.py`` writes for a boundary sample. Paths come without an ending."""

from pathlib import Path

import numpy as np

from cadvision.io.formats import BOUNDARY_ENDINGS
from cadvision.io.writers.png import write_png
from cadvision.structures.boundary_sample import BoundarySample


def save_prediction(data_sample: BoundarySample, path: Path) -> None:
    """The same two files as ``cadvision boundaries``."""
    for ending, image in zip(
        BOUNDARY_ENDINGS["png"], (data_sample.pred_boundaries, data_sample.pred_smooth.movedim(0, -1))
    ):
        write_png(path.with_name(path.name + ending), image.cpu().numpy())


def draw_comparison(data_sample: BoundarySample, path: Path) -> None:
    """The input and the smoothed image, then the true and the predicted boundaries, side by side."""
    lines = (data_sample.gt_boundaries.float().mean(0), data_sample.pred_boundaries)
    panels = [data_sample.image, data_sample.pred_smooth, *(1 - line.expand(3, -1, -1) for line in lines)]
    gap = ((0, 0), (2, 2), (0, 0))
    framed = [np.pad(panel.movedim(0, -1).cpu().numpy(), gap, constant_values=0.5) for panel in panels]
    write_png(path.with_name(f"{path.name}.png"), np.hstack(framed))
