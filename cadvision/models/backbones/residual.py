"""The parts that ResNet and HRNet share. Attribute names are timm's, so that its weights load."""

from typing import cast

import torch
from torch import Tensor, nn

from cadvision.models.backbones.base import Backbone
from cadvision.models.pretrained import load_backbone
from cadvision.ops.conv import conv_norm


def conv_and_norm(inputs: int, outputs: int, size: int, stride: int = 1) -> tuple[nn.Conv2d, nn.BatchNorm2d]:
    conv = nn.Conv2d(inputs, outputs, size, stride, padding=size // 2, bias=False)
    conv.weight.data = conv.weight.data.contiguous(memory_format=torch.channels_last)
    return conv, nn.BatchNorm2d(outputs)


class ConvNorm(nn.Sequential):
    def __init__(self, inputs: int, outputs: int, size: int, stride: int = 1, relu: bool = True) -> None:
        super().__init__(*conv_and_norm(inputs, outputs, size, stride))
        self.relu = relu

    def forward(self, x: Tensor) -> Tensor:
        conv, norm = cast(tuple[nn.Conv2d, nn.BatchNorm2d], self)
        return conv_norm(x, conv, norm, self.relu)


def shortcut(inputs: int, outputs: int, stride: int) -> nn.Module:
    return (
        nn.Identity()
        if inputs == outputs and stride == 1
        else ConvNorm(inputs, outputs, 1, stride, relu=False)
    )


class BasicBlock(nn.Module):
    expansion = 1

    def __init__(self, inputs: int, width: int, stride: int = 1) -> None:
        super().__init__()
        self.conv1, self.bn1 = conv_and_norm(inputs, width, 3, stride)
        self.conv2, self.bn2 = conv_and_norm(width, width, 3)
        self.downsample = shortcut(inputs, width, stride)

    def forward(self, x: Tensor) -> Tensor:
        return conv_norm(
            conv_norm(x, self.conv1, self.bn1), self.conv2, self.bn2, residual=self.downsample(x)
        )


class Bottleneck(nn.Module):
    expansion = 4

    def __init__(self, inputs: int, width: int, stride: int = 1) -> None:
        super().__init__()
        self.conv1, self.bn1 = conv_and_norm(inputs, width, 1)
        self.conv2, self.bn2 = conv_and_norm(width, width, 3, stride)
        self.conv3, self.bn3 = conv_and_norm(width, width * self.expansion, 1)
        self.downsample = shortcut(inputs, width * self.expansion, stride)

    def forward(self, x: Tensor) -> Tensor:
        narrow = conv_norm(conv_norm(x, self.conv1, self.bn1), self.conv2, self.bn2)
        return conv_norm(narrow, self.conv3, self.bn3, residual=self.downsample(x))


def stack(
    block: type[BasicBlock | Bottleneck], inputs: int, width: int, count: int, stride: int = 1
) -> nn.Sequential:
    rest = (block(width * block.expansion, width) for _ in range(count - 1))
    return nn.Sequential(block(inputs, width, stride), *rest)


class ImageNetBackbone(Backbone):
    """From ImageNet-normalised B×3×H×W of any size to maps of ``out_channels`` at ``out_strides``."""

    out_channels: list[int]
    out_strides = (4, 8, 16, 32)

    def __init__(self, pretrained: str | None, init_cfg: dict | None) -> None:
        super().__init__(init_cfg)
        self.pretrained = pretrained

    def init_weights(self) -> None:
        super().init_weights()
        if self.pretrained and not self.starts_from_file:
            load_backbone(self, self.pretrained)
