"""Small layers that the models share."""

import torch
import torch.nn.functional as F
from torch import nn

from cadvision.ops.linear import linear


class Linear(nn.Linear):
    """``nn.Linear`` on the faster kernel."""

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        return linear(input, self.weight, self.bias)


class Mlp(nn.Module):
    """Two linear layers with an exact GELU between them, under timm's parameter names."""

    def __init__(self, width: int, hidden: int, out: int) -> None:
        super().__init__()
        self.fc1, self.fc2 = Linear(width, hidden), Linear(hidden, out)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.fc2(F.gelu(self.fc1(x)))


def pool(x: torch.Tensor, group: torch.Tensor, weights: torch.Tensor, count: int) -> torch.Tensor:
    """The weighted mean of the rows of ``x`` in each of ``count`` groups, in fp32."""
    total = weights.new_zeros(count).index_add_(0, group, weights)
    shares = (weights / total[group])[:, None]
    return weights.new_zeros(count, x.shape[1]).index_add_(0, group, x * shares)
