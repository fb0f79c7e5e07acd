"""What a spotting dataset hands to a model, and a model to a metric."""

import numpy as np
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


class GlimpseSample(BaseDataElement):
    """The truth of one glimpse of a sheet, and the surveyor's answer.

    Attributes:
        gt_kinds, pred_kinds: For each cell, an index into ``CELL_KINDS``.
        gt_pixel: For each cell, the metres in a pixel; 0 where nothing is drawn to scale.
        pred_pixel: The same for every second cell each way.
    """

    gt_kinds: np.ndarray
    gt_pixel: np.ndarray
    pred_kinds: np.ndarray
    pred_pixel: np.ndarray


class SheetSample(BaseDataElement):
    """One sheet on its way through the stages.

    Attributes:
        gt_plan: What the generator knows of it.
        pred_plan: What the stages found, for the same primitives in the same order.
    """

    gt_plan: Plan
    pred_plan: Plan
