"""Geometric augmentation of drawings, before anything is rasterised.

Each transform reads and writes ``drawing``. They turn about the frame's centre, and the frame stays in place.
"""

from typing import Any

import numpy as np
from mmcv.transforms import BaseTransform

from cadvision.geometry.pose import rotation
from cadvision.geometry.tiling import touching
from cadvision.registry import TRANSFORMS
from cadvision.structures.classes import BACKGROUND
from cadvision.structures.crop import Crop
from cadvision.structures.drawing import Drawing
from cadvision.structures.samples import SpottingSample

Results = dict[str, Any]
_BACKGROUND_SHARE = 0.08
_EMPTY_METRES = 1.0
"""How far a crop may reach beyond a whole drawing."""


def _mapped(results: Results, matrix: np.ndarray) -> Results:
    drawing: Drawing = results["drawing"]
    centre = np.reshape(drawing.extent, (2, 2)).mean(0)
    return results | dict(drawing=drawing.transform(matrix, centre - matrix @ centre))


@TRANSFORMS.register_module()
class FlipDrawing(BaseTransform):
    """Mirror each axis with probability ``prob``."""

    def __init__(self, prob: float = 0.5) -> None:
        self.prob = prob

    def transform(self, results: Results) -> Results:
        return _mapped(results, np.diag(np.where(np.random.rand(2) < self.prob, -1.0, 1.0)))


@TRANSFORMS.register_module()
class RotateDrawing(BaseTransform):
    """Turn by some quarter turns or, with probability ``any_angle``, by any angle."""

    def __init__(self, any_angle: float = 0.0) -> None:
        self.any_angle = any_angle

    def transform(self, results: Results) -> Results:
        quarters = np.random.uniform(0, 4) if np.random.rand() < self.any_angle else np.random.randint(4)
        return _mapped(results, rotation(quarters * np.pi / 2).round(15))


@TRANSFORMS.register_module()
class ScaleDrawing(BaseTransform):
    """Enlarge by a factor drawn from ``factors``, evenly in its logarithm."""

    def __init__(self, factors: tuple[float, float] = (0.9, 1.1)) -> None:
        self.factors = factors

    def transform(self, results: Results) -> Results:
        return _mapped(results, np.eye(2) * np.exp(np.random.uniform(*np.log(self.factors))))


@TRANSFORMS.register_module()
class SkewDrawing(BaseTransform):
    """With probability ``prob``, shear and stretch by up to ``amount``, as walls are on an awkward site."""

    def __init__(self, prob: float = 0.15, amount: float = 0.2) -> None:
        self.prob, self.amount = prob, amount

    def transform(self, results: Results) -> Results:
        shear, stretch = np.random.uniform(-self.amount, self.amount, 2) * (np.random.rand() < self.prob)
        return _mapped(results, np.array([[1, shear], [0, 1 + stretch / 2]]))


@TRANSFORMS.register_module()
class CropDrawing(BaseTransform):
    """Keep what touches a square of ``size`` metres, which becomes the frame. Symbols draw it most often."""

    def __init__(self, size: float = 14.0) -> None:
        self.size = size

    def transform(self, results: Results) -> Results:
        drawing: Drawing = results["drawing"].in_metres()
        if not len(drawing):
            return results
        # Every symbol pulls alike, however many strokes it has, and so does every stuff class.
        group = np.where(drawing.symbol < 0, drawing.label + 1, drawing.symbol + len(drawing.classes) + 1)
        pull = np.where(drawing.symbol < 0, 3.0, 1.0) / np.bincount(group)[group]
        pull[drawing.label == BACKGROUND] *= max(1, _BACKGROUND_SHARE * pull.sum() / 3)
        spot = drawing.points_at(np.array([0.5]))[np.random.choice(len(drawing), p=pull / pull.sum()), 0]
        low = spot - self.size * np.random.uniform(0.15, 0.85, 2)
        room = 0 if isinstance(drawing, Crop) else _EMPTY_METRES
        first, last = drawing.extent[:2] - room, drawing.extent[2:] + room - self.size
        low = low.clip(np.minimum(first, last), np.maximum(first, last))
        window = np.hstack([low, low + self.size])
        cropped = drawing.take(touching(drawing, window - [-0.01, -0.01, 0.01, 0.01]))
        return results | dict(drawing=Crop.of(cropped, window))


@TRANSFORMS.register_module()
class ExplodeDrawing(BaseTransform):
    """Forget the layers with probability ``layers``, the blocks with ``blocks``, and both with ``both``."""

    def __init__(self, layers: float = 0.1, blocks: float = 0.15, both: float = 0.3) -> None:
        self.layers, self.blocks, self.both = layers, blocks, both

    def transform(self, results: Results) -> Results:
        drawing: Drawing = results["drawing"]
        layers, blocks, both = np.random.rand(3) < (self.layers, self.blocks, self.both)
        none = np.full(len(drawing), -1)
        if layers or both:
            drawing = drawing.replace(layer=none + 1)
        if blocks or both:
            drawing = drawing.replace(insert=none, original=none)
        return results | dict(drawing=drawing)


@TRANSFORMS.register_module()
class PackDrawing(BaseTransform):
    """Reads ``drawing`` and ``name``; writes ``inputs`` and ``data_samples``."""

    def transform(self, results: Results) -> Results:
        sample = SpottingSample(gt_drawing=results["drawing"], metainfo=dict(name=results["name"]))
        return dict(inputs=results["drawing"], data_samples=sample)
