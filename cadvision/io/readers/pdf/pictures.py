"""The images on a page, which may be one scan, its strips or tiles, or only a logo."""

from typing import NamedTuple

import numpy as np
import pypdfium2.raw as pdfium
import shapely

from cadvision.io.readers.pdf import native
from cadvision.io.readers.pdf.objects import Contents
from cadvision.structures.drawing import Drawing

_LEAST_SHARE = 0.08  # of the page, below which images are logos and stamps
_LEAST_PIXELS = 100_000  # below which they are tints and gradients
_FEW_LINES = 40  # too few for a plan
_MARKUP = 150  # lines that a reviewer may draw over a scan
_FRAME = 2000  # lines of a title block around a scan that fills the whole sheet


class Pictures(NamedTuple):
    """What shows of them.

    Attributes:
        boxes: Shapely's.
        share: Of the page, that they cover.
        density: Pixels to a point. Where a scanner lays fine ink over a coarse ground, the ink's.
    """

    boxes: np.ndarray
    share: float
    density: float

    @property
    def matter(self) -> bool:
        area = shapely.area(self.boxes).sum()
        return self.share >= _LEAST_SHARE and area * self.density**2 >= _LEAST_PIXELS

    def are_the_drawing(self, lines: Drawing) -> bool:
        """Whether the page is a scan, given its own lines."""
        if not self.matter:
            return False
        over = np.unique(shapely.STRtree(self.boxes).query(shapely.points(lines.midpoints))[0])
        return len(lines) < _FEW_LINES or (len(over) < _MARKUP and len(lines) < _FRAME * self.share**2)


def pictures_of(contents: Contents) -> Pictures:
    images = contents.objects.shown(pdfium.FPDF_PAGEOBJ_IMAGE)
    matrices = np.nan_to_num(images.matrix[:, :2], posinf=0, neginf=0)
    corners = matrices @ np.array([[0, 1, 1, 0], [0, 0, 1, 1], [1, 1, 1, 1]])
    low, high = corners.min(2), corners.max(2)
    window = shapely.bounds(contents.windows)[images.window]
    low, high = np.maximum(low, window[:, :2]), np.minimum(high, window[:, 2:])
    seen = (low < high).all(1)
    if not seen.any():
        return Pictures(np.zeros(0, object), 0.0, 0.0)
    pixels = native.outputs("ImageObj_GetImagePixelSize", images.handle[seen].tolist(), np.uint32, 2)
    density = (pixels / np.linalg.norm(matrices[seen, :, :2], axis=1).clip(1e-9)).max(1)
    area, order = (high - low)[seen].prod(1), np.argsort(-density)
    usual = order[np.searchsorted(np.cumsum(area[order]), 0.1 * area.sum())]
    share = min(area.sum() / contents.windows[0].area, 1.0)
    return Pictures(shapely.box(*low[seen].T, *high[seen].T), float(share), float(density[usual]))
