"""A feature pyramid (Lin et al., 2017)."""

from collections.abc import Sequence

import torch.nn.functional as F
from mmengine.model import BaseModule
from torch import Tensor, nn

from cadvision.registry import MODELS


@MODELS.register_module()
class FPN(BaseModule):
    """A neck that gives every map ``out_channels``, and what the coarser ones saw."""

    def __init__(
        self, in_channels: Sequence[int], out_channels: int = 128, init_cfg: dict | None = None
    ) -> None:
        super().__init__(init_cfg)
        self.lateral = nn.ModuleList(nn.Conv2d(width, out_channels, 1) for width in in_channels)
        self.smooth = nn.ModuleList(nn.Conv2d(out_channels, out_channels, 3, padding=1) for _ in in_channels)

    def forward(self, maps: Sequence[Tensor]) -> list[Tensor]:
        merged = [lateral(x) for lateral, x in zip(self.lateral, maps, strict=True)]
        for level in reversed(range(len(merged) - 1)):
            merged[level] = merged[level] + F.interpolate(merged[level + 1], merged[level].shape[2:])
        return [smooth(x) for smooth, x in zip(self.smooth, merged)]
