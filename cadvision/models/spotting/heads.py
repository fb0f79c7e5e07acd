"""What each token is, and where its symbol's centre lies."""

from collections.abc import Sequence

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

from cadvision.geometry.groups import dense_ids, group_boxes, group_mean
from cadvision.models.layers import Linear, Mlp
from cadvision.registry import MODELS
from cadvision.structures.classes import IGNORE
from cadvision.structures.drawing import Drawing
from cadvision.structures.tile import Tile


@MODELS.register_module()
class SemanticHead(nn.Module):
    """An MLP, then cosine logits times ``scale``, trained by cross-entropy."""

    def __init__(
        self, width: int, num_classes: int, hidden: int = 768, scale: float = 30.0, smoothing: float = 0.0
    ) -> None:
        super().__init__()
        self.scale, self.smoothing = scale, smoothing
        self.mlp = Mlp(width, hidden, hidden)
        self.classifier = Linear(hidden, num_classes, bias=False)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        embedded = F.normalize(self.mlp(x).float())
        with torch.autocast(x.device.type, enabled=False):
            return self.scale * F.linear(embedded, F.normalize(self.classifier.weight))

    def loss(self, logits: torch.Tensor, labels: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
        losses = F.cross_entropy(
            logits, labels, ignore_index=IGNORE, reduction="none", label_smoothing=self.smoothing
        )
        return _mean(losses, weights * (labels != IGNORE))


@MODELS.register_module()
class OffsetHead(nn.Module):
    """An MLP for the way from a midpoint to its symbol's centre, in metres, trained by L1 on things.

    Args:
        unit: The metres that count as 1 in the MLP's output and in the loss.
    """

    outputs = 2

    def __init__(self, width: int, hidden: int = 384, weight: float = 0.3, unit: float = 7.0) -> None:
        super().__init__()
        self.weight, self.unit = weight, unit
        self.mlp = Mlp(width, hidden, self.outputs)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.mlp(x).float() * self.unit

    def targets(self, drawing: Drawing, tiles: Sequence[Tile]) -> np.ndarray:
        """The true output for each token of the drawing's tiles; NaN where it belongs to no symbol."""
        symbol, leader = dense_ids(drawing.symbol), np.concatenate([tile.leader for tile in tiles])
        true = self._describe(drawing, symbol)[symbol[leader]]
        true[:, :2] -= np.concatenate([tile.origin + tile.positions for tile in tiles])
        true[((drawing.symbol < 0) | (drawing.label == IGNORE))[leader]] = np.nan
        return true

    def loss(self, offsets: torch.Tensor, true: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
        losses = (offsets - true.nan_to_num()).abs().sum(1) / self.unit
        return self.weight * _mean(losses, weights * true[:, 0].isfinite())

    def _describe(self, drawing: Drawing, symbol: np.ndarray) -> np.ndarray:
        """The mean of each symbol's midpoints."""
        return group_mean(drawing.midpoints, symbol, np.ones(len(symbol)))


@MODELS.register_module()
class BoxHead(OffsetHead):
    """The way to the centre of the symbol's box, then half the box's width and height.

    A box does not depend on how finely each part is drawn, and shows afterwards whether a symbol is whole.
    """

    outputs = 4

    def _describe(self, drawing: Drawing, symbol: np.ndarray) -> np.ndarray:
        low, high = np.hsplit(group_boxes(drawing.boxes, symbol), 2)
        return np.hstack([high + low, high - low]) / 2


def _mean(values: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    return (values * weights).sum() / weights.sum().clamp(min=1e-6)
