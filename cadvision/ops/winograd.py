"""3×3 convolution by minimal filtering, F(4×4, 3×3) (Lavin and Gray, 2016), for inference in fp32 on the CPU.

Each 4×4 tile of the result takes 36 products for a pair of channels, not 144. The transforms before and after
are sparse sums of pixels, and the products are one grouped 1×1 convolution.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from scipy import sparse
from torch import Tensor

# The paper's Bᵀ, G and Aᵀ.
_INPUT = [
    [4, 0, -5, 0, 1, 0],
    [0, -4, -4, 1, 1, 0],
    [0, 4, -4, -1, 1, 0],
    [0, -2, -1, 2, 1, 0],
    [0, 2, -1, -2, 1, 0],
    [0, 4, 0, -5, 0, 1],
]
_KERNEL = [[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]]  # 24 times G
_OUTPUT = [[1, 1, 1, 1, 1, 0], [0, 1, -1, 2, -2, 0], [0, 1, 1, 4, 4, 0], [0, 1, -1, 8, -8, 1]]
_EVERYWHERE = 7  # the product at (1, 1), which Aᵀ adds once to each of the tile's pixels
_GROUPED = dict(padding=(0, 0), stride=(1, 1), dilation=(1, 1), groups=36)
# Tiles in one convolution, the last filled up with zeros. They fit the cache, and oneDNN packs a filter for
# one shape of input.
RUN = 128

Filter = tuple[Tensor, Tensor]
Transform = Callable[[Tensor], Tensor]


def winograd_filter(weight: Tensor, bias: Tensor) -> Filter:
    """A C×C×3×3 kernel and its bias in the form that :func:`winograd_conv` takes, four times as large."""
    channels, line = len(weight), weight.new_tensor(_KERNEL) / 24
    kernel = torch.kron(line, line) @ weight.permute(2, 3, 0, 1).reshape(9, -1)
    packed = torch.ops.mkldnn._reorder_convolution_weight(
        kernel.view(-1, channels, 1, 1), **_GROUPED, input_size=(1, 36 * channels, 1, RUN)
    )
    biases = bias.new_zeros(36, channels)
    biases[_EVERYWHERE] = bias
    return packed, biases.flatten()


def winograd_conv(x: Tensor, filter_: Filter) -> Tensor:
    """``F.conv2d(x, weight, bias, padding=1)`` on B×C×H×W, to a few millionths of the result's norm."""
    batch, channels, height, width = x.shape
    spread_across, spreads_down, join_down, join_across = _transforms(batch, height, width)
    columns = spread_across(x.permute(0, 2, 3, 1).reshape(-1, channels)).view(-1, 6 * channels)
    joined = x.new_empty(len(spreads_down), RUN * 4, 6 * channels)
    for run, spread_down in zip(joined, spreads_down):
        tiles = spread_down(columns).view(1, 1, RUN, -1).permute(0, 3, 1, 2)
        products = torch.ops.mkldnn._convolution_pointwise(
            tiles, *filter_, **_GROUPED, attr="none", scalars=[], algorithm=""
        )
        run.copy_(join_down(products.permute(0, 2, 3, 1).reshape(RUN * 6, -1)))
    return join_across(joined.view(-1, channels)).view(batch, height, width, -1).permute(0, 3, 1, 2)


@lru_cache(maxsize=16)
def _transforms(
    batch: int, height: int, width: int
) -> tuple[Transform, list[Transform], Transform, Transform]:
    """B×H×W → B×H×columns×6 → tiles×6×6 (run by run), then → tiles×4×6 → B×H×W, on vectors of channels."""
    rows, columns = -(-height // 4), -(-width // 4)
    count = -(-batch * rows * columns // RUN) * RUN

    down = _repeat(sparse.kron(_spread(height), sparse.eye_array(columns)), batch)
    down = down[np.arange(down.shape[0]).reshape(-1, 6, columns).transpose(0, 2, 1).ravel()]
    down.resize(count * 6, down.shape[1])
    pixels = np.arange(batch * rows * columns * 16).reshape(batch, rows, columns, 4, 4)
    pixels = pixels.transpose(0, 1, 3, 2, 4).reshape(batch, rows * 4, -1)[:, :height, :width]
    return (
        _as_function(_repeat(_spread(width), batch * height)),
        [_as_function(down[start : start + RUN * 6]) for start in range(0, count * 6, RUN * 6)],
        _as_function(_repeat(_OUTPUT, RUN)),
        _as_function(_repeat(_OUTPUT, count * 4)[pixels.ravel()]),
    )


def _spread(length: int) -> sparse.csr_array:
    """Bᵀ on every tile of a line of pixels, which is padded with zeros."""
    count = -(-length // 4)
    pixels = (4 * np.arange(count)[:, None] + np.arange(6)).ravel()
    return _repeat(_INPUT, count) @ sparse.eye_array(4 * count + 2, length, k=-1, format="csr")[pixels]


def _repeat(matrix: Any, copies: int) -> sparse.csr_array:
    return sparse.kron(sparse.eye_array(copies), sparse.coo_array(matrix), "csr")


def _as_function(matrix: sparse.csr_array) -> Transform:
    """``matrix @ x``, as the weighted sums of embeddings for which PyTorch has a fast kernel."""
    matrix.eliminate_zeros()
    index, starts, weights = map(torch.from_numpy, (matrix.indices, matrix.indptr[:-1], matrix.data))
    return partial(F.embedding_bag, index, offsets=starts, mode="sum", per_sample_weights=weights.float())
