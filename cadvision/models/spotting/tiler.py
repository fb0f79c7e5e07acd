"""From a drawing to tiles: the one preprocessing path of training and inference."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cadvision.errors import CadvisionError
from cadvision.geometry.groups import dense_ids
from cadvision.geometry.tiling import clip_segments, covering_windows, touching
from cadvision.models.spotting.features import INK_CHANNELS, describe, describe_ink, log_size
from cadvision.ops.knn import endpoint_knn, spaced_knn
from cadvision.ops.rasterise import rasterise
from cadvision.registry import MODELS
from cadvision.structures.crop import Crop
from cadvision.structures.drawing import Drawing, length_weight
from cadvision.structures.ragged import expand
from cadvision.structures.tile import Tile

MAX_TILES = 20_000
_MAX_SAMPLES = 12
_FRAME_SLACK = 1.25
_SAME_METRES = 0.0043


@MODELS.register_module()
@dataclass(frozen=True)
class Tiler:
    """Cuts drawings, which are in metres, into tiles. The defaults are the paper's.

    Attributes:
        size: The longest side of a tile.
        margin: The band along a tile's edge that a neighbouring tile sees better.
        pixel: The side of a pixel.
        pad_to: The picture's sides are multiples of this many pixels.
        neighbours: For each stage, k for end-point neighbours, or (k, spacing) for those at longer range.
        sample_spacing: Read the picture this often along a primitive. None reads the midpoint alone.
        merge: Primitives shorter than this share a token with others in the same cell of this size, and
            duplicates share one too. That bounds the cost of finely drawn symbols.
        geometry: Whether to add measures of geometry, and direction and length channels to the picture.
        ink: Whether to add, after those, which primitives outline solid areas and how wide their pens are.
    """

    size: float = 14.0
    margin: float = 2.0
    pixel: float = 0.02
    pad_to: int = 1
    neighbours: Sequence[int | tuple[int, float]] = (2, 4, 8, 16)
    sample_spacing: float | None = None
    merge: float = 0.0
    geometry: bool = False
    ink: bool = False

    def windows(self, drawing: Drawing) -> list[tuple[np.ndarray, np.ndarray]]:
        """Windows that between them see every primitive, each with the rows that may lie in it."""
        if isinstance(drawing, Crop) and len(drawing):
            frame = np.array(drawing.frame)
            outside = np.delete(drawing.boxes, touching(drawing, frame, self._tolerance), axis=0)
            corners = np.vstack([frame, outside]).reshape(-1, 2)
            if np.ptp(corners, axis=0).max() <= _FRAME_SLACK * self.size:
                return [(np.hstack([corners.min(0), corners.max(0)]), np.arange(len(drawing)))]
        windows = covering_windows(drawing, self.size, self.margin)
        if len(windows) > MAX_TILES:
            raise CadvisionError(
                f"covers {len(windows):,} tiles of {self.size:g} m, and the limit is {MAX_TILES:,}. "
                "Check the unit, or split the drawing."
            )
        return windows

    def tile(self, drawing: Drawing, window: np.ndarray, rows: np.ndarray) -> Tile:
        """Encode one of ``windows``."""
        origin, extent = window[:2], window[2:] - window[:2]
        part = drawing.take(rows).transform(np.eye(2), -origin)
        segments, owner = part.segments(self._tolerance)
        segments, inside = clip_segments(segments, np.hstack([0, 0, extent]))
        seen, owner = np.unique(owner[inside], return_inverse=True)
        part, rows = part.take(seen), rows[seen]
        pieces = _Pieces(segments, owner)
        whole = ((part.boxes[:, :2] >= 0) & (part.boxes[:, 2:] <= extent)).all(1)
        every = np.arange(len(part))
        positions = np.where(whole[:, None], part.midpoints, pieces.at(every, 0.5))
        ends = np.where(
            whole[:, None, None], part.ends, np.stack([pieces.at(every, 0), pieces.at(every, 1)], 1)
        )

        leader, token = self._tokens(part, positions, pieces.lengths)
        if self.sample_spacing is None:
            sample_token, samples = np.arange(len(leader)), positions[leader]
        else:
            counts = (
                np.ceil(pieces.lengths[leader] / self.sample_spacing).clip(1, _MAX_SAMPLES).astype(np.int64)
            )
            sample_token, step = expand(counts)
            samples = pieces.at(leader[sample_token], (step + 0.5) / counts[sample_token])
        features, groups = describe(part, positions)
        ink = describe_ink(part) if self.ink else np.zeros((len(part), 0))
        depth = np.minimum(positions, extent - positions).min(1) / self.margin
        return Tile(
            image=self._picture(segments, part.lengths[owner], ink[owner, :INK_CHANNELS], extent),
            origin=origin,
            rows=rows,
            token=token,
            trust=(pieces.lengths + 1e-6) * depth.clip(0.03, 1.5) ** 2,
            leader=rows[leader],
            positions=positions[leader],
            weights=np.bincount(token, length_weight(pieces.lengths)),
            samples=samples,
            sample_token=sample_token,
            features=np.hstack([features, ink])[leader] if self.geometry else np.zeros((len(leader), 0)),
            groups=np.column_stack([np.where(keys < 0, -1, dense_ids(keys)) for keys in groups[leader].T]),
            neighbours=self._neighbours(ends[leader], positions[leader], pieces.lengths[leader]),
        )

    @property
    def _tolerance(self) -> float:
        return self.pixel / 10

    def _tokens(
        self, part: Drawing, positions: np.ndarray, lengths: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The piece that leads each token, and each piece's token."""
        if not self.merge:
            return np.arange(len(part)), np.arange(len(part))
        short = lengths[:, None] < self.merge
        along = np.diff(part.ends, axis=1)[:, 0]
        shape = np.column_stack([np.abs(along), np.sign(along.round(4).prod(1)), lengths])
        cell = np.floor(positions / np.where(short, self.merge, _SAME_METRES))
        keys = np.column_stack([cell, np.round(shape / _SAME_METRES) * ~short, part.layer, part.insert])
        order = np.lexsort((*positions.round(5).T, -lengths.round(5), *keys.T[::-1]))
        fresh = np.append(True, np.diff(keys[order], axis=0).any(1))
        token = np.empty(len(part), np.int64)
        token[order] = np.cumsum(fresh) - 1
        return order[fresh], token

    def _neighbours(self, ends: np.ndarray, positions: np.ndarray, lengths: np.ndarray) -> list[np.ndarray]:
        # Rounding turns near-ties into ties, which are then broken alike wherever the drawing lies.
        ends, positions, lengths = ends.round(4), positions.round(4), lengths.round(4)
        near = endpoint_knn(ends, max((k for k in self.neighbours if isinstance(k, int)), default=1))
        return [
            near[:, :k] if isinstance(k, int) else spaced_knn(positions, lengths, *k) for k in self.neighbours
        ]

    def _picture(
        self, segments: np.ndarray, lengths: np.ndarray, ink: np.ndarray, extent: np.ndarray
    ) -> np.ndarray:
        """Ink from 0 to 1; with ``geometry``, also ink times direction and times the primitive's length."""
        width, height = (np.ceil(extent / self.pixel / self.pad_to - 1e-6).clip(1) * self.pad_to).astype(int)
        ones = np.ones((len(segments), 1))
        if not self.geometry:
            return rasterise(segments / self.pixel, ones, (height, width)).clip(0, 1)
        along = segments[:, 1] - segments[:, 0]
        double = 2 * np.arctan2(along[:, 1], along[:, 0])
        values = np.column_stack([ones, np.cos(double), np.sin(double), log_size(lengths) / 2, ink])
        image = rasterise(segments / self.pixel, values, (height, width))
        return image / (0.5 + 0.5 * image[..., :1])


class _Pieces:
    """Points along clipped primitives, given their segments in order."""

    def __init__(self, segments: np.ndarray, owner: np.ndarray) -> None:
        self._segments = segments
        self._steps = np.hypot(*(segments[:, 1] - segments[:, 0]).T)
        self._before = np.cumsum(self._steps) - self._steps
        self._first = np.flatnonzero(np.diff(owner, prepend=-1))
        self._last = np.append(self._first[1:], len(owner)) - 1
        self.lengths = np.bincount(owner, self._steps)

    def at(self, piece: np.ndarray, share: np.ndarray | float) -> np.ndarray:
        wanted = self._before[self._first[piece]] + share * self.lengths[piece]
        index = (np.searchsorted(self._before, wanted) - 1).clip(self._first[piece], self._last[piece])
        part = ((wanted - self._before[index]) / self._steps[index].clip(1e-12)).clip(0, 1)[:, None]
        return self._segments[index, 0] * (1 - part) + self._segments[index, 1] * part
