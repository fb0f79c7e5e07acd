"""One kind of evidence about the scale. Scales are given as the logarithm of the metres in a unit."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_AGREEMENT = 2.0  # spreads


class Peak(NamedTuple):
    """A scale that a cue speaks for.

    Attributes:
        strength: The logarithm of the factor by which it raises the odds there. Far away it does nothing.
        words: What was seen, such as "41 dimensions".
        exact: Whether it pins the scale down to a percent or so, and not just its order.
    """

    centre: float
    spread: float
    strength: float
    words: str
    exact: bool = False

    def support(self, scales: np.ndarray) -> np.ndarray:
        """A Gaussian's logarithm near the centre, with long tails, since cues are sometimes far out."""
        return self.strength / (1 + ((scales - self.centre) / self.spread) ** 2 / (2 * self.strength))

    def agrees(self, scale: float) -> bool:
        return abs(scale - self.centre) <= _AGREEMENT * self.spread


Cue = Sequence[Peak]
"""Its peaks are alternatives, so many small arcs take nothing away from a few doors."""


def clusters(values: np.ndarray, reach: float | np.ndarray, most: int) -> list[np.ndarray]:
    """The indices of the largest sets of values that lie within their ``reach`` of one point, largest first.

    >>> [rows.tolist() for rows in clusters(np.array([1, 80, 90, 100, 5000]), 12, 2)]
    [[1, 2, 3], [0]]
    """
    found: list[np.ndarray] = []
    left, reach = np.arange(len(values)), np.broadcast_to(reach, values.shape)
    while len(left) and len(found) < most:
        low, high = values[left] - reach[left], values[left] + reach[left]
        depth = np.searchsorted(np.sort(low), low, "right") - np.searchsorted(np.sort(high), low)
        inside = (low <= low[depth.argmax()]) & (high >= low[depth.argmax()])
        found.append(left[inside])
        left = left[~inside]
    return found


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}s" if number > 1 else f"1 {thing}"
