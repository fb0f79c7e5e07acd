"""From a sliced boundary map to lines one pixel thin, with their sub-pixel positions."""

from dataclasses import dataclass

import cv2
import numpy as np

BOUNDARY_WIDTH = 0.7  # η, in input pixels, of the map that ridges are found in
UNSURE, SURE = 0.3, 0.7  # crest heights between which a line goes from being blurred to being sharpened
CALM = 0.6  # σ in input pixels
FAINTEST = 0.13


@dataclass(frozen=True)
class Ridges:
    """The N pixels of a map that lie on a ridge."""

    shape: tuple[int, int]
    rows: np.ndarray
    columns: np.ndarray
    points: np.ndarray
    """N×2: (x, y) of the crest."""
    confidence: np.ndarray
    """N values up to 1, which is a line that all patches agree on."""

    def image(self) -> np.ndarray:
        confidence = np.zeros(self.shape, np.float32)
        confidence[self.rows, self.columns] = self.confidence
        return confidence


def find_ridges(boundary: np.ndarray, scale: int = 1, calm: bool = False) -> Ridges:
    """Keep the pixels that are highest along the axis that crosses their line more steeply.

    Args:
        boundary: H×W, sliced with η = ``BOUNDARY_WIDTH`` at ``scale`` samples to an input pixel.
        calm: Prefer few, even lines to the finest detail. Larger scales always do.
    """
    steady, sharp = (_calm(boundary, scale),) * 2 if calm or scale > 1 else _focus(boundary)
    rows, columns = np.nonzero(steady > FAINTEST)

    def around(values: np.ndarray, across: np.ndarray | int) -> np.ndarray:
        """3×N: before, at and after each pixel, along x where ``across`` is 1 and along y where it is 0."""
        steps = np.arange(-1, 2)[:, None]
        down, right = rows + steps * (1 - across), columns + steps * across
        return values[down.clip(0, len(values) - 1), right.clip(0, values.shape[1] - 1)]

    sideways, upright = around(sharp, 1), around(sharp, 0)
    across = (sideways.sum(0) < upright.sum(0)).astype(np.int8)
    before, here, after = np.where(across, sideways, upright)
    # A ripple on a line's flank is hollow.
    domed = (around(steady, 0) + around(steady, 1)).sum(0) < 6 * steady[rows, columns]
    peak = (here > before) & (here >= after) & domed
    rows, columns, across = rows[peak], columns[peak], across[peak]

    # The boundary function's reciprocal is a parabola across the line.
    before, here, after = 1 / (around(steady, across).astype(float) + 1e-6)
    shift = ((before - after) / np.maximum(2 * (before - 2 * here + after), 1e-9)).clip(-0.5, 0.5)
    crest = 1 / np.maximum(here - (before - after) * shift / 4, here / 1.5)
    points = np.c_[columns + shift * across, rows + shift * (1 - across)]
    return Ridges(boundary.shape, rows, columns, points, np.minimum(crest, 1))


def _calm(boundary: np.ndarray, scale: int) -> np.ndarray:
    """The map blurred, and scaled so that a perfect line still reaches 1."""
    line = 1 / (1 + np.linspace(-4, 4, 8 * scale + 1)[None] ** 2 / BOUNDARY_WIDTH**2)
    blurred, perfect = (cv2.GaussianBlur(values, (0, 0), CALM * scale) for values in (boundary, line))
    return blurred / float(perfect.max())


def _focus(boundary: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The map, blurred where patches scatter; and that, sharpened where they agree, to part close lines."""
    blurred = cv2.GaussianBlur(boundary, (0, 0), 1)
    height = cv2.GaussianBlur(cv2.dilate(boundary, np.ones((3, 3))), (0, 0), 1)
    detail = (boundary - blurred) * ((height - UNSURE) / (SURE - UNSURE)).clip(0, 1)
    return blurred + detail, blurred + 1.7 * detail
