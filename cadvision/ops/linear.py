"""A linear map at the speed of the CPU's convolution kernels."""

import torch
import torch.nn.functional as F

_WORTHWHILE = 1 << 25  # multiply-adds; below this, setting up a convolution costs more than it saves


def suits_onednn(x: torch.Tensor) -> bool:
    """Plain fp32 on a CPU build that has oneDNN, which Apple's does not."""
    plain = x.is_cpu and x.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    return plain and torch.backends.mkldnn.is_available()


def linear(x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
    """``F.linear``. Large fp32 products on the CPU go to oneDNN, which on AMD is twice as fast as MKL.

    >>> linear(torch.ones(1, 2), torch.tensor([[2.0, 3.0]]))
    tensor([[5.]])
    """
    if x.numel() * len(weight) < _WORTHWHILE or not suits_onednn(x):
        return F.linear(x, weight, bias)
    pixels = x.reshape(1, -1, 1, x.shape[-1]).permute(0, 3, 1, 2)
    mapped = torch.mkldnn_convolution(pixels, weight[:, :, None, None], bias, (0, 0), (1, 1), (1, 1), 1)
    return mapped.permute(0, 2, 3, 1).reshape(*x.shape[:-1], -1)
