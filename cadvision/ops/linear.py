"""Linear maps on oneDNN's kernels, which on AMD's CPUs are twice as fast as MKL's."""

from typing import Literal

import torch
import torch.nn.functional as F
from torch import Tensor

_WORTHWHILE = 1 << 24  # multiply-adds; below this, setting up a kernel costs more than it saves

Activation = Literal["none", "relu", "gelu"]


def suits_onednn(x: Tensor) -> bool:
    """Plain eager fp32 on a CPU build that has oneDNN, which Apple's does not, and has it switched on."""
    if torch.compiler.is_compiling() or torch.jit.is_tracing():
        return False
    plain = x.is_cpu and x.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    return plain and torch.backends.mkldnn.is_available() and bool(torch.backends.mkldnn.enabled)


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None, then: Activation = "none") -> Tensor:
    """``F.linear``, followed by a ReLU or an exact GELU if ``then`` names one.

    >>> linear(torch.ones(1, 2), torch.tensor([[2.0, 3.0], [-2.0, 1.0]]), then="relu")
    tensor([[5., 0.]])
    """
    bias = None if bias is None else bias.contiguous()  # oneDNN ignores its stride
    if not _suits(x, len(weight)):
        mapped = F.linear(x, weight, bias)
    elif torch.is_grad_enabled():
        mapped = _as_convolution(x, weight, bias, 1)
    else:  # one kernel for both, which has no gradient
        return torch.ops.mkldnn._linear_pointwise(x, weight, bias, then, [], "none")
    return mapped.relu_() if then == "relu" else F.gelu(mapped) if then == "gelu" else mapped


def grouped_linear(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    """N×G×I → N×G×O, each group by its own O rows of the (G·O)×I ``weight``."""
    count, groups, inputs = x.shape
    if _suits(x, len(weight) // groups):
        return _as_convolution(x.flatten(1), weight, bias.contiguous(), groups).view(count, groups, -1)
    kernels = weight.view(groups, -1, inputs).mT
    return torch.baddbmm(bias.view(groups, 1, -1), x.transpose(0, 1), kernels).transpose(0, 1)


def _suits(x: Tensor, outputs: int) -> bool:
    inputs = max(x.shape[-1], 32)  # with fewer, writing the result is what takes the time
    return x.shape[:-1].numel() * inputs * outputs >= _WORTHWHILE and suits_onednn(x)


def _as_convolution(x: Tensor, weight: Tensor, bias: Tensor | None, groups: int) -> Tensor:
    pixels = x.reshape(1, -1, 1, x.shape[-1]).permute(0, 3, 1, 2)
    mapped = torch.mkldnn_convolution(pixels, weight[:, :, None, None], bias, (0, 0), (1, 1), (1, 1), groups)
    return mapped.permute(0, 2, 3, 1).reshape(*x.shape[:-1], -1)
