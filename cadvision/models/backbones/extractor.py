"""Any backbone and neck, with their channels and strides measured."""

import inspect
from collections.abc import Mapping
from typing import Any

import torch
import torch.nn.functional as F
from mmengine.model import BaseModule
from torch import Tensor, nn

from cadvision.errors import UsageError
from cadvision.registry import MODELS

# The trial picture is wider than high by this many pixels, which every usual stride divides, 14 too. The
# difference of a map's sides then gives its stride, however the backbone pads or rounds.
_TRIAL_HEIGHT, _TRIAL_EXTRA = 64, 448
_FEWEST_CELLS = 7
_SHAPE_FAULTS = (AssertionError, RuntimeError, ValueError)
_IMAGENET_MEAN, _IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def imagenet_normalised(images: Tensor) -> Tensor:
    """From B×3×H×W RGB, or B×1×H×W grey, in [0, 1]."""
    mean, std = (images.new_tensor(values)[:, None, None] for values in (_IMAGENET_MEAN, _IMAGENET_STD))
    return (images - mean) / std


class FeatureExtractor(BaseModule):
    """The base of a module that reads a backbone's maps.

    Args:
        backbone: A module, or its config, that returns a B×C×h×w map, or a list, tuple or dict of them.
        neck: Config of a module from maps to maps. It gets the measured ``in_channels`` if it takes them.
        offered: Channels of the pictures.

    Attributes:
        in_channels: How many the backbone takes. Further ones are dropped, and missing ones are zero.
        channels, strides: Of each map.
    """

    def __init__(self, backbone: dict | nn.Module | None, neck: dict | None, offered: int) -> None:
        super().__init__()
        self.backbone: Any = MODELS.build(backbone) if isinstance(backbone, dict) else backbone
        self.neck: Any = None
        self.in_channels = offered
        self.channels: list[int] = []
        self.strides: list[int] = []
        if self.backbone is None:
            return
        self.backbone.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._measure_backbone()
        if neck:
            kind = MODELS.get(neck["type"]) if isinstance(neck.get("type"), str) else neck.get("type")
            takes_channels = kind and "in_channels" in inspect.signature(kind).parameters
            self.neck = MODELS.build({"in_channels": self.channels, **neck} if takes_channels else neck)
            try:
                self._measure()
            except _SHAPE_FAULTS as error:
                raise UsageError(
                    f"The neck {type(self.neck).__name__} fails on {self.channels} channels ({error})."
                ) from error

    def extract(self, images: Tensor) -> list[Tensor]:
        if surplus := images.shape[1] - self.in_channels:
            images = F.pad(images, (0, 0, 0, 0, 0, -surplus))
        maps = _as_list(self.backbone(images.contiguous(memory_format=torch.channels_last)))
        return _as_list(self.neck(tuple(maps))) if self.neck is not None else maps

    def _measure_backbone(self) -> None:
        name, faults = type(self.backbone).__name__, []
        first = next((layer for layer in self.backbone.modules() if isinstance(layer, nn.Conv2d)), None)
        for count in dict.fromkeys([self.in_channels, first.in_channels if first else 3, 3]):
            self.in_channels = count
            try:
                self._measure()
                break
            except _SHAPE_FAULTS as error:
                faults.append(error)
        else:
            raise UsageError(
                f"The backbone {name} fails on a trial picture ({faults[-1]}). It must take any size."
            ) from faults[-1]
        declared = getattr(self.backbone, "out_strides", self.strides)
        if list(declared) != self.strides:
            raise UsageError(
                f"The backbone {name} has out_strides={list(declared)}, but its maps have the strides "
                f"{self.strides}. Correct or remove it."
            )

    @torch.no_grad()
    def _measure(self, zoom: int = 1) -> None:
        height, extra = zoom * _TRIAL_HEIGHT, zoom * _TRIAL_EXTRA
        self.eval()  # so that no statistic changes and no random number is drawn
        try:
            maps = self.extract(torch.zeros(1, self.in_channels, height, height + extra))
        finally:
            self.train()
        if not maps or not all(
            isinstance(x, Tensor) and x.ndim == 4 and x.shape[3] > x.shape[2] for x in maps
        ):
            shapes = [tuple(x.shape) if isinstance(x, Tensor) else type(x).__name__ for x in maps]
            raise UsageError(
                f"The backbone or neck turns a picture of {height}×{height + extra} into {shapes}. It must "
                "give B×C×h×w maps, not tokens or pooled features."
            )
        cells = [x.shape[3] - x.shape[2] for x in maps]
        if min(cells) < _FEWEST_CELLS and zoom == 1:
            return self._measure(zoom=4)
        self.channels, self.strides = [x.shape[1] for x in maps], [round(extra / count) for count in cells]


def _as_list(maps: Any) -> list[Tensor]:
    if isinstance(maps, Tensor):
        return [maps]
    return list(maps.values() if isinstance(maps, Mapping) else maps)
