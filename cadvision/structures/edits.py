"""A user's corrections to the result for one sheet. They name nothing that a model or a stage made up."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from cadvision.structures.classes import SymbolClass
from cadvision.structures.drawing import Drawing
from cadvision.structures.sheet import Box, Point

FORMAT = 1
KEPT_SHARE = 0.45
"""A symbol that corrections leave with less of its length is dropped, so that scraps are not counted."""
SCALE_RANGE = (1e-7, 1e3)
"""The least and the most metres in one drawing unit."""
SET_BY_USER = "as set in the viewer"
_GRID_BITS, _OFF_GRID = 16, 0.1234567


class Label(NamedTuple):
    """Primitives, by ``Drawing.id``, that have the class ``name``. Those of a thing are one symbol."""

    name: str
    primitives: Sequence[int]


class ViewEdit(NamedTuple):
    """For the view that fills ``bbox``. None leaves a value as it is found."""

    bbox: Box
    kind: str | None = None
    metres_per_unit: float | None = None


class RoomName(NamedTuple):
    """For the room around ``point``."""

    point: Point
    name: str


@dataclass(frozen=True)
class Edits:
    """Positions are in the drawing's coordinates.

    Attributes:
        drawing: The ``fingerprint`` of the drawing that they were made for.
        source, page, pages: Where that drawing came from.
        metres_per_unit: The sheet's scale, if the user set it.
        outlines: The ``outlines_fingerprint`` of the result that was corrected.
        classes: Those that ``labels`` name, for a model that lacks one.
    """

    drawing: str
    source: str = ""
    page: int = 1
    pages: int = 1
    metres_per_unit: float | None = None
    views: Sequence[ViewEdit] = ()
    classes: Sequence[SymbolClass] = ()
    labels: Sequence[Label] = ()
    rooms: Sequence[RoomName] = ()
    outlines: str = ""

    def to_plain(self) -> dict[str, Any]:
        """As the edits file holds them."""
        lists = dict(
            views=[view._asdict() for view in self.views],
            classes=[asdict(entry) for entry in self.classes],
            labels=[{"class": name, "primitives": list(ids)} for name, ids in self.labels],
            rooms=[room._asdict() for room in self.rooms],
        )
        return dict(format=FORMAT) | vars(self) | lists


def fingerprint(drawing: Drawing) -> str:
    """Of the primitives' places and order. A coarse grid hides the last bits, in which machines differ."""
    low = drawing.vertices.min(0) if len(drawing) else np.zeros(2)
    moved = drawing.vertices - low
    step = 2.0 ** (np.floor(np.log2(moved.max(initial=0) or 1.0) + _OFF_GRID) - _GRID_BITS)
    digest = hashlib.sha256(float(step).hex().encode())
    for column in (moved / step, low / step, drawing.offsets, drawing.id):
        digest.update(np.floor(column + _OFF_GRID).astype("<f8").tobytes())
    return digest.hexdigest()[:32]


def outlines_fingerprint(drawing: Drawing, read: Drawing) -> str:
    """Of the primitives that stages have added to those that were read. Their ids depend on the scale."""
    added = drawing.id > read.id.max(initial=-1)
    return fingerprint(drawing.take(added)) if added.any() else ""
