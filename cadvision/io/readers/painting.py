"""What shows of a scene, once its clips, masks and fills have had their effect."""

from collections.abc import Hashable
from itertools import groupby

import numpy as np
import shapely

from cadvision.geometry.clipping import clipped, subtracted, unmasked
from cadvision.geometry.depth import are_stacked
from cadvision.geometry.outlines import united, without_repeated_outlines
from cadvision.geometry.repeats import repeated
from cadvision.geometry.shapes import areas_of, mapped, only_areas, thickness_of, with_outlines
from cadvision.io.readers.blocks import WHITE, Fill
from cadvision.io.readers.explode import Scene
from cadvision.structures.drawing import Drawing
from cadvision.structures.sheet import Sheet

_TURNED = "The plan is not drawn in the XY plane. It was read square on, so positions are those in its plane."
_STACKED = (
    "Storeys lie on each other at different heights, and were read as one plan. "
    "Move them side by side, or save each by itself."
)
_WHOLE_PAGE = 0.98
_BLACK = (0.0, 0.0, 0.0)


def paint(scene: Scene, ground: Hashable = WHITE) -> Sheet:
    """The lines that one sees, each of them once.

    Args:
        ground: The colour of the page, unless a fill covers it all. A fill in this colour only erases.
    """
    drawing, notes, skipped = scene.drawing, scene.notes, scene.skipped.copy()
    warnings = [_TURNED] * scene.turned + [_STACKED] * are_stacked(drawing, scene.height[drawing.id])
    areas = _Areas(scene, ground)
    drawing = areas.outlined()
    drawing, skipped["clipped"] = clipped(drawing, scene.windows, scene.instance[drawing.id])
    drawing, skipped["covered"] = unmasked(drawing, scene.order[drawing.id], areas.masks, areas.painted)
    drawing = areas.without_repeats(drawing)
    skipped["fill"] = len(np.setdiff1d(areas.bare, areas.of_id[drawing.id]))
    if (twice := repeated(drawing, scene.tag[drawing.id])).any():
        drawing, skipped["repeated"] = drawing.take(~twice), int(twice.sum())

    points, windows = shapely.points(notes.frames[:, 0]), scene.windows[notes.instance]
    shown = shapely.is_missing(windows) | shapely.intersects(windows, points)
    note, mask = shapely.STRtree(areas.masks).query(points, "within")
    shown[note[areas.painted[mask] >= notes.order[note]]] = False
    texts, dimensions = notes.take(shown).lettering()
    counts = dict((+skipped).most_common())
    return Sheet(drawing.numbered(), texts, dimensions, skipped=counts, warnings=warnings)


def cover_of(scene: Scene, by_light: bool) -> shapely.Geometry:
    """Where a scene's fills lie. If it works ``by_light``, as SVG's masks do, a black fill makes a hole."""
    areas, cover = _Areas(scene, WHITE), shapely.Polygon()
    runs = groupby(areas.in_order, lambda painted: by_light and painted[0].colour == _BLACK)
    for is_hole, run in runs:
        shapes = shapely.union_all([shape for _, shape in run])
        cover = cover.difference(shapes) if is_hole else cover.union(shapes)
    return cover


class _Areas:
    """Every copy of every fill.

    Attributes:
        of_id: For each primitive's id, the area whose bare outline it is, or -1 if it is drawn as a line.
        bare: The areas that have no line around them, and are not part of another.
        in_order: Each one's fill and shape, in the order of painting.
        masks, painted: The areas that hide what lies under them, and when each is painted.
    """

    def __init__(self, scene: Scene, ground: Hashable) -> None:
        self.drawing = drawing = scene.drawing
        self.rows = np.flatnonzero(scene.fill[drawing.id] >= 0)
        ids = drawing.id[self.rows]
        keys = scene.instance[ids] * len(scene.fills) + scene.fill[ids]
        _, first, self.area = np.unique(keys, return_index=True, return_inverse=True)
        self.first, head = self.rows[first], ids[first]
        fills = [scene.fills[fill] for fill in scene.fill[head].tolist()]
        flags = np.array([fill[1:] for fill in fills], bool).reshape(-1, len(Fill._fields) - 1)
        self.solid, opaque, self.stroked, even_odd = flags.T
        shapes, closed = self._shapes(scene.fill[head], scene.maps[scene.instance[head]], even_odd)
        order, windows = scene.order[head], scene.windows[scene.instance[head]]
        shapely.prepare(windows)
        cut = ~shapely.is_missing(windows) & ~shapely.covers(windows, shapes)
        shapes[cut] = only_areas(shapely.intersection(shapes[cut], windows[cut]))

        pages = np.flatnonzero(
            opaque & (shapely.area(shapes) >= _WHOLE_PAGE * shapely.area(scene.windows[0]))
        )
        if len(pages) and order[pages].min() == scene.order[drawing.id].min():
            ground = fills[pages[order[pages].argmin()]].colour
        self.blank = np.array([fill.colour == ground for fill in fills], bool)
        self.inked = self.solid & ~self.blank & ~shapely.is_empty(shapes)
        self.in_order = [(fills[area], shapes[area]) for area in np.argsort(order).tolist()]
        self.masks, self.painted = shapes[opaque], order[opaque]
        shapes[self.blank | self.stroked] = shapely.MultiPolygon()
        erasers = np.flatnonzero(self.blank[opaque])
        eraser, area = shapely.STRtree(shapes).query(self.masks[erasers], "intersects")
        later = self.painted[erasers[eraser]] > order[area]
        erased = only_areas(subtracted(shapes, area[later], self.masks[erasers[eraser[later]]]))
        cut |= shapely.area(erased) < (1 - 1e-9) * shapely.area(shapes)

        kinds: dict[Hashable, int] = {}
        places = zip(fills, drawing.layer[self.first].tolist())
        self.kind = np.array(
            [kinds.setdefault((f.colour, layer), len(kinds)) for f, layer in places], np.int64
        )
        curved = np.bincount(self.area, drawing.counts[self.rows] > 2) > 0  # A union would lose their arcs.
        alike = self.kind + len(kinds) * (drawing.insert[self.first] + 1)
        self.shapes, joined = united(erased, np.where(curved, -1 - np.arange(len(fills)), alike))
        empty = shapely.is_empty(self.shapes)
        self.redrawn = ~self.stroked & (cut | joined | empty | ~closed)
        self.bare = np.flatnonzero(~self.stroked & ~self.blank & ~(joined & empty))
        self.of_id = np.full(len(scene.fill), -1)
        self.of_id[ids] = np.where(self.stroked[self.area], -1, self.area)

    def _shapes(
        self, fill: np.ndarray, maps: np.ndarray, even_odd: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """As ``areas_of``, which is slow for rings that cross. So it sees only each fill's first copy."""
        _, first, copy_of = np.unique(fill, return_index=True, return_inverse=True)
        chosen = np.isin(self.area, first)
        shapes, closed = areas_of(self.drawing.take(self.rows[chosen]), self.area[chosen], even_odd)
        origin, copies = first[copy_of], np.setdiff1d(np.arange(len(fill)), first)
        to, back = maps[copies], np.nan_to_num(maps[origin[copies]])
        turn = to[..., :2] @ np.linalg.pinv(back[..., :2])
        shapes[copies] = mapped(shapes[origin[copies]], np.dstack([turn, to[..., 2:] - turn @ back[..., 2:]]))
        return shapes, closed[origin]

    def outlined(self) -> Drawing:
        """With the outlines that the areas have now. One that is as the file has it keeps its arcs."""
        if not len(self.rows):
            return self.drawing
        filled, stays = np.zeros(len(self.drawing), bool), np.ones(len(self.drawing), bool)
        filled[self.rows] = self.inked[self.area]
        stays[self.rows] = ~self.redrawn[self.area]
        drawing = self.drawing.replace(filled=filled)
        outlines = with_outlines(drawing, self.first[self.redrawn], self.shapes[self.redrawn])
        outlines = outlines.replace(original=np.full(len(outlines), -1))
        drawing = Drawing.concatenate([drawing.take(stays), outlines])
        return drawing.take(np.argsort(drawing.id, kind="stable"))

    def without_repeats(self, drawing: Drawing) -> Drawing:
        thickness = thickness_of(self.shapes)
        return without_repeated_outlines(drawing, self.of_id[drawing.id], thickness, self.kind, self.solid)
