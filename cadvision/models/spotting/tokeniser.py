"""A token for each primitive, read from a picture of the drawing."""

from typing import Any

import torch
import torch.nn.functional as F
from mmengine.model import BaseModule
from torch import nn

from cadvision.errors import UsageError
from cadvision.models.layers import Linear, Mlp
from cadvision.models.spotting.features import GEOMETRY_FEATURES, INK_CHANNELS, INK_FEATURES
from cadvision.registry import MODELS
from cadvision.structures.tile import TileBatch

_IMAGENET_MEAN, _IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class RasterTokeniser(BaseModule):
    """Samples every map of a backbone bilinearly, averages over a token's points, joins and projects.

    Args:
        backbone: Config of a module that returns a list of maps and has ``out_channels`` and ``out_strides``.
            None leaves the picture out, and needs ``geometry``.
        pixel: Metres, as in the tiler.
        geometry: As in the tiler. Without it the backbone sees dark strokes on white, as if from ImageNet.
        ink: As in the tiler.
    """

    def __init__(
        self, backbone: dict[str, Any] | None, width: int, pixel: float, geometry: bool, ink: bool = False
    ) -> None:
        super().__init__()
        if backbone is None and not geometry:
            raise UsageError("a tokeniser without a backbone needs geometry=True in the tiler")
        self.pixel, self.ink = pixel, ink
        self.backbone: Any = backbone and MODELS.build(backbone).to(memory_format=torch.channels_last)
        self.project = Linear(sum(self.backbone.out_channels), width) if self.backbone else None
        self.geometry = Mlp(GEOMETRY_FEATURES + INK_FEATURES * ink, width, width) if geometry else None

    def upgrade_weights(self, weights: dict[str, torch.Tensor], prefix: str) -> None:
        """Weights that were trained without ``ink`` get zeros for it, and so compute what they did."""
        if not (self.ink and self.geometry):
            return
        inputs = [(self.geometry.fc1, INK_FEATURES)]
        if self.backbone:
            inputs.append(
                (next(m for m in self.backbone.modules() if isinstance(m, nn.Conv2d)), INK_CHANNELS)
            )
        names = {module: name for name, module in self.named_modules()}
        for layer, added in inputs:
            key, (rows, columns, *kernel) = f"{prefix}{names[layer]}.weight", layer.weight.shape
            if key in weights and weights[key].shape == (rows, columns - added, *kernel):
                weights[key] = torch.cat([weights[key], weights[key].new_zeros(rows, added, *kernel)], 1)

    def forward(self, batch: TileBatch) -> torch.Tensor:
        tokens: Any = self.geometry(batch.features) if self.geometry else 0
        if self.backbone is None or self.project is None:
            return tokens
        images = batch.images
        if self.geometry is None:
            mean, std = (
                images.new_tensor(values)[:, None, None] for values in (_IMAGENET_MEAN, _IMAGENET_STD)
            )
            images = (1 - images - mean) / std
        maps = self.backbone(images.contiguous(memory_format=torch.channels_last))
        read = [self._read(level, stride, batch) for level, stride in zip(maps, self.backbone.out_strides)]
        return tokens + self.project(torch.cat(read, 1))

    def _read(self, level: torch.Tensor, stride: int, batch: TileBatch) -> torch.Tensor:
        """Bilinear sampling and averaging, as one weighted sum over each token's pixels."""
        _, channels, height, width = level.shape
        spot = batch.samples / (self.pixel * stride) - 0.5
        low, pair = spot.floor(), torch.arange(2, device=spot.device)
        x = (low[:, :1].long() + pair).clamp(0, width - 1)
        y = (low[:, 1:].long() + pair).clamp(0, height - 1) + batch.sample_image[:, None] * height
        share = torch.stack([1 - (spot - low), spot - low], 2)
        counts = torch.bincount(batch.sample_token)
        weights = share[:, 1, :, None] * share[:, 0, None, :] / counts[batch.sample_token, None, None]
        pixels = level.permute(0, 2, 3, 1).reshape(-1, channels).to(weights.dtype)
        index, starts = (y[:, :, None] * width + x[:, None, :]).flatten(), 4 * (counts.cumsum(0) - counts)
        return F.embedding_bag(index, pixels, starts, mode="sum", per_sample_weights=weights.flatten())
