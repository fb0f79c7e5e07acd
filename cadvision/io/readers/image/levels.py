"""The range of an image's values, without what a camera or an editor has added to it."""

import numpy as np

_TAIL = 0.001
_SAMPLES = 1 << 18


def robust_range(pixels: np.ndarray) -> tuple[float, float]:
    """The lowest and highest value but for hot pixels, scale bars and frames.

    Those lie further from the body of the values than the body is wide. The body runs between two quantiles,
    less a single value at either end that stands so far apart.

    >>> robust_range(np.array([0] * 500 + [820, 857] * 900 + [65535]))
    (820.0, 857.0)
    """
    values = pixels.ravel()
    if values.size > _SAMPLES:
        values = values[np.random.default_rng(0).integers(values.size, size=_SAMPLES)]
    values = np.sort(values).astype(np.float64)
    low, high = _ends(values)
    above, below = values[values > low], values[values < high]
    for rest in (above[above < high], above, below):
        first, last = _ends(rest) if rest.size else (low, low)
        gaps = [gap for gap in (first - low, high - last) if gap > 0]
        if gaps and min(gaps) > last - first > 0:
            low, high = first, last
            break
    least, most = float(pixels.min()), float(pixels.max())
    bottom, top = 2 * low - high, 2 * high - low
    if low == high or bottom <= least <= most <= top:
        return least, most
    inside = pixels[(pixels >= bottom) & (pixels <= top)]
    return float(inside.min()), float(inside.max())


def _ends(ordered: np.ndarray) -> tuple[float, float]:
    tail = int(_TAIL * len(ordered))
    return float(ordered[tail]), float(ordered[-1 - tail])


def tamed(pixels: np.ndarray, low: float, high: float, reach: float = 0.5) -> np.ndarray:
    """With outliers drawn in to ``reach`` widths from the range, where they still differ from all in it."""
    margin = (high - low) * reach
    return pixels.clip(low - margin, high + margin)


def stretched(pixels: np.ndarray, low: float, high: float) -> np.ndarray:
    """Floats with 0 at ``low`` and 1 at ``high``."""
    low, high = float(low), float(high)
    return ((pixels - low) / (high - low or 1)).astype(np.float32)
