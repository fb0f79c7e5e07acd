"""The stage that makes one symbol of the parts of one opening."""

from collections.abc import Iterator

import numpy as np
import shapely

from cadvision.analysis.request import Request
from cadvision.analysis.takeoff.floor import Floor, as_pairs, floors_of
from cadvision.analysis.takeoff.jambs import SLENDER, Gap
from cadvision.analysis.takeoff.openings import Measured, measure_openings
from cadvision.geometry.groups import components, dense_ids, group_boxes, group_mean
from cadvision.registry import STAGES
from cadvision.structures.classes import BACKGROUND
from cadvision.structures.plan import Plan
from cadvision.structures.roles import OPENINGS

_SINGLE, _DOUBLE, _SLIDING = "single door", "double door", "sliding door"
_APART, _OUT_OF_LINE = 0.15, 0.25
"""Metres between the parts of one opening: along its wall, and across."""
_NARROWEST_DOOR, _LEAST_PIER = 0.3, 0.07


@STAGES.register_module()
class JoinOpenings:
    """Reads and writes the drawing's ``label``, ``symbol`` and ``score``.

    Symbols that fill the same gap are one, as a leaf and its swing are. Two single leaves that close on each
    other are a double door. A post or a handle that is left over is no door.
    """

    def __call__(self, plan: Plan, request: Request) -> Plan:
        return _without_scraps(self._joined(plan))

    def _joined(self, plan: Plan) -> Plan:
        drawing, names = plan.drawing, plan.drawing.classes.names
        pairs = np.array([pair for floor in floors_of(plan) for pair in _pairs(floor, names)], int)
        if not len(pairs):
            return plan
        rows = np.flatnonzero(np.isin(drawing.symbol, pairs[:, :2]))
        ids, member = np.unique(drawing.symbol[rows], return_inverse=True)
        whole = components(len(ids), *np.searchsorted(ids, pairs[:, :2]).T)
        # The part with the most line gives its id and its class.
        leader = np.zeros(whole.max() + 1, int)
        by_length = np.argsort(np.bincount(member, drawing.lengths[rows]), kind="stable")
        leader[whole[by_length]] = by_length
        kind = drawing.label[rows[np.unique(member, return_index=True)[1]]][leader]
        if (double := pairs[:, 2] > 0).any():
            kind[whole[np.searchsorted(ids, pairs[double, 0])]] = names.index(_DOUBLE)
        label, symbol, score, own = (
            drawing.label.copy(),
            drawing.symbol.copy(),
            drawing.score.copy(),
            whole[member],
        )
        label[rows], symbol[rows] = kind[own], ids[leader][own]
        score[rows] = group_mean(score[rows, None], own, np.ones(len(rows)))[own, 0]
        return plan.replace(drawing=drawing.replace(label=label, symbol=symbol, score=score))


def _without_scraps(plan: Plan) -> Plan:
    drawing = plan.drawing
    doors = [
        label for label, name in enumerate(drawing.classes.names) if name in (_SINGLE, _DOUBLE, _SLIDING)
    ]
    rows = np.flatnonzero(np.isin(drawing.label, doors) & (drawing.symbol >= 0))
    door = dense_ids(drawing.symbol[rows])
    boxes = group_boxes(drawing.boxes[rows], door)
    rows = rows[(boxes[:, 2:] - boxes[:, :2]).max(1)[door] * plan.units[rows] < _NARROWEST_DOOR]
    if not len(rows):
        return plan
    label, symbol = drawing.label.copy(), drawing.symbol.copy()
    label[rows], symbol[rows] = BACKGROUND, -1
    return plan.replace(drawing=drawing.replace(label=label, symbol=symbol))


def _pairs(floor: Floor, names: tuple[str, ...]) -> Iterator[tuple[int, int, bool]]:
    """Two symbols that are one, and whether that one is a double door."""
    ids = [symbol for symbol, rows in floor.symbols.items() if floor.role[rows[0]] in OPENINGS]
    first = np.array([floor.symbols[symbol][0] for symbol in ids], int)
    inks = [shapely.linestrings(as_pairs(floor.pieces[floor.symbols[symbol]].ravel())) for symbol in ids]
    hulls = shapely.convex_hull(np.array(inks, object))
    near = shapely.STRtree(hulls).query(hulls, "dwithin", _APART)
    near = near[:, (near[0] != near[1]) & (floor.role[first[near[0]]] == floor.role[first[near[1]]])]
    measured, taken = measure_openings(floor, [ids[index] for index in np.unique(near)]), set()
    for i, j in near.T.tolist():
        one, other = measured[ids[i]], measured[ids[j]]
        singles = _DOUBLE in names and all(
            _is_one_leaf(names[floor.label[first[k]]], hulls[k], measured[ids[k]].gap) for k in (i, j)
        )
        # A scrap or a bare leaf goes to one neighbour only, so that it cannot tie two doors together.
        scrap = one.hinged and other.swing is not None
        bare = hulls[i].area < min(SLENDER * hulls[i].length ** 2, 0.25 * hulls[j].area)
        scrap &= bare or hulls[i].length < min(3 * _NARROWEST_DOOR, hulls[j].length / 2)
        if _shared(one.gap, other.gap) > 0.6:
            yield ids[i], ids[j], False
        elif singles and _close_on_each_other(one, other):
            yield ids[i], ids[j], True
        elif scrap and i not in taken and shapely.dwithin(hulls[i], hulls[j], _APART / 3):
            taken.add(i)
            yield ids[i], ids[j], False


def _is_one_leaf(kind: str, hull: shapely.Geometry, gap: Gap) -> bool:
    """Half a double door may have the whole's class. One swing covers 0.79 of its square, and two 0.5."""
    return kind == _SINGLE or (kind == _DOUBLE and hull.area > 0.65 * gap.width**2)


def _seen_from(gap: Gap, other: Gap) -> np.ndarray | None:
    """The other's ends in metres along this one, if they are in line."""
    ends = (np.array(other[:2]) - gap.start) * np.exp(-1j * np.angle(gap.end - gap.start))
    in_line = np.abs(ends.imag).max() < _OUT_OF_LINE and np.ptp(ends.imag) <= 0.2 * other.width
    return ends.real if in_line else None


def _shared(gap: Gap, other: Gap) -> float:
    """The share of the wider gap that both take."""
    ends = _seen_from(gap, other)
    return 0.0 if ends is None else np.ptp(ends.clip(0, gap.width)) / max(gap.width, other.width, 1e-9)


def _close_on_each_other(one: Measured, other: Measured) -> bool:
    if one.swing is None or other.swing is None or _seen_from(one.gap, other.gap) is None:
        return False
    (hinge, latch), (other_hinge, other_latch) = one.hinge_and_latch, other.hinge_and_latch
    along = np.exp(-1j * np.angle(latch - hinge))
    facing = ((other_latch - other_hinge) * along).real < 0 and (one.swing / other.swing).real > 0
    return facing and -_OUT_OF_LINE < ((other_latch - latch) * along).real < _LEAST_PIER
