"""Any backbone as the encoder of a boundary model."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from cadvision.models.backbones.extractor import FeatureExtractor, imagenet_normalised
from cadvision.models.boundaries.conv_encoder import DifferenceConv, Residual
from cadvision.registry import MODELS


@MODELS.register_module()
class BackboneEncoder(FeatureExtractor):
    """B×3×H×W → B×⌈H/2⌉×⌈W/2⌉×out_channels: the backbone's maps, enlarged, and the detail that they lack."""

    stride = 2

    def __init__(self, backbone: dict | nn.Module, neck: dict | None = None, out_channels: int = 40) -> None:
        super().__init__(backbone, neck, offered=3)
        self.out_channels = out_channels
        self.period = math.lcm(self.stride, *self.strides)
        self.reach = 8 * self.period
        self.detail = DifferenceConv(out_channels)
        self.lateral = nn.ModuleList(nn.Conv2d(width, out_channels, 1) for width in self.channels)
        self.mix = nn.Sequential(nn.ReLU(), Residual(out_channels), nn.Conv2d(out_channels, out_channels, 1))

    def forward(self, images: Tensor) -> Tensor:
        with torch.autocast(images.device.type, enabled=False):  # bf16 would round faint edges away
            x = self.detail(images)
        for level, lateral, stride in zip(
            self.extract(imagenet_normalised(images)), self.lateral, self.strides
        ):
            enlarged = F.interpolate(lateral(level), scale_factor=stride / self.stride, mode="bilinear")
            below, right = (wanted - side for wanted, side in zip(x.shape[2:], enlarged.shape[2:]))
            x = x + F.pad(enlarged, (0, right, 0, below)) / len(self.strides)
        return self.mix(x).movedim(1, -1)
