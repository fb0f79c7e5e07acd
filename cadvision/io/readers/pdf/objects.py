"""The objects on a page in the order of painting, with its forms opened."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from dataclasses import dataclass
from functools import reduce
from itertools import repeat
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import shapely

from cadvision.geometry.plots.chains import areas_of
from cadvision.io.readers.limits import check_nesting, check_size
from cadvision.io.readers.pdf import native
from cadvision.io.readers.pdf.limits import MAX_OBJECTS
from cadvision.io.readers.pdf.paths import chains_of, closed
from cadvision.structures.ragged import expand, groups

NO_LAYER = "0"
HIDDEN_KEY = "CadvisionHidden"
"""In the dictionary of a layer that does not show. PDFium tells its entries, but not its state."""


class Objects(NamedTuple):
    """Columns.

    Attributes:
        kind: One of PDFium's ``FPDF_PAGEOBJ`` numbers.
        matrix: N×3×3, from the object's coordinates to the page as it is shown.
        layer: Index into the layers' names, or -1 if it is hidden.
        window: Index into the clipping windows.
    """

    handle: np.ndarray
    kind: np.ndarray
    matrix: np.ndarray
    layer: np.ndarray
    window: np.ndarray

    def take(self, rows: np.ndarray) -> "Objects":
        return Objects(*(column[rows] for column in self))

    def shown(self, kind: int) -> "Objects":
        return self.take((self.kind == kind) & (self.layer >= 0))


@dataclass(frozen=True)
class Contents:
    """``windows`` are shapely areas, of which the first is the page."""

    objects: Objects
    layer_names: list[str]
    windows: np.ndarray


def contents_of(page: pdfium.PdfPage, matrix: np.ndarray, box: tuple[float, ...]) -> Contents:
    walk = _Walk(shapely.box(*box))
    handle = native.address(page.raw)
    objects = walk.level("Page", handle, matrix, 0, 0, 0)
    return Contents(objects, list(walk.layers), np.array(walk.windows, object))


class _Walk:
    def __init__(self, page: shapely.Geometry) -> None:
        self.layers = {NO_LAYER: 0}
        self.windows = [page]
        self.window_numbers: dict[tuple[int, bytes], int] = {}
        self.count = 0

    def level(
        self, kind: str, parent: int, matrix: np.ndarray, layer: int, window: int, depth: int
    ) -> Objects:
        """What the page or a form holds. The other arguments are what that passes on to its objects."""
        check_nesting(depth)
        count = max(native.function(f"{kind}_CountObjects")(parent), 0)
        self.count += count
        check_size(self.count, MAX_OBJECTS, "objects on a page")
        handles = native.children(f"{kind}_GetObject", parent, count)
        listed = handles.tolist()
        objects = Objects(
            handles,
            native.each("PageObj_GetType", listed),
            matrix @ native.matrices(listed),
            self._layers(handles, layer),
            self._windows(listed, matrix, window),
        )
        parts, done = [], 0
        for row in np.flatnonzero(objects.kind == pdfium.raw.FPDF_PAGEOBJ_FORM).tolist():
            own = objects.matrix[row], objects.layer[row], objects.window[row]
            parts += [objects.take(np.arange(done, row)), self.level("FormObj", listed[row], *own, depth + 1)]
            done = row + 1
        return Objects(*map(np.concatenate, zip(*parts, objects.take(np.arange(done, count)))))

    def _layers(self, handles: np.ndarray, outer: int) -> np.ndarray:
        """The innermost layer of each object, unless any around it is hidden."""
        layers = np.full(len(handles), outer)
        if outer < 0:
            return layers
        counts = native.each("PageObj_CountMarks", handles.tolist()).clip(0)
        marks, index = np.unique(native.members("PageObj_GetMark", handles, counts), return_inverse=True)
        named = np.array([self._layer(mark) for mark in marks.tolist()], np.int64)[index]
        row = expand(counts)[0]
        layers[row[named > 0]] = named[named > 0]
        layers[row[named < 0]] = -1
        return layers

    def _layer(self, mark: int) -> int:
        if native.function("PageObjMark_GetParamValueType")(mark, HIDDEN_KEY.encode()):
            return -1
        # PDFium's own function for strings takes them all for UTF-8.
        raw = native.blob("PageObjMark_GetParamBlobValue", mark, b"Name")
        try:
            name = raw.decode("utf-16" if raw.startswith((BOM_UTF16_BE, BOM_UTF16_LE)) else "utf-8-sig")
        except UnicodeDecodeError:
            name = raw.decode("latin-1")
        return self.layers.setdefault(name, len(self.layers)) if name else 0

    def _windows(self, handles: list[int], matrix: np.ndarray, outer: int) -> np.ndarray:
        clips = native.each("PageObj_GetClipPath", handles)
        counts = native.each("ClipPath_CountPaths", clips.tolist())
        rows = np.flatnonzero(counts > 0)
        clips, counts = clips[rows].tolist(), counts[rows].tolist()
        # Objects under one clip share its points, so the address of the last path's first point names it.
        names = native.each("ClipPath_GetPathSegment", clips, (count - 1 for count in counts), repeat(0))
        windows = np.full(len(handles), outer)
        for sharing in groups(names):
            window = outer
            for path in range(counts[sharing[0]]):
                window = self._narrowed(window, clips[sharing[0]], path, matrix)
            windows[rows[sharing]] = window
        return windows

    def _narrowed(self, window: int, clip: int, path: int, matrix: np.ndarray) -> int:
        count = max(native.function("ClipPath_CountPathSegments")(clip, path), 0)
        segments = native.each("ClipPath_GetPathSegment", repeat(clip), repeat(path), range(count)).tolist()
        key = (
            window,
            native.outputs("PathSegment_GetPoint", segments, np.float32, 2).tobytes() + matrix.tobytes(),
        )
        if key not in self.window_numbers:
            rings = areas_of(closed(chains_of(segments, np.array([count]), matrix[None])))
            area = reduce(shapely.symmetric_difference, rings, shapely.Polygon())
            self.window_numbers[key] = len(self.windows)
            self.windows.append(shapely.intersection(self.windows[window], area))
        return self.window_numbers[key]
