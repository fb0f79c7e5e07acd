"""A token for each primitive, read from a picture of the drawing."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import nn

from cadvision.errors import UsageError
from cadvision.models.backbones.extractor import FeatureExtractor, imagenet_normalised
from cadvision.models.layers import Linear, Mlp
from cadvision.models.spotting.features import GEOMETRY_FEATURES, INK_CHANNELS, INK_FEATURES
from cadvision.structures.tile import TileBatch

_RGB = 3
_GEOMETRY_CHANNELS = 4


class RasterTokeniser(FeatureExtractor):
    """Samples every map of a backbone bilinearly, averages over a token's points, joins and projects.

    Args:
        backbone: As in :class:`FeatureExtractor`, like ``neck``. One that takes three channels sees dark
            strokes on white, as if from ImageNet. None leaves the picture out, and needs ``geometry``.
        pixel: Metres, as in the tiler.
        geometry: As in the tiler.
        ink: As in the tiler.
    """

    def __init__(
        self,
        backbone: dict[str, Any] | None,
        width: int,
        pixel: float,
        geometry: bool,
        ink: bool = False,
        neck: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(backbone, neck, _GEOMETRY_CHANNELS + INK_CHANNELS * ink if geometry else _RGB)
        if backbone is None and not geometry:
            raise UsageError("a tokeniser without a backbone needs geometry=True in the tiler")
        self.pixel, self.ink = pixel, ink
        self.project = Linear(sum(self.channels), width) if backbone else None
        self.geometry = Mlp(GEOMETRY_FEATURES + INK_FEATURES * ink, width, width) if geometry else None

    def upgrade_weights(self, weights: dict[str, torch.Tensor], prefix: str) -> None:
        """Weights that were trained without ``ink`` get zeros for it, and so compute what they did."""
        if not (self.ink and self.geometry):
            return
        inputs: list[tuple[nn.Linear | nn.Conv2d, int]] = [(self.geometry.fc1, INK_FEATURES)]
        if self.project:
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
        if self.geometry is None or self.in_channels == _RGB:
            images = imagenet_normalised(1 - images[:, :1].clamp(max=1))
        read = [self._read(level, stride, batch) for level, stride in zip(self.extract(images), self.strides)]
        return tokens + self.project(torch.cat(read, 1))

    def _read(self, level: torch.Tensor, stride: int, batch: TileBatch) -> torch.Tensor:
        """Bilinear sampling and averaging, as one weighted sum over each token's pixels."""
        _, channels, height, width = level.shape
        spot = batch.samples / (self.pixel * stride) - 0.5
        low, pair = spot.floor(), torch.arange(2, device=spot.device)
        x = (low[:, :1].long() + pair).clamp(0, width - 1)
        y = (low[:, 1:].long() + pair).clamp(0, height - 1) + batch.sample_image[:, None] * height
        share = torch.stack([1 - (spot - low), spot - low], 2)
        counts = torch.zeros_like(batch.weights, dtype=torch.int64)
        counts = counts.index_add(0, batch.sample_token, torch.ones_like(batch.sample_token))
        weights = share[:, 1, :, None] * share[:, 0, None, :] / counts[batch.sample_token, None, None]
        pixels = level.permute(0, 2, 3, 1).reshape(-1, channels).to(weights.dtype)
        index, starts = (y[:, :, None] * width + x[:, None, :]).flatten(), 4 * (counts.cumsum(0) - counts)
        return F.embedding_bag(index, pixels, starts, mode="sum", per_sample_weights=weights.flatten())
