"""One plan view, made ready for measuring."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from cadvision.structures.classes import ClassTable
from cadvision.structures.plan import Plan
from cadvision.structures.ragged import groups
from cadvision.structures.sheet import Text
from cadvision.structures.view import View

_CURVE = 0.004
"""Metres by which a chord may stray from its arc."""
_ROLES = dict(
    wall=(False, r"walls?"),
    door=(True, r"doors?"),
    window=(True, r"windows?"),
    doorway=(True, r"opening symbol"),
)
"""For each role, whether its classes are things, and the words that their names end in."""
OPENINGS = ("door", "window", "doorway")


def roles_of(classes: ClassTable) -> np.ndarray:
    """Each label's role or "", with a last entry for ``IGNORE``. A "wall light" is no wall."""

    def role(name: str, thing: bool) -> str:
        fitting = (
            key
            for key, (counted, words) in _ROLES.items()
            if counted == thing and re.search(rf"(?i)(?:^|[\s_-]){words}$", name)
        )
        return next(fitting, "")

    return np.array([*(role(entry.name, entry.thing) for entry in classes.entries), ""])


class Floor:
    """A view's lines as straight pieces.

    Attributes:
        pieces: S×2 end points.
        label, symbol, role, width, filled: For each piece.
    """

    def __init__(self, plan: Plan, view: View) -> None:
        self.view, self.unit = view, plan.scale_of(view).metres_per_unit
        self.origin, self.y_down = np.array(view.box[:2]), plan.drawing.y_down
        self.on_paper = plan.sheet.paper is not None
        self._texts = plan.sheet.texts
        drawing = plan.drawing.take(plan.rows_of(view))
        ends, owner = drawing.segments(_CURVE / self.unit)
        pieces = self.to_metres(ends)
        drawn = pieces[:, 0] != pieces[:, 1]
        self.pieces, owner = pieces[drawn], owner[drawn]
        self.label, self.symbol = drawing.label[owner], drawing.symbol[owner]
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
        """Points that show a place to be floor and not wall: the middles of symbols, windows apart."""
        rows = [rows for rows in self.symbols.values() if self.role[rows[0]] != "window"]
        return shapely.points(as_pairs([self.pieces[own].mean() for own in rows]))

    @cached_property
    def texts(self) -> list[Text]:
        """Those in the view, in metres."""
        x0, y0, x1, y1 = self.view.box
        return [
            text._replace(centre=tuple(as_pairs(self.to_metres(text.centre))), height=text.height * self.unit)
            for text in self._texts
            if x0 <= text.centre[0] <= x1 and y0 <= text.centre[1] <= y1
        ]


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
