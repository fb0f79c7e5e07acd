"""A small U-Net for line drawings."""

from collections.abc import Sequence
from itertools import pairwise

import torch
import torch.nn.functional as F
from torch import nn

from cadvision.models.backbones.base import Backbone, pad_to_multiple, weights_of
from cadvision.ops.conv import conv_norm
from cadvision.registry import MODELS


class _Conv(nn.Module):
    def __init__(self, before: int, after: int, size: int = 3, stride: int = 1) -> None:
        super().__init__()
        self.conv = nn.Conv2d(before, after, size, stride, (size - 1) // 2, bias=False)
        self.norm = nn.BatchNorm2d(after, momentum=0.03)

    def forward(self, x: torch.Tensor, residual: torch.Tensor | None = None) -> torch.Tensor:
        return conv_norm(x, self.conv, self.norm, residual=residual)


@MODELS.register_module()
class UNet(Backbone):
    """Each level halves the picture, which is first padded to a multiple of ``2 ** len(widths)``.

    Args:
        widths: Channels at strides 2, 4, 8 and so on.
        depths: Residual convolutions at each level on the way down.
        finest: The level where the way up ends. Finer levels are returned as they were on the way down.
        frozen_stages: Counts the levels of the way down.
    """

    def __init__(
        self,
        in_channels: int,
        widths: Sequence[int],
        depths: Sequence[int],
        finest: int = 0,
        frozen_stages: int = -1,
        init_cfg: dict | None = None,
    ) -> None:
        super().__init__(init_cfg)
        self.out_channels = list(widths)
        self.out_strides = [2 << level for level in range(len(widths))]
        # Even kernels put an output pixel at the centre of the pixels under it.
        sizes = [4, 4] + [2] * len(widths)
        self.down = nn.ModuleList(
            _Conv(a, b, size, 2) for (a, b), size in zip(pairwise([in_channels, *widths]), sizes)
        )
        self.body = nn.ModuleList(
            nn.ModuleList(_Conv(w, w) for _ in range(n)) for w, n in zip(widths, depths)
        )
        self.narrow = nn.ModuleList(_Conv(b, a, 1) for a, b in pairwise(widths[finest:]))
        self.up = nn.ModuleList(_Conv(width, width) for width in widths[finest:-1])
        self.freeze([weights_of(self.down[0]), *map(weights_of, self.down, self.body)], frozen_stages)

    def forward(self, x: torch.Tensor) -> list[torch.Tensor]:
        maps, x = [], pad_to_multiple(x, self.out_strides[-1])
        for down, body in zip(self.down, self.body.children()):
            x = down(x)
            for conv in body.children():
                x = conv(x, x)
            maps.append(x)
        for back in range(1, len(self.up) + 1):
            x = maps[-back - 1] + F.interpolate(self.narrow[-back](x), scale_factor=2.0)
            x = maps[-back - 1] = self.up[-back](x, x)
        return maps
