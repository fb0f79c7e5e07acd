"""The stage that measures doors and windows."""

import numpy as np
import shapely

from cadvision.analysis.request import Request
from cadvision.analysis.takeoff.floor import OPENINGS, Floor, as_lines, floors_of
from cadvision.analysis.takeoff.jambs import Gap, find_gap, ink_of, plugs
from cadvision.analysis.takeoff.masonry import masonry_of
from cadvision.analysis.takeoff.outline import Outline
from cadvision.geometry.symbols import with_places
from cadvision.registry import STAGES
from cadvision.structures.building import Opening
from cadvision.structures.plan import Plan

_UNHINGED = ("sliding", "folding", "revolving", "rolling")
_ROUNDS = 3
"""Openings that stand side by side find their wall through each other, one more in each round."""
_LEAST_SWING = 0.2
"""How far a leaf must stand out from its wall, as a share of the opening's width."""


@STAGES.register_module()
class MeasureOpenings:
    """Reads the labels of walls, doors and windows; writes ``openings``."""

    def __call__(self, plan: Plan, request: Request) -> Plan:
        names = plan.drawing.classes.names
        openings = [opening for floor in floors_of(plan) for opening in _openings(floor, names)]
        return with_places(plan.replace(openings=sorted(openings, key=lambda opening: opening.symbol)))


def _openings(floor: Floor, names: tuple[str, ...]) -> list[Opening]:
    members = {symbol: rows for symbol, rows in floor.symbols.items() if floor.role[rows[0]] in OPENINGS}
    kinds = {symbol: names[floor.label[rows[0]]].lower() for symbol, rows in members.items()}
    hinged = {
        symbol: floor.role[rows[0]] == "door" and not any(word in kinds[symbol] for word in _UNHINGED)
        for symbol, rows in members.items()
    }
    solid, waiting = masonry_of(floor), list(members)
    lines = shapely.STRtree(as_lines(floor.pieces[floor.role == "wall"]))
    gaps: dict[int, Gap] = {}
    for _ in range(_ROUNDS):
        walls = Outline(solid)
        gaps |= {
            symbol: find_gap(floor.pieces[members[symbol]], hinged[symbol], walls, lines)
            for symbol in waiting
        }
        placed = [gaps[symbol] for symbol in waiting if gaps[symbol].held]
        waiting = [symbol for symbol in waiting if not gaps[symbol].held]
        if not (placed and waiting):
            break
        solid = shapely.simplify(shapely.union_all([solid, *plugs(placed)]), 1e-3)

    openings = []
    for symbol, gap in gaps.items():
        hinge, swing = "", None
        if hinged[symbol]:
            hinge, swing = _swing(ink_of(floor.pieces[members[symbol]]), gap, floor.y_down)
            hinge = "both" if hinge and "double" in kinds[symbol] else hinge
        thickness = gap.thickness if gap.held or floor.role[members[symbol][0]] == "window" else None
        jambs = floor.to_drawing(gap[:2])
        openings.append(Opening(symbol, jambs, gap.width, thickness_m=thickness, hinge=hinge, swing=swing))
    return openings


def _swing(ink: np.ndarray, gap: Gap, y_down: bool) -> tuple[str, tuple[float, float] | None]:
    """The leaf's tip is the point farthest from the wall. A straight line as long as the leaf joins it to the hinge."""
    if not gap.width:
        return "", None
    along = (gap.end - gap.start) / gap.width
    ink = (ink - gap.start) / along
    tip = ink[np.abs(ink.imag).argmax()]
    side = np.sign(tip.imag)
    if abs(tip.imag) - gap.thickness / 2 < _LEAST_SWING * gap.width / 2:
        return "", None
    base = side * np.clip((side * ink.imag).min(), 0, gap.thickness / 2)
    hinges = np.array([0, gap.width]) + 1j * base
    bulge = np.abs(ink[:, None] - (hinges + tip) / 2).min(0)
    at_start = (np.abs(np.abs(tip - hinges) - gap.width) + 3 * bulge).argmin() == 0
    towards = 1j * side * along
    return "right" if at_start == ((side > 0) != y_down) else "left", (
        float(towards.real),
        float(towards.imag),
    )
