"""ResNet (He et al., 2016)."""

import torch
import torch.nn.functional as F
from torch import Tensor

from cadvision.errors import UsageError
from cadvision.models.backbones.base import weights_of
from cadvision.models.backbones.residual import BasicBlock, Bottleneck, ImageNetBackbone, conv_and_norm, stack
from cadvision.ops.conv import conv_norm
from cadvision.registry import MODELS

LAYOUTS: dict[int, tuple[type[BasicBlock | Bottleneck], tuple[int, ...]]] = {
    18: (BasicBlock, (2, 2, 2, 2)),
    34: (BasicBlock, (3, 4, 6, 3)),
    50: (Bottleneck, (3, 4, 6, 3)),
    101: (Bottleneck, (3, 4, 23, 3)),
    152: (Bottleneck, (3, 8, 36, 3)),
}


@MODELS.register_module()
class ResNet(ImageNetBackbone):
    """``pretrained`` is a timm repository such as ``timm/resnet50.a1_in1k``, or a safetensors file."""

    def __init__(
        self,
        depth: int = 50,
        pretrained: str | None = None,
        frozen_stages: int = -1,
        init_cfg: dict | None = None,
    ) -> None:
        super().__init__(pretrained, init_cfg)
        if depth not in LAYOUTS:
            raise UsageError(f"There is no ResNet of depth {depth}. Use one of {list(LAYOUTS)}.")
        block, counts = LAYOUTS[depth]
        self.out_channels = [width * block.expansion for width in (64, 128, 256, 512)]
        self.conv1, self.bn1 = conv_and_norm(3, 64, 7, stride=2)
        self.layer1 = stack(block, 64, 64, counts[0])
        self.layer2 = stack(block, self.out_channels[0], 128, counts[1], stride=2)
        self.layer3 = stack(block, self.out_channels[1], 256, counts[2], stride=2)
        self.layer4 = stack(block, self.out_channels[2], 512, counts[3], stride=2)
        layers = (self.layer1, self.layer2, self.layer3, self.layer4)
        self.freeze([weights_of(self.conv1, self.bn1), *map(weights_of, layers)], frozen_stages)

    def forward(self, images: Tensor) -> list[Tensor]:
        x = conv_norm(images.contiguous(memory_format=torch.channels_last), self.conv1, self.bn1)
        maps = [self.layer1(F.max_pool2d(x, 3, stride=2, padding=1))]
        for layer in (self.layer2, self.layer3, self.layer4):
            maps.append(layer(maps[-1]))
        return maps
