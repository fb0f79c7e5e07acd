"""Convolution with its batch norm."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from cadvision.ops.linear import suits_onednn
from cadvision.ops.winograd import RUN, Filter, winograd_conv, winograd_filter

# Narrower layers gain nothing from Winograd's form, and the filters of wider ones take too much memory.
_WINOGRAD_WIDTHS = range(72, 257)
_filters: WeakKeyDictionary[nn.Conv2d, tuple[Tensor, Filter]] = WeakKeyDictionary()


def conv_norm(
    x: Tensor,
    conv: nn.Conv2d,
    norm: nn.BatchNorm2d,
    relu: bool = True,
    residual: Tensor | None = None,
    winograd: bool = True,
) -> Tensor:
    """``relu(norm(conv(x)) + residual)`` on B×C×H×W.

    In inference the norm is folded into the kernel. The modules keep their state, and any change to it counts
    from the next call on.

    Args:
        winograd: Allow Winograd's form. Its set-up for each size of input pays only in a deep network.
    """
    if torch.is_grad_enabled() or not _foldable(conv, norm):
        _filters.pop(conv, None)
        x = norm(conv(x))  # and nothing in place, since a hook may have kept it
        x = x if residual is None else x + residual
        return x.relu() if relu else x
    assert norm.running_mean is not None and norm.running_var is not None
    scale = norm.weight * torch.rsqrt(norm.running_var + norm.eps)
    bias = norm.bias - norm.running_mean * scale
    if winograd and _suits_winograd(x, conv):
        x = winograd_conv(x, _filter(conv, scale, bias))
    else:
        # On one thread, F.conv2d keeps 1×1 kernels from oneDNN and is slower.
        convolve: Callable = torch.mkldnn_convolution if suits_onednn(x) else F.conv2d
        layout = {name: getattr(conv, name) for name in ("stride", "padding", "dilation", "groups")}
        x = convolve(x, conv.weight * scale[:, None, None, None], bias, **layout)
    if residual is not None:
        x += residual
    return x.relu_() if relu else x


def _foldable(conv: nn.Conv2d, norm: nn.Module) -> bool:
    """Whether nothing is lost by not calling the modules, which a user may have swapped or hooked."""
    return (
        type(conv) is nn.Conv2d
        and conv.bias is None
        and conv.padding_mode == "zeros"
        and type(norm) in (nn.BatchNorm2d, nn.SyncBatchNorm)
        and all(tensor is not None for tensor in (norm.running_mean, norm.weight))
        and not norm.training
        and not any(module._forward_hooks or module._forward_pre_hooks for module in (conv, norm))
    )


def _suits_winograd(x: Tensor, conv: nn.Conv2d) -> bool:
    plain = conv.kernel_size == (3, 3) and conv.stride == conv.padding == conv.dilation == (1, 1)
    square = conv.groups == 1 and conv.in_channels == conv.out_channels
    fills_a_run = x[:, 0].numel() >= 12 * RUN  # three quarters of its 4×4 tiles
    return plain and square and conv.in_channels in _WINOGRAD_WIDTHS and fills_a_run and suits_onednn(x)


def _filter(conv: nn.Conv2d, scale: Tensor, bias: Tensor) -> Filter:
    """Kept between calls. Values tell when it is stale: a write through ``.data`` leaves no other sign."""
    rows = conv.weight.permute(0, 2, 3, 1).flatten(1)
    fingerprint = torch.cat([rows @ torch.arange(1, 1 + rows.shape[1]).to(rows).sin(), scale, bias])
    if conv not in _filters or not torch.equal(_filters[conv][0], fingerprint):
        _filters[conv] = fingerprint, winograd_filter(conv.weight * scale[:, None, None, None], bias)
    return _filters[conv][1]
