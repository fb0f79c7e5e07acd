"""One plan view, made ready for measuring."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from cadvision.structures.plan import Plan
from cadvision.structures.ragged import groups
from cadvision.structures.roles import roles_of
from cadvision.structures.view import View

_CURVE = 0.004
"""Metres by which a chord may stray from its arc."""


class Floor:
    """A view's lines as straight pieces.

    Attributes:
        pieces: S×2 end points.
        row: Of each piece's primitive in the plan's drawing.
        label, symbol, role, width, filled: For each piece.
    """

    def __init__(self, plan: Plan, view: View) -> None:
        self.view, self.unit = view, plan.scale_of(view).metres_per_unit
        self.origin, self.y_down = np.array(view.box[:2]), plan.drawing.y_down
        self.sheet, self.on_paper = plan.sheet, plan.sheet.paper is not None
        rows = plan.rows_of(view)
        drawing = plan.drawing.take(rows)
        ends, owner = drawing.segments(_CURVE / self.unit)
        pieces = self.to_metres(ends)
        drawn = pieces[:, 0] != pieces[:, 1]
        self.pieces, owner = pieces[drawn], owner[drawn]
        self.row, self.label, self.symbol = rows[owner], drawing.label[owner], drawing.symbol[owner]
        self.width, self.filled = drawing.width[owner] * self.unit, drawing.filled[owner]
        self.role, self._names = roles_of(drawing.classes)[self.label], drawing.classes.names

    def named(self, word: str) -> np.ndarray:
        """Whether the name of each piece's class holds a word that matches."""
        return np.array([*(bool(re.search(rf"(?i)\b(?:{word})\b", n)) for n in self._names), False])[
            self.label
        ]

    def to_metres(self, points: Any) -> np.ndarray:
        return as_complex((np.asarray(points, float) - self.origin) * self.unit)

    def to_drawing(self, points: Any) -> np.ndarray:
        return as_pairs(points) / self.unit + self.origin

    @cached_property
    def symbols(self) -> dict[int, np.ndarray]:
        """The rows of each symbol's pieces."""
        rows = np.flatnonzero(self.symbol >= 0)
        return {int(self.symbol[rows[own[0]]]): rows[own] for own in groups(self.symbol[rows])}

    @cached_property
    def contents(self) -> np.ndarray:
        """Points that show a place to be floor and not wall: those of furniture and fixtures."""
        middles = self.pieces[(self.symbol >= 0) & (self.role == "")].mean(1)
        return shapely.points(as_pairs(middles[np.unique((2 * middles).round(), return_index=True)[1]]))


def floors_of(plan: Plan) -> Iterator[Floor]:
    """None under a class table that has no walls."""
    if "wall" in roles_of(plan.drawing.classes):
        yield from (Floor(plan, view) for view in plan.plans)


def as_complex(pairs: np.ndarray) -> np.ndarray:
    return pairs[..., 0] + 1j * pairs[..., 1]


def as_pairs(points: Any) -> np.ndarray:
    return np.stack([np.real(points), np.imag(points)], -1)


def as_lines(pieces: Any) -> np.ndarray:
    return shapely.linestrings(as_pairs(np.reshape(pieces, (-1, 2))))
