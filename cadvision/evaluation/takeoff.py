"""Metrics of a take-off. Each compares a sample's ``pred_plan`` with its ``gt_plan``."""

from abc import abstractmethod
from typing import Any

import numpy as np
import shapely

from cadvision.evaluation.shares import ShareMetric
from cadvision.registry import METRICS
from cadvision.structures.plan import Plan


class TakeOffMetric(ShareMetric):
    """Compares ``gt_plan`` with ``pred_plan``."""

    def count(self, sample: dict) -> dict[str, tuple[float, float]]:
        return self.compare(sample["gt_plan"], sample["pred_plan"])

    @abstractmethod
    def compare(self, truth: Plan, found: Plan) -> dict[str, tuple[float, float]]:
        """One sheet's numerator and denominator for each figure."""


@METRICS.register_module()
class OpeningWidthMetric(TakeOffMetric):
    """``widths``: the share of true openings whose nearest found one is as wide.

    Args:
        tolerance: Metres by which a width may be off.
        reach: Metres by which the middle of an opening may be off.
    """

    def __init__(self, tolerance: float = 0.06, reach: float = 0.4, **options: Any) -> None:
        super().__init__(**options)
        self.tolerance, self.reach = tolerance, reach

    def compare(self, truth: Plan, found: Plan) -> dict[str, tuple[float, float]]:
        true, claimed = ([shapely.Point(o.jambs.mean(0)) for o in plan.openings] for plan in (truth, found))
        pairs = shapely.STRtree(claimed).query_nearest(
            np.array(true, object), self.reach / truth.metres_per_unit, all_matches=False
        )
        errors = [truth.openings[i].width_m - found.openings[j].width_m for i, j in pairs.T]
        return dict(widths=(int(np.sum(np.abs(errors) <= self.tolerance)), len(true)))


@METRICS.register_module()
class WallLengthMetric(TakeOffMetric):
    """Errors in gross length, as shares of the true length. Sheets do not cancel each other's.

    ``wall_error`` is that of each sheet's total, and ``wall_error_by_thickness`` adds up those of its totals
    for each thickness, so that a metre under the wrong thickness counts twice. A curtain wall is priced by
    its length alone, and counts under the thickness of the true wall that it stands in.

    Args:
        tolerance: Metres by which a thickness may be off.
    """

    def __init__(self, tolerance: float = 0.015, **options: Any) -> None:
        super().__init__(**options)
        self.tolerance = tolerance

    def compare(self, truth: Plan, found: Plan) -> dict[str, tuple[float, float]]:
        true, claimed = (
            np.array([(wall.thickness_m, wall.length_m) for wall in plan.walls]).reshape(-1, 2)
            for plan in (truth, found)
        )
        glazed = [index for index, wall in enumerate(found.walls) if wall.glazed and truth.walls]
        lines = shapely.STRtree([shapely.LineString(wall.points) for wall in truth.walls])
        for index in glazed:
            claimed[index, 0] = true[lines.nearest(shapely.Point(found.walls[index].points.mean(0))), 0]
        thickness, length = np.vstack([true * [1, -1], claimed]).T
        # True thicknesses within the tolerance of each other cannot be told apart, and are one kind.
        known = np.append(np.unique(true[:, 0]), np.inf)
        kinds = np.cumsum(np.diff(known, prepend=-np.inf) > self.tolerance)
        apart = np.abs(thickness[:, None] - known)
        kind = np.where(apart.min(1) <= self.tolerance, kinds[apart.argmin(1)], 0)
        whole = true[:, 1].sum()
        return dict(
            wall_error=(abs(length.sum()), whole),
            wall_error_by_thickness=(np.abs(np.bincount(kind, length)).sum(), whole),
        )


@METRICS.register_module()
class RoomMetric(TakeOffMetric):
    """``room_F1``, and ``floor_area_error``: that of each sheet's total, as a share of the true area.

    Args:
        overlap: The IoU above which a found room is a true one. From 0.5 on, that pairs them one to one.
    """

    def __init__(self, overlap: float = 0.7, **options: Any) -> None:
        super().__init__(**options)
        self.overlap = overlap

    def compare(self, truth: Plan, found: Plan) -> dict[str, tuple[float, float]]:
        true, claimed = (
            shapely.make_valid(np.array([shapely.Polygon(r.polygon, r.holes) for r in plan.rooms], object))
            for plan in (truth, found)
        )
        i, j = shapely.STRtree(claimed).query(true, "intersects")
        shared = shapely.area(shapely.intersection(true[i], claimed[j]))
        right = np.sum(shared > self.overlap * (shapely.area(true[i]) + shapely.area(claimed[j]) - shared))
        area, measured = (
            sum(room.area_m2 for room in plan.rooms if not room.outdoor) for plan in (truth, found)
        )
        return dict(
            room_F1=(2 * right, len(true) + len(claimed)), floor_area_error=(abs(measured - area), area)
        )
