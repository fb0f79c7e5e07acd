"""What a spotting dataset hands to a model, and a model to a metric."""

from mmengine.structures import BaseDataElement

from cadvision.structures.drawing import Drawing
from cadvision.structures.plan import Plan


class SpottingSample(BaseDataElement):
    """One drawing on its way through a model. ``name`` in its meta information says which.

    Attributes:
        gt_drawing: The drawing, with its true ``label`` and ``symbol`` columns if it has any.
        pred_drawing: The same rows with predicted ``label``, ``symbol`` (numbered from 0) and ``score``.
    """

    gt_drawing: Drawing
    pred_drawing: Drawing


class SheetSample(BaseDataElement):
    """One sheet on its way through the stages.

    Attributes:
        gt_plan: What the generator knows of it.
        pred_plan: What the stages found, for the same primitives in the same order.
    """

    gt_plan: Plan
    pred_plan: Plan
