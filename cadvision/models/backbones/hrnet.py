"""HRNetV2 (Wang et al., 2019): four branches at falling resolutions that keep exchanging features."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from cadvision.models.backbones.base import weights_of
from cadvision.models.backbones.residual import (
    BasicBlock,
    Bottleneck,
    ConvNorm,
    ImageNetBackbone,
    conv_and_norm,
    stack,
)
from cadvision.ops.conv import conv_norm
from cadvision.registry import MODELS


class ExchangeBlock(nn.Module):
    """Four residual blocks on each branch; then each branch becomes the sum of all, resampled to its size."""

    def __init__(self, widths: list[int]) -> None:
        super().__init__()
        self.branches = nn.ModuleList(stack(BasicBlock, width, width, 4) for width in widths)
        self.fuse_layers = nn.ModuleList(
            nn.ModuleList(
                _link(widths[source], widths[target], target - source) for source in range(len(widths))
            )
            for target in range(len(widths))
        )

    def forward(self, maps: list[Tensor]) -> list[Tensor]:
        maps = [branch(x) for branch, x in zip(self.branches, maps)]
        fused = []
        for own, links in zip(maps, self.fuse_layers):
            first, second, *rest = (_resize(link(x), own) for link, x in zip(links.children(), maps))
            total = first + second
            for part in rest:
                total += part
            fused.append(total.relu_())
        return fused


def _link(inputs: int, outputs: int, halvings: int) -> nn.Module:
    if halvings == 0:
        return nn.Identity()
    if halvings < 0:
        return ConvNorm(inputs, outputs, 1, relu=False)
    earlier = (ConvNorm(inputs, inputs, 3, stride=2) for _ in range(halvings - 1))
    return nn.Sequential(*earlier, ConvNorm(inputs, outputs, 3, stride=2, relu=False))


def _resize(x: Tensor, like: Tensor) -> Tensor:
    return x if x.shape == like.shape else F.interpolate(x, like.shape[2:], mode="nearest")


def _transition(inputs: int, widths: list[int], kept: list[nn.Module]) -> nn.ModuleList:
    return nn.ModuleList([*kept, nn.Sequential(ConvNorm(inputs, widths[len(kept)], 3, stride=2))])


@MODELS.register_module()
class HRNet(ImageNetBackbone):
    """W18, W32 or W48 by ``width``. ``pretrained`` is a timm repository or a safetensors file."""

    def __init__(
        self,
        width: int = 48,
        pretrained: str | None = None,
        frozen_stages: int = -1,
        init_cfg: dict | None = None,
    ) -> None:
        super().__init__(pretrained, init_cfg)
        widths = self.out_channels = [width, 2 * width, 4 * width, 8 * width]
        self.conv1, self.bn1 = conv_and_norm(3, 64, 3, stride=2)
        self.conv2, self.bn2 = conv_and_norm(64, 64, 3, stride=2)
        self.layer1 = stack(Bottleneck, 64, 64, 4)
        self.transition1 = _transition(256, widths, kept=[ConvNorm(256, width, 3)])
        self.stage2 = nn.Sequential(ExchangeBlock(widths[:2]))
        self.transition2 = _transition(widths[1], widths, kept=[nn.Identity() for _ in range(2)])
        self.stage3 = nn.Sequential(*(ExchangeBlock(widths[:3]) for _ in range(4)))
        self.transition3 = _transition(widths[2], widths, kept=[nn.Identity() for _ in range(3)])
        self.stage4 = nn.Sequential(*(ExchangeBlock(widths) for _ in range(3)))
        stages = [
            weights_of(self.conv1, self.bn1, self.conv2, self.bn2),
            weights_of(self.layer1),
            weights_of(self.transition1, self.stage2),
            weights_of(self.transition2, self.stage3),
            weights_of(self.transition3, self.stage4),
        ]
        self.freeze(stages, frozen_stages)

    def forward(self, images: Tensor) -> list[Tensor]:
        x = conv_norm(images.contiguous(memory_format=torch.channels_last), self.conv1, self.bn1)
        maps = [self.layer1(conv_norm(x, self.conv2, self.bn2))]
        transitions = (self.transition1, self.transition2, self.transition3)
        for transition, stage in zip(transitions, (self.stage2, self.stage3, self.stage4)):
            # The new branch grows from the coarsest one.
            maps = stage([layer(x) for layer, x in zip(transition, [*maps, maps[-1]])])
        return maps
