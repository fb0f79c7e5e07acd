"""Image files, page by page."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from cadvision.errors import CadvisionError
from cadvision.io.readers.image.picture import MAX_PIXELS, Picture, as_rgb, check_size
from cadvision.io.readers.limits import UnreadableError

SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp", ".gif", ".ppm", ".pgm", ".pbm"}
)
_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "WEBP", "GIF", "PPM")
_TIFF = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")


def count_pages(path: str | Path) -> int:
    """A TIFF's pages or slices, or an animation's frames. The channels of one picture are one page."""
    with _decoding(path):
        if _is_tiff(path):
            from cadvision.io.readers.image.tiff import count_tiff_pages

            if not (count := count_tiff_pages(Path(path))):
                raise ValueError("it has no page")
            return count
        with Image.open(path, formats=_FORMATS) as image:
            is_jpeg_with_previews = image.format == "MPO"
            return 1 if is_jpeg_with_previews else getattr(image, "n_frames", 1)


def read_picture(path: str | Path, page: int = 1, scale: int = 1, max_pixels: int = MAX_PIXELS) -> Picture:
    """One page, counted from 1, upright and with every bit that the file has.

    Args:
        scale: How many times as large its results will be drawn, which counts against ``max_pixels``.
    """
    if page != 1 and not 1 <= page <= (count := count_pages(path)):
        raise CadvisionError(f"{path}: has no such page. Its pages run from 1 to {count}.")
    check = partial(check_size, scale=scale, name=str(path), limit=max_pixels)
    with _decoding(path):
        frame = page - 1
        if _is_tiff(path):
            from cadvision.io.readers.image.tiff import read_tiff

            if isinstance(found := read_tiff(Path(path), page, check), Picture):
                return found
            frame = found
        with Image.open(path, formats=_FORMATS) as image:
            check(image.width * image.height)
            image.seek(frame)
            check(image.width * image.height)
            pixels = np.atleast_3d(_decode(image, Path(path)))
            across, down = map(float, image.info.get("dpi", (0, 0)))
            picture = Picture(pixels, (across, down) if across > 1 and down > 1 else None)
            return picture.upright(image.getexif().get(ExifTags.Base.Orientation, 1))


def read_image(path: str | Path, scale: int = 1, page: int = 1) -> np.ndarray:
    """A page as a viewer shows it: H×W×3 RGB floats in [0, 1], over white."""
    return as_rgb(read_picture(path, page, scale).pixels, str(path))


@contextmanager
def _decoding(path: str | Path) -> Iterator[None]:
    """Put the file's name on every fault. Pillow's limit on pixels gives way to ours meanwhile."""
    limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except UnreadableError as error:
        raise CadvisionError(f"{path}: {error}") from error
    except (CadvisionError, MemoryError):
        raise
    except UnidentifiedImageError as error:
        raise CadvisionError(
            f"{path}: is not an image that can be read. Save it as PNG, JPEG or TIFF."
        ) from error
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise CadvisionError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error
    except Exception as error:  # Each codec has types of its own.
        raise CadvisionError(f"{path}: is damaged ({error}). Save or copy it again.") from error
    finally:
        Image.MAX_IMAGE_PIXELS = limit


def _is_tiff(path: str | Path) -> bool:
    with open(path, "rb") as file:
        return file.read(4) in _TIFF


def _decode(image: Image.Image, path: Path) -> np.ndarray:
    deep_color = image.mode in ("RGB", "RGBA") and _has_16_bits(image)
    image.load()  # this also turns a TIFF upright, and drops its orientation tag
    if deep_color:  # Pillow keeps only the upper 8 bits of these
        pixels = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)
        if pixels is None:
            raise ValueError("its 16-bit samples cannot be decoded")
        return pixels[..., [2, 1, 0, 3][: pixels.shape[2]]]
    if image.mode.startswith("I"):
        pixels = np.asarray(image).astype(np.uint16)
        pixels[pixels == image.info.get("transparency", -1)] = 65535
        return pixels
    if image.mode == "F":
        return np.asarray(image)
    mode = ("L" if image.mode in ("1", "L", "LA") else "RGB") + "A" * image.has_transparency_data
    return np.asarray(image if image.mode == mode else image.convert(mode))


def _has_16_bits(image: Image.Image) -> bool:
    if image.format not in ("PNG", "PPM") or not image.tile:  # type: ignore[attr-defined]
        return False
    layout = image.tile[0].args  # type: ignore[attr-defined]
    return ";16" in str(layout) or (image.format == "PPM" and layout[-1] == 65535)
