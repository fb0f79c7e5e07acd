"""The paths that show on a page, as a plot that is yet to be undone."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pypdfium2.raw as pdfium
import shapely

from cadvision.geometry.plots.chains import areas_of, in_order, lines_of, near_pairs, with_shapes
from cadvision.geometry.plots.covering import clipped, unmasked
from cadvision.io.readers.limits import check_size
from cadvision.io.readers.pdf import native
from cadvision.io.readers.pdf.limits import MAX_SEGMENTS
from cadvision.io.readers.pdf.objects import Contents
from cadvision.io.readers.pdf.paths import chains_of, closed
from cadvision.structures.drawing import Drawing
from cadvision.structures.sheet import Text

_SAME_COLOUR = 6  # of 255
_GROUND = 0.9  # of the page, above which a fill is its background
_LABEL = 4.0  # heights of its text, that the mask behind a label spans at most
_BAND = 4.1  # points of width, above the widest drafting pen: such a stroke is a wall, with two faces
_ERASER = 1.0  # points of width, from which a stroke in the ground's colour is a mask


class Ink(NamedTuple):
    """``plot.layer`` numbers the pens, each a layer and a colour, and ``layer_of`` has their layers."""

    plot: Drawing
    layer_of: np.ndarray
    skipped: Counter[str]


def ink_of(contents: Contents, texts: Sequence[Text]) -> Ink:
    paths = contents.objects.shown(pdfium.FPDF_PAGEOBJ_PATH)
    handles = paths.handle.tolist()
    counts = native.each("Path_CountSegments", handles).clip(0)
    check_size(int(counts.sum()), MAX_SEGMENTS, "segments on a page")
    chains = chains_of(native.members("Path_GetPathSegment", paths.handle, counts), counts, paths.matrix)
    fills, strokes = (native.outputs("Path_GetDrawMode", handles, np.int32, 2) != 0).T
    fill, stroke = (np.zeros((len(handles), 4), np.int64) for _ in range(2))
    fill[fills] = native.outputs("PageObj_GetFillColor", paths.handle[fills].tolist(), np.uint32, 4)
    stroke[strokes] = native.outputs("PageObj_GetStrokeColor", paths.handle[strokes].tolist(), np.uint32, 4)
    width = native.outputs("PageObj_GetStrokeWidth", handles, np.float32, 1)[:, 0]
    width = np.nan_to_num(np.abs(width) * np.sqrt(np.abs(np.linalg.det(paths.matrix)))).round(3)

    path = chains.source
    # Drivers stroke the triangles of a fill in its own colour, to hide the seams.
    seam = (fill == stroke).all(1)[path] & (chains.counts > 2)
    rings, lines = closed(chains.take(fill[path, 3] > 0)), chains.take((stroke[path, 3] > 0) & ~seam)
    plot = Drawing.concatenate([rings, lines.replace(width=width[lines.source])])
    plot = plot.take(np.argsort(plot.source, kind="stable")).numbered()
    wide = (plot.width >= _BAND) & (plot.lengths > 0)
    plot = in_order(plot.take(~wide), _bands(plot.take(wide), paths.handle))
    plot, outside = clipped(plot, contents.windows, paths.window[plot.source])

    colour = np.where((plot.filled & (plot.width == 0))[:, None], fill[plot.source], stroke[plot.source])
    keys, pen = np.unique(
        paths.layer[plot.source] << 24 | colour[:, :3] @ (1 << 16, 1 << 8, 1), return_inverse=True
    )
    plot = plot.replace(layer=pen, width=plot.width * ~plot.filled, y_down=True)
    backdrop = _backdrops(plot, contents.windows[0].area)
    ground = colour[backdrop][-1, :3] if backdrop.any() else 255
    blank = (np.abs(colour[:, :3] - ground) <= _SAME_COLOUR).all(1) & ~backdrop
    blank &= ~_on_colour(
        plot, blank & ~plot.filled & (plot.width < _ERASER), plot.filled & ~blank & ~backdrop
    )
    masks = plot.take(blank & (plot.filled | (plot.width >= _ERASER)))
    # White that is multiplied into the page, as when a plot merges its lines, hides nothing.
    blended = native.each("PageObj_HasTransparency", paths.handle[masks.source].tolist()) > 0
    masks = masks.take(~blended & ~_behind_text(masks, texts))
    plot, masked = unmasked(plot.take(~blank & ~backdrop), *_mask_areas(masks))
    return Ink(plot, keys >> 24, Counter({"clipped": outside, "masked": masked}))


def _bands(strokes: Drawing, handles: np.ndarray) -> Drawing:
    """Strokes as the rings around them."""
    flat = native.each("PageObj_GetLineCap", handles[strokes.source].tolist()) == pdfium.FPDF_LINECAP_BUTT
    bands = lines_of(strokes)
    for rows, cap in ((flat, "flat"), (~flat, "square")):
        bands[rows] = shapely.buffer(bands[rows], strokes.width[rows] / 2, cap_style=cap, join_style="mitre")
    return with_shapes(strokes.replace(filled=np.ones(len(strokes), bool)), np.arange(len(strokes)), bands)


def _backdrops(plot: Drawing, page_area: float) -> np.ndarray:
    """The fills over the whole page that are painted before anything else."""
    large = plot.filled & ((plot.boxes[:, 2:] - plot.boxes[:, :2]).prod(1) > _GROUND * page_area)
    alone = np.bincount(plot.source)[plot.source] == 1  # A frame is a ring with a hole.
    return np.logical_and.accumulate(large & alone & (plot.counts <= 6))


def _on_colour(plot: Drawing, lines: np.ndarray, fills: np.ndarray) -> np.ndarray:
    """Those of the lines that lie on one of the fills, as white lines do on a blueprint with a margin."""
    shown = np.zeros(len(plot), bool)
    if lines.any():
        strokes, rings = plot.take(lines), plot.take(fills)
        points, areas = shapely.points(strokes.midpoints), areas_of(rings)
        shapely.prepare(areas)
        line, ring = near_pairs(points, areas)
        on = (rings.source[ring] < strokes.source[line]) & shapely.contains(areas[ring], points[line])
        shown[np.flatnonzero(lines)[line[on]]] = True
    return shown


def _behind_text(masks: Drawing, texts: Sequence[Text]) -> np.ndarray:
    """A wall goes on under its label, and a dimension line under its number."""
    centres = shapely.points(np.reshape([text.centre for text in texts], (-1, 2)))
    mask, text = near_pairs(shapely.box(*masks.boxes.T), centres)
    heights = np.array([text.height for text in texts])
    snug = (masks.boxes[mask, 2:] - masks.boxes[mask, :2]).min(1) < _LABEL * heights[text]
    return np.isin(masks.source, masks.source[mask[snug]]) & masks.filled


def _mask_areas(masks: Drawing) -> tuple[np.ndarray, np.ndarray]:
    """Shapely areas, and when each is painted."""
    rings, strokes = masks.take(masks.filled), masks.take(~masks.filled)
    areas = areas_of(rings)
    inner, outer = near_pairs(areas, areas)
    own = (inner != outer) & (rings.source[inner] == rings.source[outer])
    own[own] = shapely.within(areas[inner[own]], areas[outer[own]])
    kept = np.ones(len(rings), bool)
    for hole, shell in zip(inner[own].tolist(), outer[own].tolist()):
        if kept[shell]:
            areas[shell], kept[hole] = areas[shell].difference(areas[hole]), False
    bands = shapely.buffer(lines_of(strokes), strokes.width / 2, cap_style="flat", join_style="mitre")
    return np.append(areas[kept], bands), np.append(rings.source[kept], strokes.source)
