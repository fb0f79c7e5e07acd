"""The objects on a page in the order of painting, with its forms opened."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from dataclasses import dataclass
from functools import cache, reduce
from itertools import repeat
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
import shapely

from cadvision.geometry.plots.chains import areas_of
from cadvision.io.readers.limits import check_nesting, check_size
from cadvision.io.readers.pdf import native
from cadvision.io.readers.pdf.limits import MAX_OBJECTS, MAX_SEGMENTS
from cadvision.io.readers.pdf.paths import chains_of, closed
from cadvision.structures.ragged import expand, groups

_FORM = pdfium.raw.FPDF_PAGEOBJ_FORM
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
    """All the forms of one depth are opened together, since a page may have one for every symbol."""
    walk, zero = _Walk(shapely.box(*box)), np.zeros(1, np.int64)
    parents = Objects(np.array([native.address(page.raw)]), zero, matrix[None], zero, zero)
    levels: list[tuple[Objects, np.ndarray]] = []
    while len(parents.handle):
        check_nesting(len(levels))
        levels.append(walk.members("FormObj" if levels else "Page", parents))
        parents = levels[-1][0].take(levels[-1][0].kind == _FORM)
    objects, owner = levels.pop()
    for outer, outer_owner in reversed(levels):
        is_form = outer.kind == _FORM
        row = np.append(np.flatnonzero(~is_form), np.flatnonzero(is_form)[owner])
        order = np.argsort(row, kind="stable")
        objects = Objects(*map(np.concatenate, zip(outer.take(~is_form), objects))).take(order)
        owner = outer_owner[row[order]]
    return Contents(objects, list(walk.layers), walk.windows)


class _Walk:
    def __init__(self, page: shapely.Geometry) -> None:
        self.layers = {NO_LAYER: 0}
        self.windows = np.array([page], object)
        self.count = 0

    def members(self, kind: str, parents: Objects) -> tuple[Objects, np.ndarray]:
        """What a page or some forms hold, and each object's row among them."""
        counts = native.each(f"{kind}_CountObjects", parents.handle.tolist()).clip(0)
        self.count += int(counts.sum())
        check_size(self.count, MAX_OBJECTS, "objects on a page")
        listed, owner = native.members(f"{kind}_GetObject", parents.handle, counts), expand(counts)[0]
        handles, outer = np.array(listed, np.int64), parents.take(owner)
        return Objects(
            handles,
            native.each("PageObj_GetType", listed),
            outer.matrix @ native.matrices(listed),
            self._layers(handles, outer.layer),
            self._windows(listed, outer),
        ), owner

    def _layers(self, handles: np.ndarray, outer: np.ndarray) -> np.ndarray:
        """The innermost layer of each object, unless any around it is hidden."""
        counts = native.each("PageObj_CountMarks", handles.tolist()).clip(0) * (outer >= 0)
        marks = native.members("PageObj_GetMark", handles, counts)
        named = np.array(list(map(cache(self._layer), marks)), np.int64)
        layers, row = outer.copy(), expand(counts)[0]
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

    def _windows(self, handles: list[int], outer: Objects) -> np.ndarray:
        """Narrow the window of each object's form by each of its own clipping paths in turn."""
        clips, windows = native.each("PageObj_GetClipPath", handles), outer.window.copy()
        counts = native.each("ClipPath_CountPaths", clips.tolist())
        for path in range(counts.max(initial=0)):
            rows = np.flatnonzero(counts > path)
            # Objects under one clip share its points, so the address of the first names it.
            names = native.each("ClipPath_GetPathSegment", clips[rows].tolist(), repeat(path), repeat(0))
            _, first, index = np.unique(names + 1j * windows[rows], return_index=True, return_inverse=True)
            areas = _clip_areas(clips[rows[first]], path, outer.matrix[rows[first]])
            narrowed = shapely.intersection(self.windows[windows[rows[first]]], areas)
            windows[rows] = len(self.windows) + index
            self.windows = np.append(self.windows, narrowed)
        return windows


def _clip_areas(clips: np.ndarray, path: int, matrices: np.ndarray) -> np.ndarray:
    """The shapely area inside the path of this index in each clip."""
    counts = native.each("ClipPath_CountPathSegments", clips.tolist(), repeat(path)).clip(0)
    check_size(int(counts.sum()), MAX_SEGMENTS, "segments on a page")
    row, place = expand(counts)
    segments = native.each("ClipPath_GetPathSegment", clips[row].tolist(), repeat(path), place.tolist())
    rings = closed(chains_of(segments.tolist(), counts, matrices))
    parts, areas = areas_of(rings), np.full(len(clips), shapely.Polygon())
    for members in groups(rings.source):
        areas[rings.source[members[0]]] = reduce(shapely.symmetric_difference, parts[members])
    return areas
