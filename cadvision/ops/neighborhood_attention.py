"""Attention of every place in a grid to its neighbourhood, as batched matrix products.

A T×T tile of queries is multiplied with the S×S keys of the tile and its halo. Each query's own K×K
neighbourhood is a band of that product, which a strided view reads.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import torch
import torch.nn.functional as F
from torch import Tensor

from cadvision.ops.adjoint import with_adjoint

STRIP_PRODUCTS = 700_000  # held at once without gradients, so that they stay in the cache


def neighborhood_attention(
    query: Tensor, key: Tensor, value: Tensor, key_position: Tensor, value_position: Tensor
) -> Tensor:
    """Scaled dot-product attention over K×K neighbourhoods, with places outside the grid masked.

    Args:
        query, key, value: B×H×W×heads×D, like the result.
        key_position, value_position: K×K×heads×D, added to the key and value at each offset. K is odd.
    """
    batch, height, width, heads, depth = query.shape
    size, radius = len(key_position), len(key_position) // 2
    # Small tiles waste fewer products, but their halos' gradients overlap more.
    tile = 8 if torch.is_grad_enabled() else 4
    tiling, rows, columns = _Tiling(tile, size, heads), -(-height // tile), -(-width // tile)
    below, right = rows * tile - height, columns * tile - width

    if below or right:
        query = F.pad(query, (0, 0, 0, 0, 0, right, 0, below))
    query = query.reshape(batch, rows, tile, columns, tile, heads, depth).permute(5, 0, 1, 3, 2, 4, 6)
    key, value = (
        F.pad(x.movedim(3, 0), (0, 0, radius, radius + right, radius, radius + below)) for x in (key, value)
    )
    key_position = key_position.flatten(0, 1).permute(1, 2, 0)  # heads×D×K²
    value_position = value_position.flatten(0, 1).transpose(0, 1)  # heads×K²×D
    tracing = torch.compiler.is_compiling()  # a trace's tensors must not be cached, nor shared as buffers
    mask = _outside.__wrapped__ if tracing else _outside
    outside = mask(tiling, height, width, query.dtype, query.device).expand(batch, *[-1] * 6)

    step, buffers = rows, None
    if not (
        torch.is_grad_enabled() or tracing
    ):  # nothing must be kept, so strips of tiles can share two buffers
        step = min(max(STRIP_PRODUCTS // (batch * heads * columns * tile**2 * tiling.side**2), 1), rows)
        buffers = query.new_zeros(2, heads * batch * step * columns, tile**2, tiling.side**2)

    result = query.new_empty(batch, rows, tile, columns, tile, heads, depth)
    for top in range(0, rows, step):
        strip, halo = slice(top, top + step), slice(top * tile, (top + step) * tile + size - 1)
        tiles = query[:, :, strip].contiguous() * depth**-0.5
        flat, grouped = tiles.view(heads, -1, depth), tiles.view(-1, tile**2, depth)
        products, spread = (None, None) if buffers is None else buffers[:, : len(grouped)]
        products = torch.bmm(grouped, tiling.halos(key[:, :, halo]).mT, out=products)
        logits = tiling.band(products).add_(outside[:, strip].reshape(-1, size**2))
        weights = logits.baddbmm_(flat, key_position).softmax(-1)
        mixed = tiling.spread(weights, spread) @ tiling.halos(value[:, :, halo])
        mixed = torch.baddbmm(mixed.view_as(flat), weights, value_position)
        result[:, strip] = mixed.view_as(tiles).permute(1, 2, 4, 3, 5, 0, 6)
    return result.view(batch, rows * tile, columns * tile, heads, depth)[:, :height, :width]


@dataclass(frozen=True)
class _Tiling:
    """Moves between the layouts for one tile size T and neighbourhood size K."""

    tile: int
    size: int
    heads: int

    @property
    def side(self) -> int:
        return self.tile + self.size - 1

    def halos(self, padded: Tensor) -> Tensor:
        """heads×B×H×W×D → tiles×S²×D."""
        shape, tile, side = padded.shape, self.tile, self.side

        def view(x: Tensor) -> Tensor:
            return x.unfold(2, side, tile).unfold(3, side, tile).movedim(4, -1)

        def add_up(gradient: Tensor) -> Tensor:
            total = gradient.new_zeros(shape)
            halos = view(total)
            gradient = gradient.reshape(halos.shape)
            for y, x in product(range(0, side, tile), repeat=2):  # pieces of a tile's size never overlap
                piece = (..., slice(y, y + tile), slice(x, x + tile), slice(None))
                halos[piece].add_(gradient[piece])
            return total

        return with_adjoint(padded, lambda x: view(x).reshape(-1, side**2, shape[-1]), add_up)

    def band(self, products: Tensor) -> Tensor:
        """tiles×T²×S² → heads×places×K²."""
        return with_adjoint(products, self._read, self._write)

    def spread(self, weights: Tensor, out: Tensor | None) -> Tensor:
        """The reverse of :meth:`band`. ``out`` must be 0 outside the band."""
        return with_adjoint(weights, lambda x: self._write(x, out), self._read)

    def _view(self, products: Tensor) -> Tensor:
        tile, size, side = self.tile, self.size, self.side
        strides = (tile**2 * side**2, tile * side**2 + side, side**2 + 1, side, 1)
        return products.contiguous().as_strided((len(products), tile, tile, size, size), strides)

    def _places(self, products: Tensor) -> Tensor:
        """The band of one tile as indices, since a trace cannot write through a strided view."""
        return self._view(torch.arange(products[0].numel(), device=products.device)[None]).flatten()

    def _read(self, products: Tensor) -> Tensor:
        if torch.compiler.is_compiling():
            return products.flatten(1)[:, self._places(products)].reshape(self.heads, -1, self.size**2)
        band = self._view(products)
        copy = products.new_empty(self.heads, band.shape[:3].numel() // self.heads, self.size**2)
        copy.view_as(band).copy_(band)
        return copy

    def _write(self, weights: Tensor, products: Tensor | None = None) -> Tensor:
        if products is None:
            products = weights.new_zeros(
                weights.shape[:2].numel() // self.tile**2, self.tile**2, self.side**2
            )
        if torch.compiler.is_compiling():
            places = self._places(products).expand(len(products), -1)
            return products.flatten(1).scatter(1, places, weights.reshape(places.shape)).view_as(products)
        band = self._view(products)
        band.copy_(weights.reshape(band.shape))
        return products


@lru_cache(maxsize=1)
def _outside(tiling: _Tiling, height: int, width: int, dtype: torch.dtype, device: torch.device) -> Tensor:
    """rows×columns×T×T×K×K: hugely negative where a neighbour lies outside the grid, else 0."""
    tile, size = tiling.tile, tiling.size

    def along(length: int) -> Tensor:
        places = torch.arange(-(-length // tile) * tile)[:, None] + torch.arange(size) - size // 2
        return ((places < 0) | (places >= length)).view(-1, tile, size).to(device, dtype) * -1e4

    return along(height)[:, None, :, None, :, None] + along(width)[None, :, None, :, None, :]
