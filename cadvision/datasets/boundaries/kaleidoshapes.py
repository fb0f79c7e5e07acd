"""Kaleidoshapes and its two warm-up sets. Every sample is made from its index, with exact truth."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from mmengine.dataset import Compose
from torch.utils.data import Dataset

from cadvision.datasets.boundaries.folder import BoundaryFolder
from cadvision.datasets.boundaries.scene import Scene
from cadvision.errors import UsageError
from cadvision.registry import DATASETS

FRAME = (240, 320)
SPLITS = {"train": range(90_000), "test": range(90_000, 100_000), "val": range(100_000, 110_000)}


class GeneratedShapes(Dataset):
    """Draws a subclass's scenes. The pipeline gets these keys:

    ``name``; ``rng``, for the transforms; ``img`` and ``gt_clean`` (H×W×3); ``gt_distance`` and
    ``gt_segments`` (H×W); ``gt_boundaries`` (1×H×W); ``gt_corners`` (N×2).

    Args:
        size: Side of a sample.
        length: How many samples. By default the whole split. A longer set runs into the next split, unless
            it has a seed of its own.
        gray, antialias: Shares of the samples that are grey, and that have anti-aliased edges.
        data_root: Read this :class:`BoundaryFolder` instead, as ``--data-root`` asks. Its images have their
            own noise, so only the pipeline's last step runs. Only training crops them.
    """

    def __init__(
        self,
        size: int,
        pipeline: Sequence[dict] = (),
        split: str = "train",
        length: int | None = None,
        seed: int = 0,
        gray: float = 0.1,
        antialias: float = 0,
        data_root: str | None = None,
    ) -> None:
        if split not in SPLITS:
            raise UsageError(f"The split is {split!r}. Choose from {', '.join(SPLITS)}.")
        self.size, self.seed, self.gray, self.antialias = size, seed, gray, antialias
        self.first, self.length = SPLITS[split].start, length or len(SPLITS[split])
        self.pipeline = Compose(pipeline)
        crop = size if split == "train" else None
        self.folder = BoundaryFolder(data_root, pipeline[-1:], split, crop) if data_root else None

    def __len__(self) -> int:
        return len(self.folder) if self.folder else self.length

    def __getitem__(self, index: int) -> Any:
        if self.folder:
            return self.folder[index]
        if not 0 <= index < self.length:
            raise IndexError(index)
        rng = np.random.default_rng((self.seed, self.first + index))
        scene = self.scene(rng)
        x = np.arange(self.size, dtype=np.float32)[None]
        colors = rng.random((len(scene.radii) + 1, 3), np.float32)
        if rng.random() < self.gray:
            colors = colors[:, :1].repeat(3, 1)
        segments = scene.segments(x, x.T)
        distance = scene.distance(x, x.T)
        clean = colors.take(segments, axis=0)
        if rng.random() < self.antialias:
            rows, columns = np.nonzero(distance < 1)
            blend = colors[0]
            for share, color in zip(scene.coverage(x[:, columns], x[:, rows], antialias=True), colors[1:]):
                blend = blend + share.T * (color - blend)
            clean[rows, columns] = blend
        corners = scene.corners
        sample = {
            "name": f"{index:06d}",
            "rng": rng,
            "img": clean,
            "gt_clean": clean,
            "gt_distance": distance,
            "gt_segments": segments,
            "gt_boundaries": distance[None] <= 0.5,
            "gt_corners": np.c_[corners.real, corners.imag].astype(np.float32),
        }
        return self.pipeline(sample)

    def scene(self, rng: np.random.Generator) -> Scene:
        """Shapes in the sample's own pixel coordinates."""
        raise NotImplementedError


@DATASETS.register_module()
class Kaleidoshapes(GeneratedShapes):
    """Crops of 240×320 pictures of 15 to 20 circles and triangles.

    Args:
        margin: Pixels at the frame's edge that crops avoid, because few shapes reach them.
        zoomed: Share of pictures that are shrunk by up to 2.5, for finer detail.
        outlined: Share of pictures where half the shapes get an outline 1 to 6 pixels wide.
    """

    def __init__(
        self, size: int = 125, margin: int = 0, zoomed: float = 0, outlined: float = 0, **options: Any
    ) -> None:
        super().__init__(size, **options)
        self.margin, self.zoomed, self.outlined = margin, zoomed, outlined

    def scene(self, rng: np.random.Generator) -> Scene:
        height, width = FRAME
        scene = _random_shapes(rng, rng.random(rng.integers(15, 21)) < 0.4, height, width)
        x, y = (np.arange(1.5, side, 4, dtype=np.float32)[None] for side in (width, height))
        segments = scene.segments(x, y.T)
        scene = scene[
            np.bincount(segments.ravel(), minlength=len(scene.radii) + 1)[1:] >= 0.005 * segments.size
        ]

        zoom = rng.uniform(0.4, 1) if rng.random() < self.zoomed else 1
        slack = (np.array([width, height]) - 2 * self.margin) * zoom - self.size
        scene = Scene(
            (scene.points - self.margin * (1 + 1j)) * zoom - complex(*rng.random(2) * slack),
            scene.radii * zoom,
        )
        return _outline(scene, rng) if rng.random() < self.outlined else scene


@DATASETS.register_module()
class CircleAndTriangle(GeneratedShapes):
    """The second warm-up set."""

    def __init__(self, size: int = 100, **options: Any) -> None:
        super().__init__(size, **options)

    def scene(self, rng: np.random.Generator) -> Scene:
        return _random_shapes(
            rng, rng.permutation([True, False]), self.size, self.size, smallest=0.2, gain=1.6
        )


@DATASETS.register_module()
class SingleJunctions(GeneratedShapes):
    """The first warm-up set: three wedges around a vertex in or near the patch."""

    def __init__(self, size: int = 21, **options: Any) -> None:
        super().__init__(size, **options)

    def scene(self, rng: np.random.Generator) -> Scene:
        vertex = complex(*rng.uniform(-0.1, 1.1, 2) * self.size)
        angles = np.cumsum([rng.uniform(0, 2 * np.pi), *rng.uniform(0.2, np.pi - 0.1, 2)])
        a, b, c = vertex + 100 * self.size * np.exp(1j * angles)  # the far sides stay out of sight
        return Scene(np.array([[vertex, a, b], [vertex, b, c]]), np.zeros(2))


def _random_shapes(
    rng: np.random.Generator,
    round_: np.ndarray,
    height: int,
    width: int,
    smallest: float = 0.02,
    gain: float = 1,
) -> Scene:
    """Circles and isosceles triangles that lie inside a frame. Sizes are shares of its longer side."""
    count, longer = len(round_), max(height, width)
    radii = rng.uniform(smallest / 2, 0.2 * gain, count) * longer * round_
    base, rise = rng.uniform(smallest, 0.5 * gain, (2, count)) * longer
    points = np.c_[-base / 2, base / 2, 1j * rise] * np.exp(2j * np.pi * rng.random((count, 1)))
    points[round_] = 0
    for axis, side, unit in ((points.real.copy(), width, 1), (points.imag.copy(), height, 1j)):
        low, high = radii - axis.min(1), side - 1 - radii - axis.max(1)
        points += unit * (low + rng.random(count) * (high - low))[:, None]
    return Scene(points, radii)


def _outline(scene: Scene, rng: np.random.Generator) -> Scene:
    """Lay a slightly smaller copy over half the shapes."""
    count = len(scene.radii)
    stroke = rng.uniform(1, 6, count)
    sides = abs(np.roll(scene.points, 1, 1) - np.roll(scene.points, 2, 1)) + 1e-9  # opposite each vertex
    center = (scene.points * sides).sum(1, keepdims=True) / sides.sum(1, keepdims=True)
    a, b, c = scene.points.T
    inradius = scene.radii + ((b - a).conj() * (c - a)).imag / sides.sum(1)
    shrink = 1 - stroke / inradius
    points = np.stack([scene.points, center + (scene.points - center) * shrink[:, None]], 1)
    doubled = Scene(points.reshape(-1, 3), np.c_[scene.radii, scene.radii * shrink].ravel())
    return doubled[np.c_[np.ones(count, bool), (shrink > 0.2) & (rng.random(count) < 0.5)].ravel()]
