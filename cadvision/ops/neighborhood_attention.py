"""Attention of every place in a grid to its neighbourhood, as batched matrix products.

A tile of queries is multiplied with all keys in the tile and its halo. Each query's own neighbourhood is a
band of that product, which a strided view reads.
"""

from functools import lru_cache

import torch
import torch.nn.functional as F
from torch import Tensor

from cadvision.ops.adjoint import with_adjoint

TILE = 8
STRIP_LOGITS = 1_500_000  # products held at once, so that they stay in the cache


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
    rows, columns = -(-height // TILE), -(-width // TILE)
    below, right = rows * TILE - height, columns * TILE - width

    if below or right:
        query = F.pad(query, (0, 0, 0, 0, 0, right, 0, below))
    query = query.view(batch, rows, TILE, columns, TILE, heads, depth).permute(5, 0, 1, 3, 2, 4, 6)
    margins = (0, 0, radius, radius + right, radius, radius + below)
    key, value = (F.pad(x.movedim(3, 0), margins) for x in (key * depth**-0.5, value))
    key_position = key_position.flatten(0, 1).permute(1, 2, 0) * depth**-0.5  # heads×D×K²
    value_position = value_position.flatten(0, 1).transpose(0, 1)  # heads×K²×D
    outside = _outside(height, width, size, query.dtype, query.device)

    strips = []
    step = max(STRIP_LOGITS // (batch * heads * columns * TILE**2 * (TILE + size - 1) ** 2), 1)
    for top in range(0, rows, step) if not torch.is_grad_enabled() else [0]:
        bottom = top + step if not torch.is_grad_enabled() else rows
        halo = slice(top * TILE, bottom * TILE + size - 1)
        tiles = query[:, :, top:bottom].contiguous()
        flat, grouped = tiles.view(heads, -1, depth), tiles.view(-1, TILE**2, depth)
        logits = (flat @ key_position).view(*tiles.shape[:-1], size, size)
        logits = logits + _band(grouped @ _halos(key[:, :, halo], size).mT, logits.shape)
        weights = logits.add_(outside[top:bottom]).flatten(-2).softmax(-1)
        mixed = _spread(weights.view_as(logits)) @ _halos(value[:, :, halo], size)
        mixed = torch.baddbmm(mixed.view_as(flat), weights.view(heads, -1, size**2), value_position)
        strips.append(mixed.view_as(tiles).permute(1, 2, 4, 3, 5, 0, 6))
    joined = torch.cat(strips, 1) if len(strips) > 1 else strips[0]
    return joined.reshape(batch, rows * TILE, columns * TILE, heads, depth)[:, :height, :width]


@lru_cache(maxsize=1)
def _outside(height: int, width: int, size: int, dtype: torch.dtype, device: torch.device) -> Tensor:
    """rows×columns×T×T×K×K: hugely negative where a neighbour lies outside the grid, else 0."""

    def along(length: int) -> Tensor:
        places = torch.arange(-(-length // TILE) * TILE)[:, None] + torch.arange(size) - size // 2
        return ((places < 0) | (places >= length)).view(-1, TILE, size).to(device, dtype) * -1e4

    return along(height)[:, None, :, None, :, None] + along(width)[None, :, None, :, None, :]


def _halos(padded: Tensor, size: int) -> Tensor:
    """heads×B×H×W×D → tiles×S²×D, where S is the side of a tile with its halo."""
    side, depth = TILE + size - 1, padded.shape[-1]

    def view(x: Tensor) -> Tensor:
        return x.unfold(2, side, TILE).unfold(3, side, TILE).movedim(4, -1)

    def add_up(gradient: Tensor) -> Tensor:
        total = gradient.new_zeros(padded.shape)
        halos = view(total)
        gradient = gradient.reshape(halos.shape)
        for y in range(0, side, TILE):  # pieces of a tile's size never overlap
            for x in range(0, side, TILE):
                piece = (..., slice(y, y + TILE), slice(x, x + TILE), slice(None))
                halos[piece].add_(gradient[piece])
        return total

    return with_adjoint(padded, lambda x: view(x).reshape(-1, side**2, depth), add_up)


def _band_view(products: Tensor, shape: torch.Size) -> Tensor:
    """tiles×T²×S² → …×T×T×K×K."""
    size = shape[-1]
    side = TILE + size - 1
    strides = (TILE**2 * side**2, TILE * side**2 + side, side**2 + 1, side, 1)
    return products.contiguous().as_strided((len(products), TILE, TILE, size, size), strides).view(shape)


def _into_band(weights: Tensor) -> Tensor:
    products = weights.new_zeros(weights.shape[:-4].numel(), TILE**2, (TILE + weights.shape[-1] - 1) ** 2)
    _band_view(products, weights.shape).copy_(weights)
    return products


def _band(products: Tensor, shape: torch.Size) -> Tensor:
    return with_adjoint(products, lambda x: _band_view(x, shape).contiguous(), _into_band)


def _spread(weights: Tensor) -> Tensor:
    return with_adjoint(weights, _into_band, lambda x: _band_view(x, weights.shape).contiguous())
