"""The stage that finds doors which are drawn as a leaf alone."""

from collections.abc import Iterator

import numpy as np
import shapely

from cadvision.analysis.request import Request
from cadvision.analysis.takeoff.doorways import gaps_at_ends
from cadvision.analysis.takeoff.floor import Floor, as_lines, floors_of
from cadvision.analysis.takeoff.masonry import masonry_of
from cadvision.analysis.takeoff.missed import shapes_of
from cadvision.geometry.groups import dense_ids
from cadvision.registry import STAGES
from cadvision.structures.classes import BACKGROUND
from cadvision.structures.plan import Plan
from cadvision.structures.ragged import groups
from cadvision.structures.roles import OPENINGS

_KIND, _SCORE = "single door", 0.5
_WIDTHS = 0.55, 1.15
_PLAY = 0.1
"""Metres by which a leaf may miss its jamb, or differ from its gap. A frame takes half as much again."""


@STAGES.register_module()
class FindBareLeaves:
    """Reads and writes the drawing's ``label``, ``symbol`` and ``score``.

    A line is a door if it stands open at the jamb of an empty gap that it would fill.
    """

    def __call__(self, plan: Plan, request: Request) -> Plan:
        drawing = plan.drawing
        leaves = (
            [rows for floor in floors_of(plan) for rows in _leaves(floor)]
            if _KIND in drawing.classes.names
            else []
        )
        if not leaves:
            return plan
        label, symbol, score = drawing.label.copy(), drawing.symbol.copy(), drawing.score.copy()
        for number, rows in enumerate(leaves, symbol.max() + 1):
            label[rows], symbol[rows], score[rows] = drawing.classes.names.index(_KIND), number, _SCORE
        return plan.replace(drawing=drawing.replace(label=label, symbol=symbol, score=score))


def _leaves(floor: Floor) -> Iterator[np.ndarray]:
    """Each one's rows in the drawing."""
    gaps = [gap for gap in gaps_at_ends(masonry_of(floor)) if _WIDTHS[0] < gap.width < _WIDTHS[1]]
    spans, is_opening = as_lines([gap[:2] for gap in gaps]), np.isin(floor.role, OPENINGS)
    # Along a wall, a bare leaf looks like a sliding door.
    sliding = (floor.role == "door") & floor.named("sliding")
    empty, middles = np.arange(len(gaps)), shapely.centroid(spans)
    for drawn, reach in ((is_opening & ~sliding, 3 * _PLAY), (sliding, 2 * _PLAY)):
        filled = shapely.STRtree(as_lines(floor.pieces[drawn])).query(middles, "dwithin", reach)[0]
        empty = np.setdiff1d(empty, filled)
    if not len(empty):
        return
    rows = np.flatnonzero((floor.label == BACKGROUND) | sliding)
    pieces = floor.pieces[rows]
    shape = dense_ids(np.where(sliding[rows], -1 - floor.symbol[rows], shapes_of(pieces)))
    members = groups(shape)
    long = np.flatnonzero(np.abs(np.diff(pieces))[:, 0] > _WIDTHS[0] - _PLAY)
    tree, used = shapely.STRtree(as_lines(pieces[long])), set()
    for index in empty.tolist():
        gap = gaps[index]
        along = (gap.end - gap.start) / gap.width
        for candidate in np.unique(
            shape[long[tree.query(spans[index], "dwithin", gap.thickness / 2 + _PLAY)]]
        ):
            own = members[candidate]
            points = (pieces[own].ravel() - gap.start) / along
            at_jamb = min(np.abs(points.real).max(), np.abs(points.real - gap.width).max()) < 1.5 * _PLAY
            hinged = np.abs(points.imag).min() < gap.thickness / 2 + _PLAY / 2
            if (
                at_jamb
                and hinged
                and -1.6 * _PLAY < np.ptp(points.imag) - gap.width < _PLAY
                and candidate not in used
            ):
                used.add(candidate)
                yield np.unique(floor.row[rows[own]])
                break
