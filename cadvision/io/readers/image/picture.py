"""One decoded page, and arrays as H×W×3 RGB floats with white at 1."""

import math
from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from cadvision.errors import CadvisionError
from cadvision.io.readers.image.levels import stretched

MAX_PIXELS = 120_000_000

# EXIF orientation → whether to swap the axes, then the axes to flip.
_ORIENTATIONS = {
    2: (False, (1,)),
    3: (False, (0, 1)),
    4: (False, (0,)),
    5: (True, ()),
    6: (True, (1,)),
    7: (True, (0, 1)),
    8: (True, (0,)),
}


@dataclass(frozen=True)
class Picture:
    """A page with no more memory than its file calls for.

    Attributes:
        pixels: H×W×C grey, grey and alpha, RGB or RGBA. uint8, uint16, or floats with white at 1.
        dpi: Across and down, as the file claims. Programs write 72 or 96 when they do not know.
        warnings: What the user should know about how it was read.
    """

    pixels: np.ndarray
    dpi: tuple[float, float] | None = None
    warnings: tuple[str, ...] = ()

    def upright(self, orientation: int) -> Self:
        swap, flips = _ORIENTATIONS.get(orientation, (False, ()))
        pixels = np.flip(self.pixels.swapaxes(0, 1) if swap else self.pixels, flips)
        return replace(self, pixels=pixels, dpi=self.dpi and (self.dpi[::-1] if swap else self.dpi))

    def as_bytes(self) -> np.ndarray:
        """H×W grey or H×W×3 RGB uint8, over white. Of deeper samples the brightest is white."""
        color = self.pixels[..., : 1 if self.pixels.shape[2] < 3 else 3]
        if color.dtype != np.uint8:
            color = (stretched(color, 0, color.max()) * 255).round().astype(np.uint8)
        if self.pixels.shape[2] in (2, 4):
            alpha = cv2.convertScaleAbs(self.pixels[..., -1], alpha=255 / white_of(self.pixels.dtype))
            ink = [cv2.multiply(~color[..., i], alpha, scale=1 / 255) for i in range(color.shape[2])]
            color = 255 - np.dstack(ink)
        return np.ascontiguousarray(color[..., 0] if color.shape[2] == 1 else color)


def white_of(dtype: np.dtype) -> int:
    return np.iinfo(dtype).max if dtype.kind == "u" else 1


def check_size(pixels: int, scale: int, name: str, limit: int = MAX_PIXELS) -> None:
    if pixels > limit:
        raise CadvisionError(f"{name}: has over {limit:,} pixels. Crop it or scale it down.")
    if pixels * scale**2 > limit:
        most = math.isqrt(limit // pixels)
        raise CadvisionError(
            f"{name}: gives over {limit:,} pixels at scale {scale}. Use a scale up to {most}."
        )


def as_rgb(pixels: np.ndarray, name: str = "The array") -> np.ndarray:
    """Grey, grey and alpha, RGB or RGBA pixels of booleans, 8 or 16 bits, or floats with white at 1."""
    if pixels.ndim == 2:
        pixels = pixels[..., None]
    if pixels.ndim != 3 or pixels.shape[2] > 4 or not pixels.size:
        raise CadvisionError(
            f"{name} has the shape {pixels.shape}. Pass H×W, or H×W×C with up to 4 channels."
        )
    if pixels.dtype.kind not in "fb" and pixels.dtype.name not in ("uint8", "uint16"):
        raise CadvisionError(f"{name} holds {pixels.dtype}. Pass uint8, uint16, or floats with white at 1.")
    image = pixels.astype(np.float32, order="C")
    if pixels.dtype.kind == "u":
        image /= np.iinfo(pixels.dtype).max
    elif not np.isfinite(image).all():
        raise CadvisionError(f"{name}: holds NaN or infinite values. Fill them in first.")
    elif image.max() > 16:  # noise may stray past white, but not this far
        raise CadvisionError(f"{name} holds floats up to {image.max():g}. Divide them so that white is 1.")
    if image.shape[2] in (2, 4):
        image = 1 - image[..., -1:] * (1 - image[..., :-1])
    return image if image.shape[2] == 3 else image.repeat(3, 2)
