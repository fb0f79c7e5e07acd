"""Geometry as files hold it: blocks that draw primitives and place other blocks."""

import math
from array import array
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from cadvision.io.readers.lettering import Note

INHERITED_LAYER = 0
"""What is drawn on this layer takes the layer on which its block is placed."""

WHITE = (1.0, 1.0, 1.0)

Point = Sequence[float]
"""x, y and z. Depth is kept until the end, because a block may be placed on a tilted plane."""


class Pen(NamedTuple):
    """What the next primitives belong to. ``tag`` tells entities apart or, in a labelled tile, labels."""

    layer: int = INHERITED_LAYER
    source: int = -1
    tag: int = -1
    width: float = 0.0


class Fill(NamedTuple):
    """How an area is painted.

    Attributes:
        colour: Anything that is equal among areas that look alike.
        solid: Whether it is all ink, and not a pattern.
        opaque: Whether it hides what was painted before.
        stroked: Whether its outline is drawn as a line too.
        even_odd: Whether rings that lie on each other cancel even if they turn the same way.
    """

    colour: Hashable
    solid: bool = True
    opaque: bool = False
    stroked: bool = False
    even_odd: bool = True


class Placement(NamedTuple):
    """A block inside another.

    Attributes:
        matrix: 4×4, from the placed block's coordinates to its parent's.
        grid: Columns and rows of copies, which lie ``steps`` (2×3, in the parent's coordinates) apart.
        clip: A shapely polygon in the placed block's coordinates, outside which nothing shows.
        attributes: Text that only this placement has, in the placed block's coordinates.
        after: How many primitives its parent had when it was placed.
    """

    block: "Block"
    matrix: np.ndarray
    pen: Pen
    grid: tuple[int, int] = (1, 1)
    steps: np.ndarray = np.zeros((2, 3))
    clip: Any = None
    attributes: Sequence[Note] = ()
    after: int = 0


class Block:
    """A growing list of primitives, laid out as in ``Drawing``, and of placements.

    Attributes:
        name: None for a mere group, whose copies are not block instances.
        rows: For each primitive its number of vertices, its sweep and its pen, end to end.
        fills: The runs of primitives that outline an area: the first, the one after the last, and the fill.
    """

    ROW = 2 + len(Pen._fields)

    def __init__(self, name: str | None = "") -> None:
        self.name = name
        self.pen = Pen()
        self.coordinates = array("d")
        self.rows: list[float] = []
        self.placements: list[Placement] = []
        self.fills: list[tuple[int, int, Fill]] = []
        self.notes: list[Note] = []
        self.skipped: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self.rows) // self.ROW

    def line(self, ends: list[float]) -> None:
        """From x, y, z to x, y, z."""
        self.coordinates.fromlist(ends)
        self.rows += (2, 0.0, *self.pen)

    def chain(self, points: np.ndarray) -> None:
        """One primitive through N×3 points."""
        self.coordinates.frombytes(points.astype(np.float64).tobytes())
        self.rows += (len(points), 0.0, *self.pen)

    def arc(self, centre: Point, u: Point, v: Point, start: float = 0.0, sweep: float = math.tau) -> None:
        """``centre + u cos t + v sin t`` from ``t = start``. A negative sweep runs backwards."""
        if not (sweep and math.isfinite(start + sweep)):
            self.skipped["degenerate"] += 1
            return
        cos, sin, way = math.cos(start), math.sin(start), math.copysign(1, sweep)
        (x, y, z), (ux, uy, uz), (vx, vy, vz) = centre, u, v
        first = x + ux * cos + vx * sin, y + uy * cos + vy * sin, z + uz * cos + vz * sin
        cos, sin = way * cos, way * sin
        second = x + vx * cos - ux * sin, y + vy * cos - uy * sin, z + vz * cos - uz * sin
        self.arc_through([x, y, z, *first, *second], min(abs(sweep), math.tau))

    def arc_through(self, vertices: list[float], sweep: float) -> None:
        """An arc by the x, y and z of its three vertices in ``Drawing``."""
        self.coordinates.fromlist(vertices)
        self.rows += (3, sweep, *self.pen)

    def place(self, placement: Placement) -> None:
        self.placements.append(placement._replace(after=len(self)))

    def write(self, notes: Iterable[Note]) -> None:
        self.notes += [note._replace(after=(len(self), len(self.placements))) for note in notes]

    @contextmanager
    def filling(self, fill: Fill) -> Iterator[None]:
        """Take what is drawn in this context for the rings of one area."""
        first = len(self)
        try:
            yield
        finally:
            self.fills.append((first, len(self), fill))

    @contextmanager
    def transformed(self, matrix: np.ndarray) -> Iterator[None]:
        """Map whatever is drawn or placed in this context by a 4×4 matrix."""
        drawn, placed, noted = len(self.coordinates), len(self.placements), len(self.notes)
        widths = slice(len(self.rows) + self.ROW - 1, None, self.ROW)
        try:
            yield
        finally:
            points = np.frombuffer(self.coordinates)[drawn:].reshape(-1, 3)
            points[:] = points @ matrix[:3, :3].T + matrix[:3, 3]
            del points  # An array cannot grow while a view of it lives.
            stretch = math.sqrt(abs(matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0]))
            self.rows[widths] = [width * stretch for width in self.rows[widths]]
            self.notes[noted:] = [note.transform(matrix) for note in self.notes[noted:]]
            self.placements[placed:] = [
                p._replace(matrix=matrix @ p.matrix, steps=p.steps @ matrix[:3, :3].T)
                for p in self.placements[placed:]
            ]
