"""What the package's backbones share."""

from collections.abc import Iterable, Sequence
from typing import Self

import torch.nn.functional as F
from mmengine.model import BaseModule
from torch import Tensor, nn
from torch.nn.modules.batchnorm import _BatchNorm

from cadvision.errors import UsageError


class Backbone(BaseModule):
    """From B×C×H×W of any size to a list of maps. A frozen batch norm keeps its statistics too."""

    @property
    def starts_from_file(self) -> bool:
        """Whether ``init_cfg`` names weights, which then take the place of ``pretrained``."""
        inits = [self.init_cfg] if isinstance(self.init_cfg, dict) else self.init_cfg or []
        return any(init["type"] == "Pretrained" for init in inits)

    def freeze(self, stages: Sequence[Iterable[Tensor]], frozen_stages: int) -> None:
        """As in OpenMMLab: -1 is nothing, 0 the stem, which is ``stages[0]``, and n also n more stages."""
        if frozen_stages >= len(stages):
            raise UsageError(f"frozen_stages is {frozen_stages}, but there are {len(stages) - 1} stages.")
        for stage in stages[: max(frozen_stages + 1, 0)]:
            for weight in stage:
                weight.requires_grad_(False)
        self.train(self.training)

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        for norm in self.modules():
            if isinstance(norm, _BatchNorm) and norm.affine and not norm.weight.requires_grad:
                norm.eval()
        return self


def weights_of(*modules: nn.Module) -> list[Tensor]:
    return [weight for module in modules for weight in module.parameters()]


def pad_to_multiple(images: Tensor, multiple: int, mode: str = "constant") -> Tensor:
    """Pad below and to the right, so that no pixel moves."""
    below, right = (-side % multiple for side in images.shape[-2:])
    return F.pad(images, (0, right, 0, below), mode) if below or right else images
