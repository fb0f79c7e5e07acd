"""TIFF as instruments write it: planes, floats, extra samples, channels and stacks."""

import logging
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from tifffile import EXTRASAMPLE, PHOTOMETRIC, RESUNIT

from cadvision.io.readers.image.levels import robust_range, stretched, tamed
from cadvision.io.readers.image.picture import Picture, white_of
from cadvision.io.readers.limits import UnreadableError

# Without a handler, tifffile's notes on every oddity would go to stderr.
logging.getLogger("tifffile").addHandler(logging.NullHandler())

_PER_INCH = {RESUNIT.INCH: 1.0, RESUNIT.CENTIMETER: 2.54}
_MEASURED = (PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.RGB)
_DARKEST_WHITE = 1 / 255
"""Floats that all lie below this are in some unit of their own, and not shares of white."""
_FURTHEST_OUTLIER = 100
"""In widths of the range. A "no data" value such as -1e38 would leave the rest no digits."""


def count_tiff_pages(path: Path) -> int:
    with tifffile.TiffFile(path) as file:
        return len(_pictures(file))


def read_tiff(path: Path, page: int, check_size: Callable[[int], None]) -> Picture | int:
    """The picture or, if it is made for print (1 bit, palette, CMYK, JPEG), its place in the file."""
    with tifffile.TiffFile(path) as file:
        planes = _pictures(file)[page - 1]
        first = planes[0].keyframe
        depth = len(planes) * first.samplesperpixel * first.imagedepth
        check_size(first.imagewidth * first.imagelength * math.ceil(depth / 4))
        if len(planes) == 1 and (first.photometric not in _MEASURED or first.bitspersample == 1):
            return planes[0].index
        samples = np.dstack([_samples(plane) for plane in planes])
        pixels, warnings = _colors(samples, first, separate=len(planes) > 1)
        unit = _PER_INCH.get(first.resolutionunit) if "XResolution" in first.tags else None
        dpi = (first.resolution[0] * unit, first.resolution[1] * unit) if unit else None
        return Picture(pixels, dpi, warnings).upright(first.tags.valueof("Orientation", 1))


def _pictures(file: tifffile.TiffFile) -> list[Sequence[Any]]:
    """For each picture, the directories that hold its channels. Thumbnails and masks are not pictures."""
    if not (file.is_imagej or file.is_ome or file.is_shaped or file.is_lsm):
        pages: list[Any] = list(file.pages)
        return [[p] for p in pages if not (p.index and (p.keyframe.is_reduced or p.keyframe.is_mask))]
    pictures: list[Sequence[Any]] = []
    for series in file.series:
        if series.is_truncated or any(plane is None for plane in series):
            raise UnreadableError("is a stack that does not list all its planes. Save it as separate images.")
        order, axis = np.arange(len(series))[:, None], series.axes.find("C")
        outer = series.shape[: series.ndim - series.keyframe.ndim]
        if 0 <= axis < len(outer):
            order = np.moveaxis(order.reshape(outer), axis, -1).reshape(-1, outer[axis])
        if not (pictures and series.keyframe.is_reduced):
            pictures += [[series[index] for index in channels] for channels in order.tolist()]
    return pictures


def _samples(plane: Any) -> np.ndarray:
    """H×W×C, whether the file keeps them apart or together."""
    apart, depth, height, width, together = plane.keyframe.shaped
    samples = plane.asarray(maxworkers=1).reshape(apart * depth, height, width, together)
    return np.moveaxis(samples, 0, 2).reshape(height, width, -1)


def _colors(samples: np.ndarray, page: Any, separate: bool) -> tuple[np.ndarray, tuple[str, ...]]:
    """Grey or RGB, with alpha if the file calls a sample so. Any other sample is a channel."""
    if samples.dtype.kind not in "uif" or not np.isfinite(samples).all():
        raise UnreadableError("holds NaN, infinite or complex values. Fill them in first.")
    own = samples.shape[2] - len(page.extrasamples)
    roles = {} if separate else {role: own + place for place, role in enumerate(page.extrasamples)}
    alpha = roles.get(EXTRASAMPLE.ASSOCALPHA, roles.get(EXTRASAMPLE.UNASSALPHA))
    colors = 3 if page.photometric == PHOTOMETRIC.RGB and not separate else 0
    channels = [c for c in range(samples.shape[2]) if c != alpha]
    channels = [c for c in channels if c < colors or samples[..., c].min() < samples[..., c].max()] or [0]
    warnings: tuple[str, ...] = ()
    if len(channels) > max(colors, 1):
        pixels = _composite(samples[..., channels])
        if len(channels) > 3:
            warnings = (f"Its {len(channels)} channels were mixed into one colour image.",)
    else:
        pixels = _with_white(samples[..., channels], page.bitspersample)
    white = white_of(pixels.dtype)
    if page.photometric == PHOTOMETRIC.MINISWHITE:
        pixels = white - pixels
    if alpha is None:
        return pixels, warnings
    opacity = (samples[..., [alpha]] * np.float32(white / white_of(samples.dtype))).astype(pixels.dtype)
    if EXTRASAMPLE.ASSOCALPHA in roles:
        return np.minimum(pixels, opacity) + (white - opacity), warnings
    return np.dstack([pixels, opacity]), warnings


def _with_white(samples: np.ndarray, bits: Any) -> np.ndarray:
    """Signed, 32-bit and floating-point samples have no fixed white, so they are fitted into 0 to 1."""
    if samples.dtype.name in ("uint8", "uint16"):
        return samples * np.uint8(255 // (2**bits - 1)) if bits in (2, 4) else samples
    low, high = robust_range(samples)
    if not (low >= 0 and _DARKEST_WHITE <= high <= 1):
        samples = tamed(samples.astype(np.float64), low, high, _FURTHEST_OUTLIER)
        samples = stretched(samples, min(samples.min(), 0), samples.max())
    return samples.clip(0, 1).astype(np.float32)


def _composite(samples: np.ndarray) -> np.ndarray:
    """Each channel at its own range and in its own hue: red, green and blue, if those are enough."""
    count = samples.shape[2]
    hues = np.arange(count)[:, None] * 3 / max(count, 3)
    tints = (1.5 - abs((hues - np.arange(3) + 1.5) % 3 - 1.5) * 1.5).clip(0, 1)
    tints /= tints.sum(0).clip(1)
    channels = [tamed(channel, *robust_range(channel)) for channel in np.moveaxis(samples, 2, 0)]
    return np.dstack([stretched(c, c.min(), c.max()) for c in channels]) @ tints.astype(np.float32)
