"""Between images and patches: unfold, fold, and the paper's gather and slice.

Patches are laid out …×P×P×h×w: the pixel within a patch comes before the patch's place in the field. Every
inner loop then runs along a row of the field, and unfolding is a view.
"""

import torch
from torch import Tensor

from cadvision.ops.adjoint import with_adjoint

GATHER_EPSILON = 1e-10
SLICE_EPSILON = 1e-5


def unfold(images: Tensor, size: int, stride: int = 1) -> Tensor:
    """…×H×W → …×P×P×h×w."""
    patches = images.unfold(-2, size, stride).unfold(-2, size, stride).movedim((-2, -1), (-4, -3))
    return patches if stride == 1 else patches.contiguous()  # strided rows would not be vectorised


def fold(patches: Tensor, stride: int = 1) -> Tensor:
    """…×P×P×h×w → …×H×W, adding up where patches overlap.

    >>> fold(torch.ones(2, 2, 1, 3))
    tensor([[1., 2., 2., 1.],
            [1., 2., 2., 1.]])
    """
    *batch, size, _, height, width = patches.shape
    down, across = (height - 1) * stride + 1, (width - 1) * stride + 1

    def add_up(patches: Tensor) -> Tensor:
        # One axis after the other takes 2P additions of slices, not P², and fewer still with few rows.
        columns = patches.new_zeros(*batch, size, down + size - 1, width)
        if height < size:
            for y, row in enumerate(patches.movedim(-4, -2).unbind(-3)):
                columns.narrow(-2, y * stride, size).add_(row)
        else:
            for y, row in enumerate(patches.unbind(-4)):
                columns[..., y : y + down : stride, :].add_(row)
        images = patches.new_zeros(*batch, down + size - 1, across + size - 1)
        for x, column in enumerate(columns.unbind(-3)):
            images[..., x : x + across : stride].add_(column)
        return images

    return with_adjoint(patches, add_up, lambda images: unfold(images, size, stride))


def gather(weights: Tensor, patches: Tensor) -> Tensor:
    """Wedge colours (B×C×M×h×w) from window times support (B×M×P×P×h×w) and patches (B×C×P×P×h×w)."""
    rows = zip(weights[:, None].unbind(3), patches[:, :, None].unbind(3))
    total = torch.mul(*next(rows))
    for row in rows:
        total.addcmul_(*row)
    return total.sum(3) / (weights.sum((2, 3))[:, None] + GATHER_EPSILON)


def paint(weights: Tensor, colors: Tensor) -> Tensor:
    """Fill wedges (B×M×P×P×h×w) with their colours (B×C×M×h×w), which gives B×C×P×P×h×w."""
    wedges = zip(weights[:, :, None].unbind(1), colors[:, :, :, None, None].unbind(2))
    patches = torch.mul(*next(wedges))
    for wedge in wedges:
        patches.addcmul_(*wedge)
    return patches


def slice_mean(values: Tensor, windows: Tensor, stride: int = 1) -> Tensor:
    """Each pixel's window-weighted mean of what the patches over it say: …×P×P×h×w → …×H×W."""
    return fold(values * windows, stride) / (fold(windows, stride) + SLICE_EPSILON)
