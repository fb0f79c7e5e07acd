"""The answer for one sheet."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from cadvision.structures.building import Opening, Room, Wall
from cadvision.structures.drawing import Drawing
from cadvision.structures.edits import Edits
from cadvision.structures.scale import Scale
from cadvision.structures.sheet import Sheet
from cadvision.structures.symbols import Footprints, Symbol
from cadvision.structures.totals import Total, totals_of
from cadvision.structures.units import unit_name
from cadvision.structures.view import PLAN, View

CURVE_METRES = 0.001
"""How far the chains that we write may stray from their arcs."""
_NO_PLAN = "No floor plan was found on this sheet, so nothing is counted. If it holds one, use --all-views."


@dataclass(frozen=True, eq=False)
class Plan:
    """What the stages have found so far. Writers take one, and the generator gives one as truth.

    Attributes:
        source: The file's name.
        drawing: The sheet's primitives with their labels, at the scale ``scale``.
        scale: The main plan's.
        view_of: Each primitive's view, or -1 for what lies in none, such as a frame.
        symbols: What is counted, in rising order of id. ``footprints`` has the same rows.
        notes: What the stages want the user to know.
        edits: The user's corrections that have been applied. The viewer carries them on.
    """

    source: str
    sheet: Sheet
    drawing: Drawing
    scale: Scale
    views: Sequence[View]
    view_of: np.ndarray
    symbols: Sequence[Symbol] = ()
    footprints: Footprints = field(default_factory=Footprints.none)
    openings: Sequence[Opening] = ()
    walls: Sequence[Wall] = ()
    rooms: Sequence[Room] = ()
    notes: Sequence[str] = ()
    edits: Edits | None = None

    def __post_init__(self) -> None:
        if len(self.view_of) != len(self.drawing):
            raise ValueError(f"view_of has {len(self.view_of)} rows for {len(self.drawing)} primitives")
        if self.drawing.metres_per_unit != self.scale.metres_per_unit:
            scaled = self.drawing.replace(metres_per_unit=self.scale.metres_per_unit)
            object.__setattr__(self, "drawing", scaled)

    @classmethod
    def of(cls, sheet: Sheet, source: str = "drawing") -> Self:
        """Where the stages start: the whole sheet is one plan, in the unit that it claims."""
        drawing, stated = sheet.drawing, sheet.drawing.metres_per_unit
        metres = stated or sheet.header_unit or 0.001
        scale = Scale(metres, unit_name(metres), "as the file states" if stated else "assumed", bool(stated))
        whole = View(0, PLAN, tuple(drawing.bounds.tolist()))
        name = source.encode(errors="replace").decode()
        return cls(name, sheet, drawing, scale, [whole], np.zeros(len(drawing), np.int64))

    def replace(self, **changes: Any) -> Self:
        return replace(self, **changes)

    @property
    def metres_per_unit(self) -> float:
        return self.scale.metres_per_unit

    @property
    def plans(self) -> list[View]:
        return [view for view in self.views if view.is_plan]

    @property
    def warnings(self) -> list[str]:
        doubts = [
            f"{view.name}: {view.scale.doubt}" for view in self.plans if view.scale and view.scale.doubt
        ]
        main = self.scale.doubt if self.plans else _NO_PLAN
        kinds = (view.doubt for view in self.views)
        return [*filter(None, [main, *kinds]), *doubts, *self.sheet.warnings, *self.notes]

    def scale_of(self, view: View) -> Scale:
        return view.scale or self.scale

    def rows_of(self, view: View) -> np.ndarray:
        return np.flatnonzero(self.view_of == view.id)

    @cached_property
    def counted(self) -> np.ndarray:
        """The mask of the primitives that lie in plans."""
        return np.isin(self.view_of, [view.id for view in self.plans])

    @cached_property
    def units(self) -> np.ndarray:
        """The metres in one drawing unit at each primitive."""
        by_view = [self.scale_of(view).metres_per_unit for view in self.views]
        return np.array([*by_view, self.metres_per_unit])[self.view_of]

    @cached_property
    def totals(self) -> list[Total]:
        return self.totals_in(None)

    def totals_in(self, view: View | None) -> list[Total]:
        """For the classes that occur in one view, or in all."""
        rows = slice(None) if view is None else self.rows_of(view)
        label, symbol = self.drawing.label[rows], self.drawing.symbol[rows]
        return totals_of(self.drawing.classes, label, symbol, self.drawing.lengths[rows] * self.units[rows])

    @property
    def tolerance(self) -> float:
        return CURVE_METRES / self.metres_per_unit

    @cached_property
    def flat(self) -> Drawing:
        """The drawing with chains for its arcs."""
        return self.drawing.flatten(self.tolerance)

    def rounded(self, coordinates: Any) -> np.ndarray:
        """To a nanometre, which drops the noise of arithmetic and nothing else."""
        return np.round(coordinates, 9 + round(np.log10(self.metres_per_unit)))
