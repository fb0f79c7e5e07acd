"""Predicted boundaries as PNG files."""

from pathlib import Path

import numpy as np
import torch
from PIL import Image

from cadvision.errors import CadvisionError
from cadvision.evaluation.predictions.files import first_file
from cadvision.io.formats import BOUNDARY_ENDINGS
from cadvision.io.writers.png import write_png
from cadvision.structures.boundary_sample import BoundarySample

_BOUNDARIES, _SMOOTH = BOUNDARY_ENDINGS["png"]


def save(data_sample: BoundarySample, stem: Path) -> None:
    """The same two files as ``cadvision boundaries``, with 16 bits so that no threshold sees a change."""
    write_png(Path(f"{stem}{_BOUNDARIES}"), data_sample.pred_boundaries.cpu().numpy(), deep=True)
    write_png(Path(f"{stem}{_SMOOTH}"), data_sample.pred_smooth.movedim(0, -1).cpu().numpy())


def load(data_sample: BoundarySample, stem: Path) -> None:
    path = first_file(stem, (_BOUNDARIES, ".png"))
    try:
        with Image.open(path) as image:  # not read_image: confidences must not be stretched
            deep = image.mode.startswith("I")
            confidence = np.asarray(image if deep else image.convert("L")) / (65535 if deep else 255)
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise CadvisionError(f"{path}: is not a readable PNG. Save it again.") from error
    height, width = data_sample.gt_boundaries.shape[1:]
    if confidence.shape != (height, width):
        raise CadvisionError(f"{path}: is not {width}×{height}, as its truth is. Save it at that size.")
    data_sample.pred_boundaries = torch.from_numpy(confidence)
