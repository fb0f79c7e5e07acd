"""The paper's encoder, a neighbourhood MLP-mixer."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from cadvision.models.boundaries.refinement import layer_norm
from cadvision.registry import MODELS


class TiedConv(nn.Linear):
    """A zero-padded 3×3 convolution whose kernel all input channels share, so it acts on their sum."""

    def __init__(self, in_channels: int, out_channels: int) -> None:
        super().__init__(9, out_channels)
        with torch.no_grad():
            self.weight /= in_channels**0.5

    def forward(self, x: Tensor) -> Tensor:
        total = F.pad(x.sum(-1), (1, 1, 1, 1))
        return super().forward(total.unfold(1, 3, 1).unfold(2, 3, 1).flatten(-2))


class MixerBlock(nn.Module):
    def __init__(self, channels: int, token_channels: int) -> None:
        super().__init__()
        self.token_mixing = nn.Sequential(
            layer_norm(channels),
            TiedConv(channels, token_channels),
            nn.GELU("tanh"),
            TiedConv(token_channels, channels),
        )
        self.channel_mixing = nn.Sequential(
            layer_norm(channels),
            nn.Linear(channels, channels),
            nn.GELU("tanh"),
            nn.Linear(channels, channels),
        )
        # Under equal gains the normalised channels would sum to 0, and no neighbour would be heard.
        nn.init.normal_(self.token_mixing.get_parameter("0.weight"))

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.token_mixing(x)
        return x + self.channel_mixing(x)


@MODELS.register_module()
class NeighborhoodMixer(nn.Module):
    """B×3×H×W → B×H×W×channels."""

    stride = 1
    period = 1

    def __init__(self, channels: int = 64, token_channels: int = 96, depth: int = 2) -> None:
        super().__init__()
        self.out_channels = channels
        self.reach = 2 * depth
        self.stem = nn.Linear(3, channels)
        self.blocks = nn.Sequential(*(MixerBlock(channels, token_channels) for _ in range(depth)))
        self.norm = layer_norm(channels)
        with torch.no_grad():  # around mid-grey, and with a constant part that keeps the norms almost linear
            self.stem.weight *= 3
            self.stem.bias.normal_().sub_(self.stem.weight.sum(1) / 2)

    def forward(self, images: Tensor) -> Tensor:
        return self.norm(self.blocks(self.stem(images.movedim(1, -1))))
