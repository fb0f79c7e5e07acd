"""One junction field for a large image, from overlapping tiles."""

import math
from collections.abc import Callable
from itertools import product

import torch
from torch import Tensor

from cadvision.structures.junction_field import JunctionField, PatchGrid


def tiled_field(
    estimate: Callable[[Tensor], JunctionField],
    images: Tensor,
    grid: PatchGrid,
    size: int,
    margin: int,
    period: int,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> JunctionField:
    """Junctions are joined and not pictures, so slicing blends what little neighbouring tiles differ in.

    Args:
        size: Pixels that are kept of each side of a tile. One at the image's border keeps more.
        margin: Pixels of context around them.
        period: Tiles start at multiples of this, so that a strided network meets all in the same phase.
    """
    unit = period // grid.stride
    context = math.ceil(margin / period) * unit

    def spans(pixels: int) -> list[tuple[slice, slice, slice]]:
        """Each tile's pixels along an axis, the patches to keep of it, and their place in the field."""
        count = grid.count(pixels)
        tiles = max(math.ceil((count - 2 * context) * grid.stride / size), 1)
        step = math.ceil(count / tiles / unit) * unit
        found = []
        for start in range(0, count, step):
            stop = min(start + step, count)
            first, last = max(start - context, 0), min(stop + context, count)
            seen = slice(first * grid.stride, grid.span(last))
            found.append((seen, slice(start - first, stop - first), slice(start, stop)))
        return found

    tiles = list(product(*map(spans, images.shape[-2:])))
    shape = (len(images), *map(grid.count, images.shape[-2:]))
    for done, ((rows, kept_rows, to_rows), (columns, kept_columns, to_columns)) in enumerate(tiles):
        part = estimate(images[..., rows, columns]).select(kept_rows, kept_columns)
        pieces = [part.junctions] if part.windows is None else [part.junctions, part.windows]
        if not done:
            whole = [
                torch.empty(*shape, piece.shape[-1], dtype=piece.dtype, device=piece.device)
                for piece in pieces
            ]
        for target, piece in zip(whole, pieces):
            target[:, to_rows, to_columns] = piece
        progress(done + 1, len(tiles))
    return JunctionField(whole[0], whole[1] if len(whole) > 1 else None, grid, (grid.radius, grid.radius))
