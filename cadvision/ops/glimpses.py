"""Pictures of a sheet at a trial scale, as the surveyor sees them in training and in use."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cadvision.geometry.groups import components, dense_ids, group_boxes
from cadvision.geometry.tiling import clip_segments
from cadvision.ops.rasterise import rasterise
from cadvision.structures.drawing import Drawing

CELL = 4
"""The side, in pixels, of the cells that the surveyor answers for."""
CHANNELS = 4
_SPECK_PIXELS = 2.5
_CHORDS_A_TURN = 24


@dataclass(frozen=True, eq=False)
class Ink:
    """A drawing as straight pieces, with y up.

    Attributes:
        segments: S×2×2.
        boxes: 4×S bounds of those.
        spans: The size of the figure of joined strokes that each belongs to. A curve of a thousand chords
            is large and a speck of stipple is small, so specks can be left out at any scale.
    """

    segments: np.ndarray
    boxes: np.ndarray
    spans: np.ndarray

    @classmethod
    def of(cls, drawing: Drawing) -> Self:
        segments, owner = drawing.segments(np.inf, _CHORDS_A_TURN)
        segments = segments * (1, -1) if drawing.y_down else segments
        figure = figures_of(drawing)
        around = group_boxes(drawing.boxes, figure)
        spans = (around[:, 2:] - around[:, :2]).max(1)[figure[owner]]
        return cls(segments, np.vstack([segments.min(1).T, segments.max(1).T]), spans)

    def __len__(self) -> int:
        return len(self.spans)

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(self.segments[rows], self.boxes[:, rows], self.spans[rows])

    def visible(self, pixel: float) -> np.ndarray:
        return self.spans >= _SPECK_PIXELS * pixel

    def within(self, window: np.ndarray, pixel: float) -> Self:
        """What may lie in the window and is more than a speck at this size of pixel."""
        x0, y0, x1, y1 = self.boxes
        meets = (x0 <= window[2]) & (y0 <= window[3]) & (x1 >= window[0]) & (y1 >= window[1])
        return self.take(np.flatnonzero(meets & self.visible(pixel)))

    def glimpse(self, corner: np.ndarray, pixel: float, shape: tuple[int, int]) -> np.ndarray:
        """The picture of the window that has this low corner."""
        near = self.within(np.hstack([corner, corner + pixel * np.array(shape[::-1])]), pixel)
        return self.picture((near.segments - corner) / pixel, shape)

    @staticmethod
    def picture(segments: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
        """H×W×4 from segments in pixels: ink, and ink times three measures of direction."""
        segments, _ = clip_segments(segments, np.array([0, 0, shape[1], shape[0]]))
        along = segments[:, 1] - segments[:, 0]
        double = 2 * np.arctan2(along[:, 1], along[:, 0])
        values = np.column_stack([np.ones(len(double)), np.cos(double), np.sin(double), np.cos(2 * double)])
        image = rasterise(segments, values, shape)
        return image / (0.5 + 0.5 * image[..., :1])


def figures_of(drawing: Drawing) -> np.ndarray:
    """For each primitive, the figure of strokes joined end to end that it is in, numbered from 0."""
    tolerance = 1e-2 * float(np.median(drawing.lengths)) + 1e-30 if len(drawing) else 1.0
    joint = dense_ids((drawing.ends.reshape(-1, 2) @ (1, 1j) / tolerance).round())
    return dense_ids(components(2 * len(drawing), joint[::2], joint[1::2])[joint[::2]])
