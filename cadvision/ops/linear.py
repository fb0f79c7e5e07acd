"""Linear maps as 1×1 convolutions, which on AMD's CPUs are twice as fast as matrix products."""

import torch
import torch.nn.functional as F
from torch import Tensor

_WORTHWHILE = 1 << 24  # multiply-adds; below this, setting up a kernel costs more than it saves


def suits_onednn(x: Tensor) -> bool:
    """Plain eager fp32 on a CPU build that has oneDNN, which Apple's does not, and has it switched on."""
    if torch.compiler.is_compiling() or torch.jit.is_tracing():
        return False
    plain = x.is_cpu and x.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    return plain and torch.backends.mkldnn.is_available() and bool(torch.backends.mkldnn.enabled)


def pointwise_conv(x: Tensor, weight: Tensor, bias: Tensor | None, groups: int = 1) -> Tensor:
    """``F.conv2d`` with a 1×1 kernel."""
    # Dilation does nothing to one tap, but without it PyTorch passes oneDNN over on a single thread.
    return F.conv2d(x, weight, bias, dilation=2 if suits_onednn(x) else 1, groups=groups)


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """``F.linear``.

    >>> linear(torch.ones(1, 2), torch.tensor([[2.0, 3.0], [-2.0, 1.0]]))
    tensor([[ 5., -1.]])
    """
    return _as_convolution(x, weight, bias, 1) if _suits(x, len(weight)) else F.linear(x, weight, bias)


def grouped_linear(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """N×G×I → N×G×O, each group by its own O rows of the (G·O)×I ``weight``."""
    count, groups, inputs = x.shape
    if _suits(x, len(weight) // groups):
        return _as_convolution(x.flatten(1), weight, bias, groups).view(count, groups, -1)
    kernels = weight.view(groups, -1, inputs).mT
    return torch.baddbmm(bias.view(groups, 1, -1), x.transpose(0, 1), kernels).transpose(0, 1)


def _suits(x: Tensor, outputs: int) -> bool:
    inputs = max(x.shape[-1], 32)  # with fewer, writing the result is what takes the time
    return suits_onednn(x) and x.shape[:-1].numel() * inputs * outputs >= _WORTHWHILE


def _as_convolution(x: Tensor, weight: Tensor, bias: Tensor | None, groups: int) -> Tensor:
    pixels = x.reshape(1, -1, 1, x.shape[-1]).permute(0, 3, 1, 2)
    mapped = pointwise_conv(pixels, weight[:, :, None, None], bias, groups)
    return mapped.permute(0, 2, 3, 1).reshape(*x.shape[:-1], -1)
