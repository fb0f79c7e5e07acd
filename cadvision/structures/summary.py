"""A take-off without its primitives, and the sums that an estimator prices."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import median_low
from typing import NamedTuple, Self

from cadvision.structures.building import Room, Wall
from cadvision.structures.plan import Plan
from cadvision.structures.scale import Scale
from cadvision.structures.symbols import Symbol
from cadvision.structures.totals import Total, add_up
from cadvision.structures.units import METRES

_SAME_WIDTH, _SAME_MARKED_WIDTH = 0.015, 0.1
"""Metres by which the openings in one row of a schedule may differ, without a mark and with one."""
_FEET_AND_INCHES = re.compile(r"""\d\s*['’′][\s-]*\d[\d /]*["”″]""")
_METRIC_LENGTH = re.compile(r"\d{3,5}|\d+[.,]\d\d")


class ScheduleRow(NamedTuple):
    mark: str
    kind: str
    width_m: float
    number: int


class WallTotal(NamedTuple):
    """Curtain wall is summed whatever its thickness, which is given as 0."""

    glazed: bool
    outer: bool
    thickness_m: float
    length_m: float
    net_length_m: float

    @property
    def kind(self) -> str:
        return f"{'outer' if self.outer else 'inner'} {'curtain wall' if self.glazed else 'wall'}"


@dataclass(frozen=True)
class TakeOff:
    """What one plan view holds, or several together."""

    name: str
    totals: Sequence[Total]
    symbols: Sequence[Symbol]
    walls: Sequence[Wall]
    rooms: Sequence[Room]

    @classmethod
    def together(cls, name: str, parts: Sequence["TakeOff"]) -> Self:
        def joined(field: str) -> list:
            return list(chain.from_iterable(getattr(part, field) for part in parts))

        return cls(name, add_up(joined("totals")), joined("symbols"), joined("walls"), joined("rooms"))

    @property
    def floor_area_m2(self) -> float:
        """Net: the rooms, without walls, balconies and voids."""
        return math.fsum(room.area_m2 for room in self.rooms if not room.outdoor)

    @property
    def schedule(self) -> list[ScheduleRow]:
        """Doors, then windows, by mark, or else by class and width."""
        widths: dict[tuple[str, str], list[float]] = defaultdict(list)
        for symbol in self.symbols:
            if symbol["opening_m"] is not None:
                widths[symbol["mark"], symbol["class"]].append(symbol["opening_m"])
        rows = [
            ScheduleRow(mark, kind, median_low(alike), len(alike))
            for (mark, kind), found in widths.items()
            for alike in _runs_within(found, _SAME_MARKED_WIDTH if mark else _SAME_WIDTH)
        ]
        return sorted(
            rows, key=lambda row: ("window" in row.kind, not row.mark, _natural(row.mark), *row[1:])
        )

    @property
    def wall_totals(self) -> list[WallTotal]:
        """Outer walls, then inner ones, the thickest first; then curtain walls."""
        alike: dict[tuple[bool, bool, float], list[Wall]] = defaultdict(list)
        for wall in self.walls:
            alike[wall.glazed, wall.outer, 0.0 if wall.glazed else round(wall.thickness_m, 3)].append(wall)
        return [
            WallTotal(*key, sum(wall.length_m for wall in walls), sum(wall.net_length_m for wall in walls))
            for key, walls in sorted(
                alike.items(), key=lambda item: (not item[0][0], *item[0][1:]), reverse=True
            )
        ]


@dataclass(frozen=True)
class Summary:
    """What the outputs that span all inputs need of one sheet. It is small, and can be pickled.

    Attributes:
        imperial: Whether the drawing is in feet and inches.
        plans: Each plan view's scale and take-off.
        left_out: The names of the other views.
    """

    source: str
    page: int
    pages: int
    scale: Scale
    warnings: Sequence[str]
    imperial: bool
    whole: TakeOff
    plans: Sequence[tuple[Scale, TakeOff]]
    left_out: Sequence[str]

    @classmethod
    def of(cls, plan: Plan, source: str | None = None) -> Self:
        """``source`` replaces the file's name, where two inputs share one."""
        plans = [
            (
                plan.scale_of(view),
                TakeOff(
                    view.name,
                    plan.totals_in(view),
                    [symbol for symbol in plan.symbols if symbol["view"] == view.id],
                    [wall for wall in plan.walls if wall.view == view.id],
                    [room for room in plan.rooms if room.view == view.id],
                ),
            )
            for view in plan.plans
        ]
        return cls(
            (source or plan.source).encode(errors="replace").decode(),
            plan.sheet.page,
            plan.sheet.pages,
            plan.scale,
            plan.warnings,
            is_imperial(plan),
            TakeOff("all plans", plan.totals, plan.symbols, plan.walls, plan.rooms),
            plans,
            [view.name for view in plan.views if not view.is_plan],
        )

    @property
    def name(self) -> str:
        return self.source + (f", page {self.page}" if self.pages > 1 else "")

    @property
    def is_sure(self) -> bool:
        return all(scale.sure for scale, _ in self.plans)


def overall(summaries: Sequence[Summary], failed: Sequence[str]) -> TakeOff:
    """Its name says whether any input is missing from it, in whole or in part."""
    done = {summary.source for summary in summaries}
    name = f"incomplete: {len(failed)} failed" if failed else "all files" if len(done) > 1 else "all plans"
    return TakeOff.together(name, [summary.whole for summary in summaries])


def is_imperial(plan: Plan) -> bool:
    """By a CAD file's unit; on a page, by how the scale or most lengths are written."""
    if plan.sheet.paper is None:
        return any(math.isclose(plan.metres_per_unit, METRES[unit]) for unit in ("in", "ft"))
    texts = [text.text for text in plan.sheet.texts]
    feet = sum(bool(_FEET_AND_INCHES.search(text)) for text in texts)
    return "=" in plan.scale.name or feet > sum(bool(_METRIC_LENGTH.fullmatch(text)) for text in texts)


def _runs_within(values: Iterable[float], span: float) -> list[list[float]]:
    runs: list[list[float]] = []
    for value in sorted(values):
        if not runs or value - runs[-1][0] > span:
            runs.append([])
        runs[-1].append(value)
    return runs


def _natural(mark: str) -> str:
    """D2 sorts before D10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(8), mark)
