"""The raster side's central structure.

Pixel (row, column) has its centre at x = column, y = row, so y points down. Colours are RGB in [0, 1].
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from torch import Tensor


@dataclass(frozen=True)
class PatchGrid:
    """How patches lie on an image, and how their junctions are drawn. The defaults are the paper's."""

    size: int = 17
    """Odd side of a patch in pixels. Patch coordinates are -1 and 1 at its outermost pixel centres."""
    stride: int = 1
    window_sizes: tuple[int, ...] = (3, 9, 17)
    distance_unit: float = 8.5
    """Pixels of distance for one patch unit. The release takes 8.5, although a unit spans 8."""
    boundary_width: float | None = None
    """η of the paper's boundary function in pixels; None draws the release's function."""

    @property
    def radius(self) -> int:
        return self.size // 2

    def span(self, patches: int) -> int:
        """Pixels that a row of patches covers."""
        return (patches - 1) * self.stride + self.size

    def count(self, pixels: int) -> int:
        """Patches that it takes to cover a row of pixels."""
        return -((self.size - pixels) // self.stride) + 1


@dataclass(frozen=True)
class JunctionField:
    """A junction and a window for every patch of a batch of images."""

    junctions: Tensor
    """B×h×w×(M+4): cos θ, sin θ, the M wedge angles, and the vertex (u, v) in patch coordinates."""
    windows: Tensor | None
    """B×h×w×K shares of the grid's K box windows. None weighs the whole patch by 1."""
    grid: PatchGrid
    origin: tuple[int, int]
    """(x, y) of the first patch's centre."""

    @property
    def stride(self) -> int:
        return self.grid.stride

    def select(self, rows: slice = slice(None), columns: slice = slice(None), step: int = 1) -> JunctionField:
        """Every ``step``-th patch of a rectangle, without a copy. The slices must not count from the end."""
        index = (slice(None), slice(rows.start, rows.stop, step), slice(columns.start, columns.stop, step))
        x, y = self.origin
        return JunctionField(
            self.junctions[index],
            None if self.windows is None else self.windows[index],
            replace(self.grid, stride=self.stride * step),
            (x + (columns.start or 0) * self.stride, y + (rows.start or 0) * self.stride),
        )
