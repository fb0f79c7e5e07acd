"""A network that says what a sheet shows, and at what scale, from a coarse picture of it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from mmengine.model import BaseModel
from torch import Tensor, nn

from cadvision.ops.glimpses import CELL
from cadvision.registry import MODELS
from cadvision.structures.samples import GlimpseSample
from cadvision.structures.view import CELL_KINDS, PLAN

LOG_PIXELS = np.linspace(np.log(0.016), np.log(0.7), 48)
"""The logarithms of the sizes of pixel, in metres, that it tells apart. The ends stand for all beyond."""
_LABEL_SPREAD = 0.07
_KIND_WEIGHTS = (1.0, 1.4, 1.0)  # To lose a plan is worse than to count a section.
_WEIGHT_OUTSIDE_PLANS = 0.25


@MODELS.register_module()
class Surveyor(BaseModel):
    """For each cell of a glimpse: whether it is in a plan, in another view or in neither, and the scale.

    It is apart from the spotter, so that scale and views work with anyone's spotting weights.

    Args:
        backbone: Has maps at strides of one cell, for the kind, and two cells, for the scale.
    """

    def __init__(self, backbone: dict[str, Any], init_cfg: dict | None = None) -> None:
        super().__init__(init_cfg=init_cfg)
        self.backbone = MODELS.build(backbone).to(memory_format=torch.channels_last)
        self.levels = [self.backbone.out_strides.index(stride) for stride in (CELL, 2 * CELL)]
        fine, coarse = (self.backbone.out_channels[level] for level in self.levels)
        self.kind_head = nn.Conv2d(fine, len(CELL_KINDS), 1)
        self.scale_head = nn.Conv2d(coarse, len(LOG_PIXELS), 1)

    def forward(
        self, inputs: Sequence[np.ndarray], data_samples: Sequence[GlimpseSample] = (), mode: str = "tensor"
    ) -> Any:
        """``inputs`` are glimpses of one shape. ``"tensor"`` gives the two maps of logits."""
        images = torch.from_numpy(np.stack(inputs)).to(self.kind_head.weight.device).permute(0, 3, 1, 2)
        maps = self.backbone(images)
        kinds, scales = self.kind_head(maps[self.levels[0]]), self.scale_head(maps[self.levels[1]])
        if mode == "loss":
            return self.loss(kinds.float(), scales.float(), images, data_samples)
        if mode == "predict":
            for sample, kind, scale in zip(data_samples, kinds.argmax(1).cpu(), scales.argmax(1).cpu()):
                sample.pred_kinds, sample.pred_pixel = kind.numpy(), np.exp(LOG_PIXELS[scale.numpy()])
            return data_samples
        return kinds, scales

    def loss(
        self, kinds: Tensor, scales: Tensor, images: Tensor, samples: Sequence[GlimpseSample]
    ) -> dict[str, Tensor]:
        true_kinds = (
            torch.from_numpy(np.stack([sample.gt_kinds for sample in samples])).to(kinds.device).long()
        )
        pixel = kinds.new_tensor(np.stack([sample.gt_pixel[::2, ::2] for sample in samples]))
        inked = F.max_pool2d(images[:, :1], CELL)[:, 0] > 0
        loss_kind = F.cross_entropy(kinds, true_kinds, kinds.new_tensor(_KIND_WEIGHTS), reduction="none")
        loss_kind = (loss_kind * (0.5 + inked)).mean()

        bins = kinds.new_tensor(LOG_PIXELS)[:, None, None]
        true = pixel.clamp(min=1e-9).log().clamp(LOG_PIXELS[0], LOG_PIXELS[-1])[:, None]
        target = (-0.5 * ((bins - true) / _LABEL_SPREAD).square().clamp(max=60)).softmax(1)
        in_plan = true_kinds[:, ::2, ::2] == CELL_KINDS.index(PLAN)
        weights = (pixel > 0) * inked[:, ::2, ::2] * torch.where(in_plan, 1.0, _WEIGHT_OUTSIDE_PLANS)
        # Between every glimpse counting alike and every cell counting alike.
        weights = weights / weights.sum((1, 2), keepdim=True).clamp(min=1).sqrt()
        losses = F.cross_entropy(scales, target, reduction="none")
        return dict(
            loss_kind=loss_kind, loss_scale=0.3 * (losses * weights).sum() / weights.sum().clamp(min=1)
        )

    @torch.no_grad()
    def look(self, glimpses: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """Probabilities, with the classes last: of ``CELL_KINDS`` by cell, and of ``LOG_PIXELS`` by four."""
        kinds, scales = (logits.permute(0, 2, 3, 1).softmax(-1).cpu().numpy() for logits in self(glimpses))
        return kinds, scales
