"""How well the scale and the views of generated sheets are found."""

import numpy as np

from cadvision.evaluation.shares import ShareMetric
from cadvision.registry import METRICS
from cadvision.structures.plan import Plan
from cadvision.structures.view import CELL_KINDS, PLAN

SCALE_TOLERANCE = 0.02


@METRICS.register_module()
class GlimpseMetric(ShareMetric):
    """The surveyor alone: the share of the cells in views that get their ``kind``, and of those in plans
    that get their ``size`` of pixel within 15%."""

    def count(self, sample: dict) -> dict[str, tuple[float, float]]:
        true, pixel = sample["gt_kinds"], sample["gt_pixel"][::2, ::2]
        in_plan = true[::2, ::2] == CELL_KINDS.index(PLAN)
        errors = np.abs(np.log(sample["pred_pixel"][in_plan] / pixel[in_plan]))
        right = sample["pred_kinds"] == true
        return dict(kind=(right[true > 0].sum(), (true > 0).sum()), size=((errors < 0.15).sum(), len(errors)))


@METRICS.register_module()
class ScaleMetric(ShareMetric):
    """Of the sheets that hold a plan, the share whose ``scale`` is within 2%, is that and called ``sure``,
    or is ``honest``: right or else not called sure."""

    def count(self, sample: dict) -> dict[str, tuple[float, float]]:
        truth, found = sample["gt_plan"], sample["pred_plan"]
        right = abs(found.metres_per_unit / truth.metres_per_unit - 1) <= SCALE_TOLERANCE
        sure, counts = found.scale.sure, bool(truth.plans)
        figures = dict(scale=right, sure=right and sure, honest=right or not sure)
        return {name: (value and counts, counts) for name, value in figures.items()}


@METRICS.register_module()
class ViewMetric(ShareMetric):
    """``views``: F1 of the plans, a true one being found if it holds the centre of just one.
    ``clean``: the share of the symbols found that lie in true plans.
    ``kept``: the share of the true symbols that lie in the plans found."""

    def count(self, sample: dict) -> dict[str, tuple[float, float]]:
        truth, found = sample["gt_plan"], sample["pred_plan"]
        centres = np.reshape([view.box for view in found.plans], (-1, 2, 2)).mean(1)
        held = [((centres >= view.box[:2]) & (centres <= view.box[2:])).all(1).sum() for view in truth.plans]
        return dict(
            views=(2 * held.count(1), len(truth.plans) + len(found.plans)),
            clean=(_symbols_in_plans(found, truth), len(found.symbols)),
            kept=(_symbols_in_plans(truth, found), len(truth.symbols)),
        )


def _symbols_in_plans(symbols: Plan, views: Plan) -> int:
    return int(views.counted[symbols.footprints.first].sum())
