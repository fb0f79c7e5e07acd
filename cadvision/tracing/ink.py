"""From a picture of a page to how much ink lies on each pixel, whatever the paper and the light."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy.ndimage import uniform_filter1d

CELL = 8  # pixels a side of the cells in which the paper's brightness is measured
WIDEST_SOLID = 200  # pixels, or a tenth of the page: anything dark that is wider is taken for shade
SAMPLED_LINES = 150  # rows, and columns, on which the page's statistics are taken
WIDEST_PEN = 5.0  # pixels: a page whose usual stroke is wider is shrunk before it is traced
SMALLEST_PAGE = 1200  # pixels that its longer side then keeps. In a smaller one the wide strokes are walls
DARKEST_WHITE = 170  # of 255: a ground this bright is never a dark one
LEAST_CONTRAST = 40  # of 255, that is ever taken for black
FAINTEST = 8  # of 255: JPEG's blocks step by nearly as much
CLEAN = 1.5  # σ of noise, of 255, up to which a page is not smoothed


@dataclass(frozen=True)
class Ink:
    """A page with its paper taken away.

    Attributes:
        amount: H×W bytes: 0 on paper and 255 where no light comes back.
        black: The amount in the darkest strokes.
        noise: σ of the amount on bare paper.
        grain: σ of the amount along strokes. A scanner that clips paper to white leaves its noise here.
        pen: The usual width of a stroke, in pixels of ``amount``.
        shrink: Pixels of the picture to one of ``amount``, along each axis.
    """

    amount: np.ndarray
    black: float
    noise: float
    grain: float
    pen: float
    shrink: int = 1

    @cached_property
    def smooth(self) -> np.ndarray:
        """The amount, blurred no more than its noise calls for."""
        noise = max(self.noise, self.grain)
        if noise <= CLEAN:
            return self.amount
        return cv2.GaussianBlur(self.amount, (0, 0), float(np.clip(0.35 + 6 * noise / self.black, 0.5, 1.5)))

    @cached_property
    def faintest(self) -> float:
        """The least smoothed amount that can be told from paper."""
        return max(FAINTEST, 0.06 * self.black, 4.5 * _noise(_sample(self.smooth).astype(np.float32), 4))

    @property
    def solid_width(self) -> int:
        """An odd number of pixels: ink this wide is an area, not a stroke."""
        return 2 * round(1 + 0.9 * min(self.pen, WIDEST_PEN)) + 1


def find_ink(pixels: np.ndarray) -> Ink:
    """Measure H×W grey or H×W×3 RGB bytes, with a light or a dark ground."""
    grey = _despeckled(_on_light_ground(pixels))
    ink = _measure(grey, 1)
    shrink = min(round(ink.pen / (0.6 * WIDEST_PEN)), max(grey.shape) // SMALLEST_PAGE, *grey.shape)
    return _measure(_shrunk(grey, shrink), shrink) if ink.pen > WIDEST_PEN and shrink > 1 else ink


def _on_light_ground(pixels: np.ndarray) -> np.ndarray:
    grey = np.ascontiguousarray(pixels) if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    # Paper in shade is dark too, so ask whether what stands out from its surroundings is lighter than they.
    values = _sample(grey).astype(np.float32)
    dark = np.median(values) < DARKEST_WHITE and ((values - uniform_filter1d(values, 101)) ** 3).mean() > 0
    if pixels.ndim == 3:
        # Yellow on white and blue on black have almost the ground's brightness, but not in every channel.
        furthest = grey.copy()
        for channel in range(3):
            (cv2.max if dark else cv2.min)(furthest, cv2.extractChannel(pixels, channel), furthest)
        grey = cv2.addWeighted(grey, 0.5, furthest, 0.5, 0, furthest)
    return 255 - grey if dark else grey


def _despeckled(grey: np.ndarray) -> np.ndarray:
    """A page of pure black and white without its lone pixels of either, and any other page as it is."""
    if len(np.unique(_sample(grey))) != 2 or np.ptp(_sample(grey)) < 255:
        return grey
    around = cv2.blur(grey, (3, 3))  # 28 for each white pixel of the nine
    return cv2.bitwise_and(np.maximum(grey, cv2.inRange(around, 220, 255)), cv2.inRange(around, 65, 255))


def _noise(amounts: np.ndarray, apart: int) -> float:
    """σ, from pixels some way apart, since blur and compression tie neighbours together."""
    return 1.05 * float(np.median(abs(amounts[apart:] - amounts[:-apart]))) if len(amounts) > apart else 0.0


def _measure(grey: np.ndarray, shrink: int) -> Ink:
    paper = _paper(grey)
    values, ground = _sample(grey).astype(np.float32), _sample(paper).astype(np.float32)
    amounts = 255 * (1 - values / ground)
    noise = _noise(amounts, 2)
    inked = amounts[amounts > max(5 * noise, LEAST_CONTRAST / 2)]
    black = max(float(np.percentile(inked, 95)) if len(inked) else 255.0, LEAST_CONTRAST)
    amount = cv2.bitwise_not(cv2.divide(grey, paper, paper, scale=255), paper)
    pen = _usual_width(amounts, max(0.3 * black, 4 * noise))
    return Ink(amount, black, noise, _grain(amount, black), pen, shrink)


def _paper(grey: np.ndarray) -> np.ndarray:
    """How bright the page would be with nothing on it."""
    cells = _shrunk(grey, min(CELL, *grey.shape))
    side = max(WIDEST_SOLID, max(grey.shape) // 10) // CELL | 1
    padded = np.pad(cv2.blur(cells, (2, 2)), side, "edge")  # so that light may fall off up to the page's edge
    closed = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))[
        side:-side, side:-side
    ]
    # At the edge of a shadow the darker side counts, or the edge would pass for a stroke.
    closed = cv2.erode(closed, np.ones((5, 5), np.uint8)).clip(max(int(np.median(closed)) // 2, 1))
    return cv2.resize(closed, grey.shape[::-1], interpolation=cv2.INTER_LINEAR)


def _shrunk(grey: np.ndarray, factor: int) -> np.ndarray:
    height, width = (side // factor for side in grey.shape)
    return cv2.resize(
        grey[: height * factor, : width * factor], (width, height), interpolation=cv2.INTER_AREA
    )


def _sample(image: np.ndarray) -> np.ndarray:
    """Some rows and columns, laid end to end."""
    down, across = (max(side // SAMPLED_LINES, 16) for side in image.shape)
    return np.concatenate([image[::down].ravel(), image[:, ::across].T.ravel()])


def _grain(amount: np.ndarray, black: float) -> float:
    """How much half-inked pixels differ from their neighbours along the axis that their stroke follows."""
    step = max(len(amount) // SAMPLED_LINES, 8)
    inner = amount[1:-1:step, 1:-1]
    rows, columns = np.nonzero((inner > 0.25 * black) & (inner < 0.75 * black))
    if len(rows) < SAMPLED_LINES:
        return 0.0
    around = amount[rows * step + np.c_[[0, 2, 1, 1]], columns + np.c_[[1, 1, 0, 2]]].astype(int)
    steps = abs(around - inner[rows, columns]).reshape(2, 2, -1).mean(1).min(0)
    return 0.6 * float(np.percentile(steps, 35))


def _usual_width(amounts: np.ndarray, level: float) -> float:
    """The mean width at half height of the narrower half of the strokes that a line of pixels crosses."""
    steps = np.flatnonzero(np.diff(amounts > level, prepend=False, append=False))
    if not len(steps):
        return 1.0
    padded = np.append(amounts, 0)
    widths = np.add.reduceat(padded, steps)[::2] / np.maximum.reduceat(padded, steps)[::2]
    low, high = np.percentile(widths, [15, 60], method="nearest")
    return float(widths[(widths >= low) & (widths <= min(high, 3 * low + 1))].mean())
