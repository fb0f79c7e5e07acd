"""What a spotting dataset hands to a model, and a model to a metric."""

from mmengine.structures import BaseDataElement

from cadvision.structures.drawing import Drawing


class SpottingSample(BaseDataElement):
    """One drawing on its way through a model. ``name`` in its meta information says which.

    Attributes:
        gt_drawing: The drawing, with its true ``label`` and ``symbol`` columns if it has any.
        pred_drawing: The same rows with predicted ``label``, ``symbol`` (numbered from 0) and ``score``.
    """

    gt_drawing: Drawing
    pred_drawing: Drawing
