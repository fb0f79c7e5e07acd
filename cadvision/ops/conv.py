"""Convolution with its batch norm."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from cadvision.ops.linear import suits_onednn


def conv_norm(
    x: Tensor, conv: nn.Conv2d, norm: nn.BatchNorm2d, relu: bool = True, residual: Tensor | None = None
) -> Tensor:
    """``relu(norm(conv(x)) + residual)`` on B×C×H×W, for a convolution without bias.

    In inference the norm is folded into the kernel. That is done on each call, so that the modules keep
    their state and no folded copy can go stale.
    """
    if norm.training or torch.is_grad_enabled():
        x = norm(conv(x))
    else:
        assert norm.running_mean is not None and norm.running_var is not None
        scale = norm.weight * torch.rsqrt(norm.running_var + norm.eps)
        bias = norm.bias - norm.running_mean * scale
        # On one thread, F.conv2d keeps 1×1 kernels from oneDNN and is slower.
        convolve: Callable = torch.mkldnn_convolution if suits_onednn(x) else F.conv2d
        layout = dict(stride=conv.stride, padding=conv.padding, dilation=conv.dilation, groups=conv.groups)
        x = convolve(x, conv.weight * scale[:, None, None, None], bias, **layout)
    if residual is not None:
        x += residual
    return x.relu_() if relu else x
