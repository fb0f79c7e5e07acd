"""The lite model's encoder."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from cadvision.registry import MODELS

FAINTEST = 0.003  # contrast below which the cues level off
CUES = 8


def contrast_cues(images: Tensor, levels: int) -> Iterator[Tensor]:
    """Gradients and noise at strides 2, 4 and so on, compressed so that faint edges look like strong ones."""
    taps = images.new_tensor([1, 4, 6, 4, 1]) / 16
    kernel = (taps[:, None] * taps).expand(4, 1, 5, 5)

    def steps(x: Tensor, reach: int) -> Tensor:
        x = F.pad(x, (1, 1, 1, 1), mode="replicate")
        ahead, (height, width) = reach, (length - 2 for length in x.shape[2:])
        across = x[..., 1:-1, ahead : ahead + width] - x[..., 1:-1, :width]
        return torch.cat([across, x[..., ahead : ahead + height, 1:-1] - x[..., :height, 1:-1]], 1)

    level = torch.cat([images, steps(images, 1).square().mean(1, keepdim=True)], 1)
    for _ in range(levels):
        padded = F.pad(level, (2, 2, 2, 2), mode="replicate").contiguous(memory_format=torch.channels_last)
        level = F.conv2d(padded, kernel, stride=2, groups=4).contiguous()
        gradient = steps(level[:, :3], 2)
        energy = torch.cat([gradient.square().mean(1, keepdim=True), level[:, 3:]], 1) + FAINTEST**2
        cues = torch.cat([gradient * energy[:, :1] ** -0.25 * 3, energy.log() / 2 + 2.5], 1)
        yield cues.contiguous(memory_format=torch.channels_last)


def _conv(in_channels: int, out_channels: int, size: int = 3, stride: int = 1, gain: float = 1) -> nn.Conv2d:
    conv = nn.Conv2d(in_channels, out_channels, size, stride, size // 2)
    nn.init.normal_(conv.weight, std=gain / (in_channels * size**2) ** 0.5)
    return conv


class DifferenceConv(nn.Conv2d):
    """A 5×5 convolution of stride 2 that is blind to flat colour."""

    def __init__(self, out_channels: int) -> None:
        super().__init__(3, out_channels, 5, 2)

    def forward(self, images: Tensor) -> Tensor:
        padded = F.pad(images, (2, 2, 2, 2), mode="replicate").contiguous(memory_format=torch.channels_last)
        return F.conv2d(padded, 6 * (self.weight - self.weight.mean((2, 3), keepdim=True)), self.bias, 2)


class Residual(nn.Sequential):
    def __init__(self, channels: int) -> None:
        super().__init__(
            _conv(channels, channels), nn.ReLU(inplace=True), _conv(channels, channels, gain=0.5)
        )

    def forward(self, x: Tensor) -> Tensor:
        return x + super().forward(x)


@MODELS.register_module()
class ConvEncoder(nn.Module):
    """A residual U-Net from B×3×H×W to B×⌈H/2⌉×⌈W/2⌉×out_channels. Cell i is centred on pixel 2i.

    It sees only differences between pixels, so what it learns on one colour holds on every other.

    Args:
        channels: Widths at strides 2, 4, 8 and so on.
    """

    stride = 2

    def __init__(self, channels: Sequence[int] = (32, 64, 96, 96), out_channels: int = 40) -> None:
        super().__init__()
        self.out_channels = out_channels
        self.period = 2 ** len(channels)
        self.reach = 8 * self.period
        steps = list(pairwise(channels))
        self.down = nn.ModuleList([DifferenceConv(channels[0]), *(_conv(a, b, stride=2) for a, b in steps)])
        self.cues = nn.ModuleList(_conv(CUES, width, gain=0.7) for width in channels)
        self.mix = nn.ModuleList([_conv(channels[0], channels[0]), *(Residual(b) for _, b in steps)])
        self.narrow = nn.ModuleList(_conv(b, a, 1, gain=0.7) for a, b in steps)
        self.up = nn.ModuleList(Residual(a) for a, _ in steps)
        self.out = _conv(channels[0], out_channels, 1, gain=0.3)

    def forward(self, images: Tensor) -> Tensor:
        with torch.autocast(images.device.type, enabled=False):  # bf16 would round faint edges away
            pyramid = list(contrast_cues(images, len(self.down)))
            x = self.down[0](images)
        levels = []
        for number, (cues, embed, mix) in enumerate(zip(pyramid, self.cues, self.mix)):
            x = mix((embed(cues) + (self.down[number](x) if number else x)).relu_())
            levels.append(x)
        for skip, narrow, up in reversed(list(zip(levels, self.narrow, self.up))):
            x = up(skip + F.interpolate(narrow(x), scale_factor=2)[..., : skip.shape[2], : skip.shape[3]])
        return self.out(x).movedim(1, -1)
