"""The stage that measures doors and windows."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from cadvision.analysis.request import Request
from cadvision.analysis.takeoff.floor import Floor, as_lines, floors_of
from cadvision.analysis.takeoff.jambs import Gap, find_gap, ink_of, plugs
from cadvision.analysis.takeoff.masonry import masonry_of
from cadvision.analysis.takeoff.outline import Outline
from cadvision.geometry.symbols import with_places
from cadvision.registry import STAGES
from cadvision.structures.building import Opening
from cadvision.structures.plan import Plan
from cadvision.structures.roles import OPENINGS

_UNHINGED = "sliding|folding|revolving|rolling"
_ROUNDS = 3
_LEAST_SWING = 0.1
"""How far a leaf must stand out from its wall, as a share of the opening's width."""


class Measured(NamedTuple):
    """``swing`` is the unit across the wall towards the open leaf."""

    gap: Gap
    hinged: bool
    swing: complex | None = None
    hinged_at_start: bool = True

    @property
    def hinge_and_latch(self) -> tuple[complex, complex]:
        return (self.gap.start, self.gap.end) if self.hinged_at_start else (self.gap.end, self.gap.start)


@STAGES.register_module()
class MeasureOpenings:
    """Reads the labels of walls, doors and windows; writes ``openings``."""

    def __call__(self, plan: Plan, request: Request) -> Plan:
        openings = [opening for floor in floors_of(plan) for opening in _openings(floor)]
        return with_places(plan.replace(openings=sorted(openings, key=lambda opening: opening.symbol)))


def _openings(floor: Floor) -> Iterator[Opening]:
    double = floor.named("double")
    symbols = [symbol for symbol, rows in floor.symbols.items() if floor.role[rows[0]] in OPENINGS]
    for symbol, found in measure_openings(floor, symbols).items():
        gap, first = found.gap, floor.symbols[symbol][0]
        thickness = gap.thickness if gap.held or not found.hinged else None
        opening = Opening(symbol, floor.to_drawing(gap[:2]), gap.width, thickness_m=thickness)
        if found.swing is not None:
            hinge, latch = found.hinge_and_latch
            right = (((hinge - latch) / found.swing).imag > 0) != floor.y_down
            side = "both" if double[first] else "right" if right else "left"
            opening = replace(opening, hinge=side, swing=(found.swing.real, found.swing.imag))
        yield opening


def measure_openings(floor: Floor, symbols: list[int]) -> dict[int, Measured]:
    """An opening that finds no jamb is tried again once its neighbours have filled their gaps."""
    if not symbols:
        return {}
    swings = (floor.role == "door") & ~floor.named(_UNHINGED)
    drawn = {symbol: floor.pieces[floor.symbols[symbol]] for symbol in symbols}
    hinged = {symbol: bool(swings[floor.symbols[symbol][0]]) for symbol in symbols}
    lines = shapely.STRtree(as_lines(floor.pieces[floor.role == "wall"]))
    gaps: dict[int, Gap] = {}
    solid, waiting = masonry_of(floor), symbols
    for _ in range(_ROUNDS):
        walls = Outline(solid)
        gaps |= {symbol: find_gap(drawn[symbol], hinged[symbol], walls, lines) for symbol in waiting}
        firm = {symbol for symbol in waiting if gaps[symbol].held or not hinged[symbol]}
        added = plugs([gaps[symbol] for symbol in waiting if symbol in firm and not gaps[symbol].unbroken])
        waiting = [s for s in waiting if hinged[s] and (gaps[s].unbroken or not gaps[s].held)]
        if not (len(added) and waiting):
            break
        solid = shapely.simplify(shapely.union_all([solid, *added]), 1e-3)
    return {
        symbol: _with_swing(gap, ink_of(drawn[symbol])) if hinged[symbol] else Measured(gap, False)
        for symbol, gap in gaps.items()
    }


def _with_swing(gap: Gap, ink: np.ndarray) -> Measured:
    """The leaf's tip is farthest from the wall. A straight line of the gap's width joins it to the hinge."""
    along = complex(np.exp(1j * np.angle(gap.end - gap.start)))
    ink = (ink - gap.start) / along
    tip = ink[np.abs(ink.imag).argmax()]
    side = float(np.sign(tip.imag))
    if abs(tip.imag) - gap.thickness / 2 < _LEAST_SWING * gap.width:
        return Measured(gap, True)
    hinges = np.array([0, gap.width]) + 1j * side * min((side * ink.imag).min(), gap.thickness / 2)
    bulge = np.abs(ink[:, None] - (hinges + tip) / 2).min(0)
    at_start = (np.abs(np.abs(tip - hinges) - gap.width) + 3 * bulge).argmin() == 0
    return Measured(gap, True, 1j * side * along, bool(at_start))
