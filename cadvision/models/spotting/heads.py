"""What each token is, and where its symbol's centre lies."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

from cadvision.errors import UsageError
from cadvision.models.spotting.layers import Linear, Mlp
from cadvision.ops.clustering import group_boxes, group_mean, number
from cadvision.registry import MODELS
from cadvision.structures.classes import IGNORE
from cadvision.structures.drawing import Drawing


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
        unit: The metres that count as 1 in the output and the loss.
        centre: ``"mean"`` of the members' midpoints, as in the paper, or the centre of their ``"box"``, which
            does not depend on how finely each part is drawn.
    """

    def __init__(
        self, width: int, hidden: int = 384, weight: float = 0.3, unit: float = 7.0, centre: str = "mean"
    ) -> None:
        super().__init__()
        if centre not in ("mean", "box"):
            raise UsageError(f"centre is 'mean' or 'box', not {centre!r}")
        self.weight, self.unit, self.centre = weight, unit, centre
        self.mlp = Mlp(width, hidden, 2)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.mlp(x).float() * self.unit

    def centres(self, drawing: Drawing) -> np.ndarray:
        """The centre of each primitive's true symbol; NaN where it has none."""
        symbol = number(drawing.symbol)
        if self.centre == "mean":
            centres = group_mean(drawing.midpoints, symbol, np.ones(len(symbol)))
        else:
            centres = group_boxes(drawing.boxes, symbol).reshape(-1, 2, 2).mean(1)
        return np.where(((drawing.symbol >= 0) & (drawing.label != IGNORE))[:, None], centres[symbol], np.nan)

    def loss(self, offsets: torch.Tensor, true: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
        losses = (offsets - true.nan_to_num()).abs().sum(1) / self.unit
        return self.weight * _mean(losses, weights * true[:, 0].isfinite())


def _mean(values: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    return (values * weights).sum() / weights.sum().clamp(min=1e-6)
