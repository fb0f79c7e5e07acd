"""Arrays as PNG files."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from cadvision.io.files import whole_file


def write_png(path: Path, image: np.ndarray, deep: bool = False) -> None:
    """Write H×W or H×W×3 values in [0, 1] with 8 bits or, if ``deep``, 16."""
    values = image.clip(0, 1).astype(np.float32, copy=False)
    with whole_file(path) as scratch:
        if deep:  # Pillow cannot write 16 bits of colour.
            pixels = np.atleast_3d(values * 65535 + 0.5).astype(np.uint16)[..., ::-1]
            scratch.write_bytes(cv2.imencode(".png", pixels)[1].data)
        else:
            Image.fromarray(cv2.convertScaleAbs(values, alpha=255)).save(scratch, compress_level=2)
