"""Convolution with its batch norm."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from cadvision.ops.linear import pointwise_conv


def conv_norm(
    x: Tensor, conv: nn.Conv2d, norm: nn.BatchNorm2d, relu: bool = True, residual: Tensor | None = None
) -> Tensor:
    """``relu(norm(conv(x)) + residual)`` on B×C×H×W.

    In inference the norm is folded into the kernel. The modules keep their state, and any change to it counts
    from the next call on.
    """
    if torch.is_grad_enabled() or not _foldable(conv, norm):
        x = norm(conv(x))  # and nothing in place, since a hook may have kept it
        x = x if residual is None else x + residual
        return x.relu() if relu else x
    assert norm.running_mean is not None and norm.running_var is not None
    scale = norm.weight * torch.rsqrt(norm.running_var + norm.eps)
    weight, bias = conv.weight * scale[:, None, None, None], norm.bias - norm.running_mean * scale
    if conv.kernel_size == conv.stride == (1, 1) and conv.padding == (0, 0):
        x = pointwise_conv(x, weight, bias, conv.groups)
    else:
        x = F.conv2d(x, weight, bias, conv.stride, conv.padding, conv.dilation, conv.groups)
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
