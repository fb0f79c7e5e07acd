"""Convolution with its batch norm."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from cadvision.ops.linear import suits_onednn
from cadvision.ops.winograd import RUN, Filter, winograd_conv, winograd_filter

# Narrower layers gain nothing from Winograd's form, and the filters of wider ones take too much memory.
_WINOGRAD_WIDTHS = range(64, 257)
_filters: WeakKeyDictionary[nn.Conv2d, tuple[Tensor, Filter]] = WeakKeyDictionary()


def conv_norm(
    x: Tensor, conv: nn.Conv2d, norm: nn.BatchNorm2d, relu: bool = True, residual: Tensor | None = None
) -> Tensor:
    """``relu(norm(conv(x)) + residual)`` on B×C×H×W, for a convolution without bias.

    In inference the norm is folded into the kernel. The modules keep their state, and any change to it counts
    from the next call on.
    """
    if norm.training or torch.is_grad_enabled():
        _filters.pop(conv, None)
        x = norm(conv(x))
    else:
        assert norm.running_mean is not None and norm.running_var is not None
        scale = norm.weight * torch.rsqrt(norm.running_var + norm.eps)
        x = _folded(x, conv, scale, norm.bias - norm.running_mean * scale)
    if residual is not None:
        x += residual
    return x.relu_() if relu else x


def _folded(x: Tensor, conv: nn.Conv2d, scale: Tensor, bias: Tensor) -> Tensor:
    layout = dict(stride=conv.stride, padding=conv.padding, dilation=conv.dilation, groups=conv.groups)
    if suits_onednn(x) and _suits_winograd(x, conv):
        return winograd_conv(x, _filter(conv, scale, bias))
    # On one thread, F.conv2d keeps 1×1 kernels from oneDNN and is slower.
    convolve: Callable = torch.mkldnn_convolution if suits_onednn(x) else F.conv2d
    return convolve(x, conv.weight * scale[:, None, None, None], bias, **layout)


def _suits_winograd(x: Tensor, conv: nn.Conv2d) -> bool:
    plain = conv.kernel_size == (3, 3) and conv.stride == conv.padding == conv.dilation == (1, 1)
    square = conv.groups == 1 and conv.in_channels == conv.out_channels
    fills_a_run = x[:, 0].numel() >= 12 * RUN  # three quarters of its 4×4 tiles
    return plain and square and conv.in_channels in _WINOGRAD_WIDTHS and fills_a_run


def _filter(conv: nn.Conv2d, scale: Tensor, bias: Tensor) -> Filter:
    """Kept between calls. Values tell when it is stale: a write through ``.data`` leaves no other sign."""
    rows = conv.weight.permute(0, 2, 3, 1).flatten(1)
    fingerprint = torch.cat([rows @ torch.arange(1.0, 1 + rows.shape[1]).sin(), scale, bias])
    if conv not in _filters or not torch.equal(_filters[conv][0], fingerprint):
        _filters[conv] = fingerprint, winograd_filter(conv.weight * scale[:, None, None, None], bias)
    return _filters[conv][1]
