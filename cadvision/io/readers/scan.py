"""Scans, screenshots and exported pictures, traced into a sheet. Its unit is the pixel."""

from functools import partial
from pathlib import Path

import cv2
import numpy as np

from cadvision.io.readers.image import count_pages, read_picture
from cadvision.io.readers.limits import check_size
from cadvision.io.readers.reading import reading
from cadvision.structures.sheet import Paper, Sheet, Text
from cadvision.tracing.page import trace_page
from cadvision.tracing.page_lettering import PageLettering

__all__ = ["count_pages", "read_scan", "sheet_from_pixels"]

MAX_PIXELS = 300_000_000
BELIEVABLE_DPI = (99, 2400)
SCREEN_DPI = (120, 144, 192)  # As with 72 and 96, programs write these when they know of no paper.
MOST_OBLONG = 4.2  # ratio of a pixel's sides, as in a fax
INCH = 0.0254


def read_scan(path: Path, page: int = 1) -> Sheet:
    picture = read_picture(path, page, max_pixels=MAX_PIXELS)
    pixels, warnings = picture.as_bytes(), list(picture.warnings)
    across, down = picture.dpi or (1, 1)
    del picture
    with reading(path):
        if 1.02 < max(across, down) / min(across, down) < MOST_OBLONG:
            pixels, across = _with_square_pixels(pixels, across, down), max(across, down)
            height, width = pixels.shape[:2]
            warnings.append(
                f"Its pixels are oblong: positions are those of a copy stretched to {width}×{height}."
            )
        believable = BELIEVABLE_DPI[0] <= across <= BELIEVABLE_DPI[1] and round(across) not in SCREEN_DPI
        sheet = sheet_from_pixels(pixels, paper_metres=INCH / across if believable else None)
    return sheet.replace(page=page, pages=count_pages(path), warnings=[*warnings, *sheet.warnings])


def sheet_from_pixels(pixels: np.ndarray, pixel: float = 1.0, paper_metres: float | None = None) -> Sheet:
    """Trace H×W grey or H×W×3 RGB bytes. The sheet keeps them, to show and to read.

    Args:
        pixel: The side of a pixel in the sheet's units.
        paper_metres: The paper in one of those units, if it is known.
    """
    traced = trace_page(pixels, lettering=True)
    lettering = PageLettering(pixels, traced)

    def texts() -> list[Text]:
        return [
            text._replace(centre=(text.centre[0] * pixel, text.centre[1] * pixel), height=text.height * pixel)
            for text in lettering.texts
        ]

    box = (0.0, 0.0, pixels.shape[1] * pixel, pixels.shape[0] * pixel)
    paper = Paper(box, paper_metres, render=partial(_render, pixels), lettering=texts, skew=traced.skew)
    warnings = [] if len(traced.drawing) else ["It shows no line drawing: it is blank, a photo or noise."]
    return Sheet(lettering.other_strokes().transform(pixel * np.eye(2)), paper=paper, warnings=warnings)


def _with_square_pixels(pixels: np.ndarray, across: float, down: float) -> np.ndarray:
    finer = max(across, down)
    check_size(round(pixels.shape[0] * pixels.shape[1] * finer**2 / (across * down)), MAX_PIXELS, "pixels")
    return cv2.resize(pixels, None, fx=finer / across, fy=finer / down, interpolation=cv2.INTER_LINEAR)


def _render(pixels: np.ndarray, side: int) -> np.ndarray:
    if (share := side / max(pixels.shape[:2])) < 1:
        size = [max(round(length * share), 1) for length in pixels.shape[1::-1]]
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    return pixels if pixels.ndim == 3 else cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB)
