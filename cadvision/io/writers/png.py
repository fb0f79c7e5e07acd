"""Arrays as PNG files."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from cadvision.io.files import whole_file


def write_png(path: Path, image: np.ndarray) -> None:
    """Write H×W or H×W×3 values in [0, 1] with 8 bits."""
    pixels = cv2.convertScaleAbs(image.clip(0, 1).astype(np.float32, copy=False), alpha=255)
    with whole_file(path) as scratch:
        Image.fromarray(pixels).save(scratch, compress_level=2)
