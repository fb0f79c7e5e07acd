"""From a sliced boundary map to lines one pixel thin, with their sub-pixel positions."""

from dataclasses import dataclass

import cv2
import numpy as np

BOUNDARY_WIDTH = 0.7  # η, in input pixels, of the map that ridges are found in
BLUR = 0.35  # σ in input pixels, against the steps at the windows' edges
FAINTEST = 0.1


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


def find_ridges(boundary: np.ndarray, scale: int = 1) -> Ridges:
    """Keep the pixels that are highest along the axis that crosses their line more steeply.

    Args:
        boundary: H×W, sliced with η = ``BOUNDARY_WIDTH`` at ``scale`` samples to an input pixel.
    """
    smooth = cv2.GaussianBlur(boundary, (0, 0), BLUR * scale)
    line = 1 / (1 + np.linspace(-4, 4, 8 * scale + 1) ** 2 / BOUNDARY_WIDTH**2)
    full = cv2.GaussianBlur(line[None], (0, 0), BLUR * scale).max()

    rows, columns = np.nonzero(smooth > FAINTEST * full * 0.8)
    smooth = np.pad(smooth, 1, mode="edge")

    def at(down: int | np.ndarray, right: int | np.ndarray) -> np.ndarray:
        return smooth[rows + 1 + down, columns + 1 + right]

    sideways, upright = at(0, -1) + at(0, 1), at(-1, 0) + at(1, 0)
    across = (sideways < upright).astype(np.int8)
    before, here, after = at(across - 1, -across), at(0, 0), at(1 - across, across)
    peak = (
        (here > before) & (here >= after) & (sideways + upright < 4 * here)
    )  # a ripple on a flank is hollow
    rows, columns, across = rows[peak], columns[peak], across[peak]
    # The boundary function's reciprocal is a parabola across the line.
    before, here, after = (1 / (values[peak].astype(float) + 1e-6) for values in (before, here, after))
    shift = (before - after) / (2 * (before - 2 * here + after) + 1e-12)
    crest = 1 / np.maximum(here - (before - after) * shift / 4, here / 1.5)
    points = np.c_[columns + shift * across, rows + shift * (1 - across)]
    keep = crest >= FAINTEST * full
    return Ridges(boundary.shape, rows[keep], columns[keep], points[keep], np.minimum(crest[keep] / full, 1))
