"""Images as H×W×3 RGB floats in [0, 1]."""

import math
import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from cadvision.errors import CadvisionError

MAX_PIXELS = 120_000_000
SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp", ".gif", ".ppm", ".pgm", ".pbm"}
)
_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "WEBP", "GIF", "PPM")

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


def read_image(path: str | Path, scale: int = 1) -> np.ndarray:
    """The picture as a viewer shows it: upright, over white, and with every bit that the file has.

    Args:
        scale: How many times as large its results will be drawn, which counts against the limit on pixels.
    """
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            check_size(image.width * image.height, scale, str(path))
            pixels = _decode(image, Path(path))
    except Image.DecompressionBombError as error:
        raise CadvisionError(_too_large(str(path))) from error
    except UnidentifiedImageError as error:
        raise CadvisionError(
            f"{path}: is not an image that can be read. Save it as PNG, JPEG or TIFF."
        ) from error
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise CadvisionError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error
    except (OSError, ValueError, SyntaxError, TypeError, EOFError, cv2.error) as error:
        raise CadvisionError(f"{path}: is damaged ({error}). Save or copy it again.") from error
    if pixels.dtype.kind != "u" and pixels.dtype != bool and np.isfinite(pixels).all():
        low, high = min(float(pixels.min()), 0), max(float(pixels.max()), 1)
        pixels = (pixels.astype(np.float32) - low) / (
            high - low
        )  # signed and float files have no fixed white
    return as_rgb(pixels, str(path))


def check_size(pixels: int, scale: int, name: str) -> None:
    if pixels > MAX_PIXELS:
        raise CadvisionError(_too_large(name))
    if pixels * scale**2 > MAX_PIXELS:
        most = math.isqrt(MAX_PIXELS // pixels)
        raise CadvisionError(
            f"{name}: gives over {MAX_PIXELS:,} pixels at scale {scale}. Use a scale up to {most}."
        )


def _too_large(name: str) -> str:
    return f"{name}: has over {MAX_PIXELS:,} pixels. Crop it or scale it down."


def _decode(image: Image.Image, path: Path) -> np.ndarray:
    deep_color = image.mode in ("RGB", "RGBA") and _has_16_bits(image)
    image.load()  # this also turns a TIFF upright, as OpenCV does, and drops its orientation tag
    if deep_color:  # Pillow keeps only the upper 8 bits of these
        pixels = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)
        if pixels is None:
            raise ValueError("its 16-bit samples cannot be decoded")
        pixels = pixels[..., [2, 1, 0, 3][: pixels.shape[2]]]
    elif image.mode.startswith(("I", "F")):
        pixels = np.asarray(image)
        if image.format == "PPM" and image.mode == "I":
            pixels = pixels.astype(np.uint16)
        if "transparency" in image.info:
            pixels = np.where(pixels == image.info["transparency"], 65535, pixels)
    else:
        pixels = np.asarray(image.convert("RGBA" if image.has_transparency_data else "RGB"))
    swap, flips = _ORIENTATIONS.get(image.getexif().get(ExifTags.Base.Orientation, 1), (False, ()))
    return np.flip(pixels.swapaxes(0, 1) if swap else pixels, flips)


def _has_16_bits(image: Image.Image) -> bool:
    if image.format not in ("PNG", "TIFF", "PPM"):
        return False
    layout = image.tile[0].args  # type: ignore[attr-defined]
    return ";16" in str(layout) or (image.format == "PPM" and layout[-1] == 65535)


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
