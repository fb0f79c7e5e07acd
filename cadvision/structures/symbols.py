"""Symbols as they are reported."""

from typing import NamedTuple, TypedDict

import numpy as np

Symbol = TypedDict(
    "Symbol",
    {
        "id": int,
        "class": str,
        "score": float,
        "bbox": list[float],
        "x_m": float,
        "y_m": float,
        "width_m": float,
        "depth_m": float,
        "rotation_deg": float,
        "layers": list[str],
        "blocks": list[str],
        "handles": list[str],
        "view": int,
        "rooms": list[int],
        "opening_m": float | None,
        "mark": str,
        "wall": int | None,
        "hinge": str,
        "opens_into": int | None,
    },
)
"""``bbox`` is upright and in the file's units. The other measures are of the tightest rectangle, except that
a door's or a window's ``width_m`` is its ``opening_m``. The keys from ``rooms`` on are as in ``Opening``."""


class Footprints(NamedTuple):
    """A row for each symbol, in rising order of ``id``, in the drawing's units.

    Attributes:
        first: Its first primitive.
        boxes: S×4 upright ``(x0, y0, x1, y1)``.
        centre: S×2, of the tightest rectangle.
        size: S×2 sides of that rectangle, the longer first.
        angle: From +x towards +y to the longer side, in [0, π).
    """

    id: np.ndarray
    first: np.ndarray
    boxes: np.ndarray
    centre: np.ndarray
    size: np.ndarray
    angle: np.ndarray

    @classmethod
    def none(cls) -> "Footprints":
        rows = np.zeros(0, np.int64)
        return cls(rows, rows, np.zeros((0, 4)), np.zeros((0, 2)), np.zeros((0, 2)), np.zeros(0))

    @property
    def corners(self) -> np.ndarray:
        """S×4×2."""
        local = self.size[:, :1] * [-0.5, 0.5, 0.5, -0.5] + self.size[:, 1:] * [-0.5j, -0.5j, 0.5j, 0.5j]
        turned = local * np.exp(1j * self.angle)[:, None]
        return self.centre[:, None] + np.stack([turned.real, turned.imag], -1)
