"""Boundaries as vectors."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Curves:
    """Points are (x, y) in input pixels, with the first pixel's centre at (0, 0)."""

    polylines: list[np.ndarray]
    """N×2 each, from a junction or a free end to another. A loop ends where it starts."""
    corners: np.ndarray
    """N×2 points where one polyline turns sharply."""
    junctions: np.ndarray
    """N×2 points where three or more meet."""
