"""The table of primitives that the whole vector side shares."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from cadvision.structures.classes import BACKGROUND, FLOORPLANCAD, ClassTable
from cadvision.structures.ragged import expand, offsets_of

TURN = 2 * np.pi
COLUMNS = dict(
    **dict(sweep=0.0, id=-1, layer=0, insert=-1, original=-1, source=-1, width=0.0, filled=False),
    **dict(label=BACKGROUND, symbol=-1, score=1.0),
)
"""The columns, each with the value that it has when nothing is known."""
_ARC_STEPS = 64
_MAX_CHORDS = 4096


@dataclass(frozen=True, eq=False)
class Drawing:
    """Primitives as NumPy columns. Immutable: every change makes a new one, which shares the rest.

    It knows no file: text, claims about scale and the reader's notes belong to a ``Sheet``.

    Primitive ``i`` owns ``vertices[offsets[i]:offsets[i + 1]]``, in the file's own coordinates.

    * With ``sweep[i] == 0`` they are a chain of straight pieces: two vertices for a line, more for a spline.
    * Otherwise they are ``c``, ``c + u`` and ``c + v`` of the arc ``c + u cos t + v sin t``, for ``t`` from
      0 to ``sweep[i]``. That covers circles and ellipses, and stays exact under any affine map.

    Attributes:
        id: Its row when the file was read. It stays with the primitive whatever is taken or reordered.
        layer: Index into ``layer_names``.
        insert: The innermost block instance, or -1. An index into ``insert_names`` (its block's name) and
            ``insert_parents`` (the instance around it, or -1).
        original: Equal among the copies of one primitive of one block; -1 outside blocks.
        source: Index into ``handles``, for the top-level entity; -1 if the format has none.
        width: Of the stroke as it is printed, in the drawing's units; 0 where that is not known.
        filled: Whether it is part of the outline of a solid area.
        label: Index into ``classes``, or ``IGNORE``.
        symbol: Equal among the primitives of one thing, and distinct across classes; otherwise -1.
        score: Confidence in a prediction, from 0 to 1. A symbol's primitives all hold its score.
        metres_per_unit: The true scale, once it is known.
        y_down: Whether y grows down the page or up it. It says which way is up, and nothing about scale.
    """

    vertices: np.ndarray
    offsets: np.ndarray
    sweep: np.ndarray
    id: np.ndarray
    layer: np.ndarray
    insert: np.ndarray
    original: np.ndarray
    source: np.ndarray
    width: np.ndarray
    filled: np.ndarray
    label: np.ndarray
    symbol: np.ndarray
    score: np.ndarray
    layer_names: Sequence[str] = ("0",)
    insert_names: Sequence[str] = ()
    insert_parents: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))
    handles: Sequence[str] = ()
    classes: ClassTable = FLOORPLANCAD
    metres_per_unit: float | None = None
    y_down: bool = False

    def __post_init__(self) -> None:
        for name in ("vertices", "offsets", *COLUMNS):
            if (array := getattr(self, name)).flags.writeable:  # so it may be the caller's
                array = array.copy()
                array.flags.writeable = False
                object.__setattr__(self, name, array)
        rows = len(self.offsets) - 1
        for name in COLUMNS:
            if (shape := getattr(self, name).shape) != (rows,):
                raise ValueError(f"the column {name} has the shape {shape}, for {rows} primitives")
        if self.vertices.shape != (self.offsets[-1], 2):
            raise ValueError(f"vertices has the shape {self.vertices.shape}, not ({self.offsets[-1]}, 2)")

    @classmethod
    def from_arrays(cls, vertices: Any, counts: Any, sweep: Any = 0.0, **fields: Any) -> Self:
        """Build from each primitive's number of vertices. A column may be one value, or be left out."""
        fields = dict(id=np.arange(len(counts))) | fields | dict(sweep=sweep)
        for name, unknown in COLUMNS.items():
            fields[name] = np.full(len(counts), fields.get(name, unknown), type(unknown))
        vertices = np.array(vertices, np.float64).reshape(-1, 2)
        return cls(vertices, offsets_of(np.asarray(counts, np.int64)), **fields)

    @classmethod
    def from_lines(cls, lines: Any, **fields: Any) -> Self:
        """Build from N×2×2 end points.

        >>> Drawing.from_lines([[[0, 0], [3, 4]]]).lengths.tolist()
        [5.0]
        """
        return cls.from_arrays(lines, np.full(len(lines), 2), **fields)

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        """Join the rows as they are. Names, units and classes are those of the first part."""
        joined = {name: np.concatenate([getattr(p, name) for p in parts]) for name in ("vertices", *COLUMNS)}
        return parts[0].replace(offsets=offsets_of(np.concatenate([p.counts for p in parts])), **joined)

    def __len__(self) -> int:
        return len(self.sweep)

    def replace(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def numbered(self) -> Self:
        """With each primitive's row for its id. A reader's last step."""
        return self.replace(id=np.arange(len(self)))

    def take(self, rows: np.ndarray) -> Self:
        """The primitives at these indices, or under this mask."""
        counts = self.counts[rows]
        row, place = expand(counts)
        columns = {name: getattr(self, name)[rows] for name in COLUMNS}
        vertices = self.vertices[self.offsets[:-1][rows][row] + place]
        return self.replace(vertices=vertices, offsets=offsets_of(counts), **columns)

    def transform(self, matrix: Any, shift: Any = (0.0, 0.0)) -> Self:
        """Map every point ``p`` to ``matrix @ p + shift``. The unit stays as it is."""
        matrix = np.asarray(matrix, np.float64)
        stretch = np.sqrt(abs(np.linalg.det(matrix)))
        return self.replace(vertices=self.vertices @ matrix.T + shift, width=self.width * stretch)

    def in_metres(self) -> Self:
        """The same drawing at true scale, which must be known."""
        scale = self.metres_per_unit
        if scale is None:
            raise ValueError("the drawing's unit is not known yet")
        if scale == 1:
            return self
        return self.replace(vertices=self.vertices * scale, width=self.width * scale, metres_per_unit=1.0)

    @cached_property
    def counts(self) -> np.ndarray:
        return np.diff(self.offsets)

    @cached_property
    def is_arc(self) -> np.ndarray:
        return self.sweep > 0

    @cached_property
    def is_closed(self) -> np.ndarray:
        """Whole circles and ellipses."""
        return self.sweep >= TURN - 1e-9

    @cached_property
    def arcs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """``c``, ``u`` and ``v`` (each A×2) of the primitives under ``is_arc``."""
        first = self.offsets[:-1][self.is_arc]
        centre = self.vertices[first]
        return centre, self.vertices[first + 1] - centre, self.vertices[first + 2] - centre

    @cached_property
    def ends(self) -> np.ndarray:
        """N×2×2. A circle's or an ellipse's ends are its leftmost and rightmost points."""
        ends = self.vertices[np.stack([self.offsets[:-1], self.offsets[1:] - 1], 1)]
        _, u, v = self.arcs
        right = np.arctan2(v[:, :1], u[:, :1])
        angles = np.where(
            self.is_closed[self.is_arc, None], right + np.array([np.pi, 0]), self._angles([0, 1])
        )
        ends[self.is_arc] = self._on_arcs(angles)
        return ends

    @cached_property
    def lengths(self) -> np.ndarray:
        lengths = self._travel[self.offsets[1:] - 1] - self._travel[self.offsets[:-1]]
        first = self.offsets[:-1][self.counts == 2]
        lengths[self.counts == 2] = np.hypot(*(self.vertices[first + 1] - self.vertices[first]).T)
        lengths[self.is_arc] = self._arc_travel[:, -1]
        return lengths

    @cached_property
    def midpoints(self) -> np.ndarray:
        """N×2, half way along each primitive; the centre of a circle or an ellipse."""
        middle = self.points_at(np.array([0.5]))[:, 0]
        middle[self.is_closed] = self.vertices[self.offsets[:-1][self.is_closed]]
        return middle

    @cached_property
    def boxes(self) -> np.ndarray:
        """N×4 tight ``(x0, y0, x1, y1)``."""
        if not len(self):
            return np.zeros((0, 4))
        first = self.offsets[:-1]
        boxes = np.hstack(
            [np.minimum.reduceat(self.vertices, first), np.maximum.reduceat(self.vertices, first)]
        )
        _, u, v = self.arcs
        extremes = np.arctan2(v, u)
        angles = np.hstack([extremes % TURN, extremes + np.pi, self._angles([0, 1])])
        points = self._on_arcs(np.minimum(angles, self.sweep[self.is_arc, None]))
        boxes[self.is_arc] = np.hstack([points.min(1), points.max(1)])
        return boxes

    @property
    def bounds(self) -> np.ndarray:
        """``(x0, y0, x1, y1)`` around everything; zeros for an empty drawing."""
        return np.hstack([self.boxes[:, :2].min(0), self.boxes[:, 2:].max(0)]) if len(self) else np.zeros(4)

    @property
    def extent(self) -> np.ndarray:
        """The box that the drawing stands for: its bounds, or a crop's frame."""
        return self.bounds

    def points_at(self, fractions: np.ndarray) -> np.ndarray:
        """N×F×2 points at these shares of each primitive's length."""
        first, last = self.offsets[:-1], self.offsets[1:] - 1
        start = self.vertices[first, None]
        points = start + (self.vertices[last, None] - start) * fractions[:, None]
        chain = (self.counts > 2) & ~self.is_arc
        if chain.any():
            wanted = self._travel[first[chain], None] + self.lengths[chain, None] * fractions
            points[chain] = np.stack([np.interp(wanted, self._travel, axis) for axis in self.vertices.T], -1)
        if self.is_arc.any():
            # Rows laid end to end, two apart, let one interpolation serve every arc.
            apart = 2.0 * np.arange(len(self._arc_travel))[:, None]
            shares = self._arc_travel / np.maximum(self._arc_travel[:, -1:], 1e-300) + apart
            table = self._angles(np.linspace(0, 1, _ARC_STEPS + 1))
            points[self.is_arc] = self._on_arcs(np.interp(fractions + apart, shares.ravel(), table.ravel()))
        return points

    def flatten(self, tolerance: float, chords_a_turn: int = 4) -> Self:
        """Replace each arc by a chain that stays within ``tolerance`` of it, and is no coarser than given."""
        if not self.is_arc.any():
            return self
        centre, u, v = self.arcs
        sweep = self.sweep[self.is_arc]
        uu, vv, uv = (u * u).sum(1), (v * v).sum(1), (u * v).sum(1)
        major = np.sqrt((uu + vv) / 2 + np.hypot((uu - vv) / 2, uv))
        chords = np.ceil(sweep * np.maximum(np.sqrt(major / (8 * tolerance)), chords_a_turn / TURN) - 1e-6)
        chords = chords.clip(1, _MAX_CHORDS).astype(np.int64)
        counts = self.counts.copy()
        counts[self.is_arc] = chords + 1
        on_arc = np.repeat(self.is_arc, counts)
        arc, step = expand(chords + 1)
        angle = (sweep[arc] * step / chords[arc])[:, None]
        vertices = np.empty((len(on_arc), 2))
        vertices[on_arc] = centre[arc] + u[arc] * np.cos(angle) + v[arc] * np.sin(angle)
        vertices[~on_arc] = self.vertices[np.repeat(~self.is_arc, self.counts)]
        return self.replace(vertices=vertices, offsets=offsets_of(counts), sweep=np.zeros(len(self)))

    def segments(self, tolerance: float, chords_a_turn: int = 4) -> tuple[np.ndarray, np.ndarray]:
        """Everything as S×2×2 straight pieces, and the primitive that each belongs to."""
        flat = self.flatten(tolerance, chords_a_turn)
        owner, place = expand(flat.counts - 1)
        first = flat.offsets[owner] + place
        return flat.vertices[np.stack([first, first + 1], 1)], owner

    @cached_property
    def _travel(self) -> np.ndarray:
        """Distance along the chains at every vertex. A step of 1 parts one primitive from the next."""
        steps = np.hypot(*np.diff(self.vertices, axis=0, prepend=self.vertices[:1]).T)
        steps[np.repeat(self.is_arc, self.counts)] = 0
        steps[self.offsets[:-1]] = 1
        return np.cumsum(steps)

    @cached_property
    def _arc_travel(self) -> np.ndarray:
        """A×(steps + 1) distances along each arc at even steps of its angle, by the midpoint rule."""
        _, u, v = self.arcs
        uu, vv, uv = ((a * b).sum(1, keepdims=True) for a, b in ((u, u), (v, v), (u, v)))
        speed = np.repeat(np.sqrt((uu + vv) / 2), _ARC_STEPS, 1)
        oval = (np.hypot(uu - vv, uv) > 1e-9 * uu)[:, 0]
        double = 2 * self._angles((np.arange(_ARC_STEPS) + 0.5) / _ARC_STEPS)[oval]
        squared = (uu + vv)[oval] / 2 + (vv - uu)[oval] / 2 * np.cos(double) - uv[oval] * np.sin(double)
        speed[oval] = np.sqrt(squared.clip(0))
        return np.hstack([0 * uu, speed.cumsum(1) * self._angles([1 / _ARC_STEPS])])

    def _angles(self, fractions: Any) -> np.ndarray:
        return self.sweep[self.is_arc, None] * np.asarray(fractions)

    def _on_arcs(self, angles: np.ndarray) -> np.ndarray:
        centre, u, v = (part[:, None] for part in self.arcs)
        return centre + u * np.cos(angles)[..., None] + v * np.sin(angles)[..., None]


def length_weight(metres: np.ndarray) -> np.ndarray:
    """What a primitive of this length counts for in FloorPlanCAD's metrics."""
    return np.log1p(metres / 0.1)
