"""What a labelled drawing holds: its symbols, and totals by class."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypedDict

import numpy as np

from cadvision.ops.footprints import Footprints, footprints, main_view
from cadvision.structures.classes import SymbolClass
from cadvision.structures.drawing import Drawing

CURVE_METRES = 0.001
"""How far the chains that we write may stray from their arcs."""

Symbol = TypedDict(
    "Symbol",
    {
        "id": int,
        "class": str,
        "score": float,
        "bbox": list[float],
        "x_m": float,
        "y_m": float,
        "width_m": float,
        "depth_m": float,
        "rotation_deg": float,
        "layers": list[str],
        "blocks": list[str],
        "handles": list[str],
    },
)
"""``bbox`` is upright and in the file's units. The other measures are of the tightest rectangle."""


@dataclass(frozen=True)
class Total:
    """Things have a ``count``. Stuff has ``metres`` of drawn line, so a wall counts once for each face."""

    label: int
    kind: SymbolClass
    count: int
    metres: float

    @property
    def amount(self) -> str:
        return f"{self.count:,}" if self.kind.thing else f"{self.metres:,.1f} m"


class Takeoff:
    """The measures of one drawing, worked out once for all the writers. ``source`` is its file's name."""

    def __init__(self, drawing: Drawing, source: str) -> None:
        if drawing.metres_per_unit is None:
            raise ValueError("the drawing's unit is not known yet")
        self.drawing = drawing
        self.source = source.encode(errors="replace").decode()
        self.metres_per_unit = drawing.metres_per_unit
        self.tolerance = CURVE_METRES / drawing.metres_per_unit

    @cached_property
    def flat(self) -> Drawing:
        return self.drawing.flatten(self.tolerance)

    @cached_property
    def view(self) -> np.ndarray:
        return main_view(self.drawing)

    @cached_property
    def footprints(self) -> Footprints:
        return footprints(self.drawing, self.tolerance)

    @cached_property
    def symbols(self) -> list[Symbol]:
        drawing, found = self.drawing, self.footprints
        measures = (np.hstack([found.centre, found.size]) * self.metres_per_unit).round(3) + 0.0
        columns = (
            found.id.tolist(),
            [drawing.classes.names[label] for label in drawing.label[found.first]],
            drawing.score[found.first].astype(np.float64).round(3).tolist(),
            self.rounded(found.boxes).tolist(),
            *measures.T.tolist(),
            (np.degrees(found.angle).round(1) % 180).tolist(),
            self._names(drawing.layer, drawing.layer_names),
            self._names(drawing.insert, drawing.insert_names),
            self._names(drawing.source, drawing.handles),
        )
        return [dict(zip(Symbol.__annotations__, row)) for row in zip(*columns)]  # type: ignore[misc]

    @cached_property
    def totals(self) -> list[Total]:
        """For the classes that occur, background apart."""
        drawing, known = self.drawing, self.drawing.label > 0
        counts = np.bincount(drawing.label[self.footprints.first], minlength=len(drawing.classes))
        metres = np.bincount(drawing.label[known], drawing.lengths[known] * self.metres_per_unit)
        return [
            Total(label, drawing.classes[label], int(counts[label]), float(metres[label]))
            for label in np.unique(drawing.label[known]).tolist()
        ]

    def rounded(self, coordinates: np.ndarray) -> np.ndarray:
        """To a nanometre, which drops the noise of arithmetic and nothing else."""
        return coordinates.round(9 + round(np.log10(self.metres_per_unit)))

    def _names(self, column: np.ndarray, names: Sequence[str]) -> list[list[str]]:
        """For each symbol, the distinct names that its primitives have in a column."""
        named = (self.drawing.symbol >= 0) & (column >= 0) & (column < len(names))
        number = np.searchsorted(self.footprints.id, self.drawing.symbol[named])
        found: list[dict[str, None]] = [{} for _ in self.footprints.id]
        for pair in np.unique(number * len(names) + column[named]).tolist():
            found[pair // len(names)][names[pair % len(names)]] = None
        return list(map(list, found))


def add_up(totals: Iterable[Total]) -> list[Total]:
    """One total for each class, from those of drawings that share a class table."""
    sums: dict[int, Total] = {}
    for total in totals:
        before = sums.get(total.label, replace(total, count=0, metres=0.0))
        sums[total.label] = replace(
            total, count=before.count + total.count, metres=before.metres + total.metres
        )
    return [sums[label] for label in sorted(sums)]
