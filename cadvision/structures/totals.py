"""How much there is of each class."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from cadvision.structures.classes import ClassTable, SymbolClass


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


def totals_of(classes: ClassTable, label: np.ndarray, symbol: np.ndarray, metres: np.ndarray) -> list[Total]:
    """From primitives' columns, for the classes that occur, background apart."""
    ids, first = np.unique(symbol, return_index=True)
    counts, known = np.bincount(label[first[ids >= 0]], minlength=len(classes)), label > 0
    lengths = np.bincount(label[known], metres[known])
    return [
        Total(found, classes[found], int(counts[found]), float(lengths[found]))
        for found in np.unique(label[known]).tolist()
    ]


def add_up(totals: Iterable[Total]) -> list[Total]:
    """One total for each class. It goes by name, since corrections can add classes to one drawing."""
    sums: dict[str, Total] = {}
    for total in totals:
        before = sums.get(total.kind.name, replace(total, count=0, metres=0.0))
        sums[total.kind.name] = replace(
            total, count=before.count + total.count, metres=before.metres + total.metres
        )
    return sorted(sums.values(), key=lambda total: total.label)
