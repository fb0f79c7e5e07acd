"""Strokes to pixels. Pixel (row, column) covers [column, column + 1) × [row, row + 1)."""

import numpy as np
import torch

from cadvision.structures.ragged import expand

_DOTS_AT_ONCE = 1 << 20


def rasterise(segments: np.ndarray, values: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Anti-aliased strokes that add up: a segment leaves ``values`` times its length on the pixels under it.

    How a line is split therefore hardly matters, and close lines show as darker ink.

    Args:
        segments: S×2×2 (x, y) in pixels, clipped to the image.
        values: S×C.

    Returns:
        H×W×C, float32.

    >>> rasterise(np.array([[[0, 1.5], [3, 1.5]]]), np.ones((1, 1)), (3, 3))[..., 0].tolist()
    [[0.0, 0.0, 0.0], [1.0, 1.0, 1.0], [0.0, 0.0, 0.0]]
    """
    height, width = map(int, shape)
    start, along = segments[:, 0].astype(np.float32), (segments[:, 1] - segments[:, 0]).astype(np.float32)
    lengths = np.hypot(*along.T)
    dots = np.ceil(lengths - 1e-3).clip(1).astype(np.int64)
    ink = (values * (lengths / dots)[:, None]).astype(np.float32)
    stride = width + 2  # a border of one pixel takes what spills over the edge
    image = torch.zeros((height + 2) * stride, values.shape[1])
    for rows in np.array_split(np.arange(len(dots)), 1 + dots.sum() // _DOTS_AT_ONCE):
        segment, step = expand(dots[rows])
        segment = rows[segment]
        share = ((step + 0.5) / dots[segment]).astype(np.float32)
        x = (start[segment, 0] + along[segment, 0] * share).clip(0, width) + 0.5
        y = (start[segment, 1] + along[segment, 1] * share).clip(0, height) + 0.5
        corner = y.astype(np.int64) * stride + x.astype(np.int64)
        x, y, dot_ink = x % 1, y % 1, torch.from_numpy(ink[segment])
        for shift, weight in (
            (0, (1 - x) * (1 - y)),
            (1, x * (1 - y)),
            (stride, (1 - x) * y),
            (stride + 1, x * y),
        ):
            index = torch.from_numpy(corner + shift)[:, None].expand_as(dot_ink)
            image.scatter_add_(0, index, dot_ink * torch.from_numpy(weight)[:, None])
    return image.view(height + 2, stride, -1)[1:-1, 1:-1].numpy()
