"""Generated sheets for the surveyor to learn from, and for the stages to be scored on."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import cv2
import numpy as np
import shapely
from mmcv.transforms import BaseTransform
from mmengine.dataset import Compose
from torch.utils.data import Dataset

from cadvision.datasets.reuse import reused_index
from cadvision.datasets.sheets.compose import generate_sheet, lay_out
from cadvision.datasets.sheets.figure import Figure
from cadvision.geometry.pose import rotation
from cadvision.ops.glimpses import CELL, Ink
from cadvision.registry import DATASETS, TRANSFORMS
from cadvision.structures.drawing import Drawing
from cadvision.structures.samples import GlimpseSample, SheetSample
from cadvision.structures.view import CELL_KINDS

_INTERLEAVED = 96


@DATASETS.register_module()
class GeneratedSheets(Dataset):
    """``length`` samples from the series ``seed``. The pipeline gets a sheet's ``seed`` and ``index``.

    Args:
        reuse: How many samples each sheet gives. Read in order, the sheet is generated once.
    """

    def __init__(self, length: int, seed: int = 0, reuse: int = 1, pipeline: Sequence[Any] = ()) -> None:
        self.length, self.seed, self.reuse, self.pipeline = length, seed, reuse, Compose(pipeline)

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> Any:
        if not 0 <= index < self.length:
            raise IndexError(index)
        name = f"sheet-{self.seed}-{index}"
        return self.pipeline(
            dict(seed=self.seed, index=reused_index(index, self.reuse, _INTERLEAVED), name=name)
        )


@TRANSFORMS.register_module()
class PackSheet(BaseTransform):
    """Reads ``seed``, ``index`` and ``name``; writes the ``Sheet`` as ``inputs``, and ``data_samples``."""

    def transform(self, results: dict) -> dict:
        plan = generate_sheet(results["seed"], results["index"])
        sample = SheetSample(gt_plan=plan, metainfo=dict(name=results["name"]))
        return dict(inputs=plan.sheet, data_samples=sample)


@lru_cache(_INTERLEAVED)
def _inked(seed: int, index: int) -> tuple[list[Figure], Ink]:
    figures = lay_out(seed, index, whole=False)
    drawing = Drawing.concatenate([figure.drawing for figure in figures])
    return [figure for figure in figures if figure.kind], Ink.of(drawing)


@TRANSFORMS.register_module()
class GlimpseSheet(BaseTransform):
    """Reads ``seed`` and ``index``; writes a glimpse of that sheet as ``inputs``, and ``data_samples``.

    Args:
        side: In pixels.
        pixel, spread: The usual size of a pixel in metres, and the deviation of its logarithm.
        traced: How often strokes are spoilt as the tracing of a scan spoils them.
    """

    def __init__(
        self, side: int = 160, pixel: float = 0.11, spread: float = 0.9, traced: float = 0.2
    ) -> None:
        self.side, self.pixel, self.spread, self.traced = side, pixel, spread, traced

    def transform(self, results: dict) -> dict:
        figures, ink = _inked(results["seed"], results["index"])
        pixel = self.pixel * np.exp(self.spread * np.random.randn() * np.random.choice([0.5, 1, 1.5]))
        odds = np.array([2.0 if figure.what == "plan" else 1.0 for figure in figures])
        strokes = figures[np.random.choice(len(figures), p=odds / odds.sum())].drawing
        anchor = strokes.ends[np.random.randint(len(strokes)), 0]
        quarters = np.random.choice([0, 1, 2, 3], p=[0.7, 0.12, 0.06, 0.12]) + np.random.normal(0, 0.005)
        matrix = rotation(quarters * np.pi / 2) @ np.diag([np.random.choice([-1, 1]), 1]) / pixel
        shift = self.side * np.random.uniform(0.15, 0.85, 2) - matrix @ anchor

        reach = pixel * self.side * 1.25
        near = ink.within(np.hstack([anchor - reach, anchor + reach]), pixel)
        segments = (near.segments.reshape(-1, 2) @ matrix.T + shift).reshape(-1, 2, 2)
        if np.random.rand() < self.traced:
            segments = segments[np.random.rand(len(segments)) > np.random.uniform(0, 0.25)]
            segments = segments + np.random.normal(0, np.random.uniform(0, 0.2), segments.shape)
        image = Ink.picture(segments, (self.side, self.side))

        cells = self.side // CELL
        kinds, pixels = np.zeros((cells, cells), np.uint8), np.zeros((cells, cells), np.float32)
        for figure in figures:
            for part in shapely.get_parts(figure.body):
                corners = (shapely.get_coordinates(part) @ matrix.T + shift) / CELL - 0.5
                fixed = [(corners.clip(-3e4, 3e4) * 16).astype(np.int32)]
                cv2.fillPoly(kinds, fixed, CELL_KINDS.index(figure.kind), shift=4)
                cv2.fillPoly(pixels, fixed, pixel / figure.enlarged * figure.to_scale, shift=4)
        return dict(inputs=image, data_samples=GlimpseSample(gt_kinds=kinds, gt_pixel=pixels))
