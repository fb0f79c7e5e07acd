"""CADTransformer's Random Layer augmentation."""

import numpy as np
from mmcv.transforms import BaseTransform

from cadvision.registry import TRANSFORMS
from cadvision.structures.classes import BACKGROUND

BACKGROUND_LAYER, STUFF_LAYER, THING_LAYER = range(3)


@TRANSFORMS.register_module()
class RandomLayer(BaseTransform):
    """With probability ``prob``, keep a random subset of each kind of layer, and at least one of each kind.

    A layer that holds any thing is a thing layer, one that holds stuff but no thing is a stuff layer, and the
    rest are background layers. Reads and writes ``drawing``.
    """

    def __init__(self, prob: float = 0.5) -> None:
        self.prob = prob

    def transform(self, results: dict) -> dict:
        if np.random.rand() >= self.prob:
            return results
        drawing = results["drawing"]
        label = drawing.label.clip(BACKGROUND)
        layers, layer_of = np.unique(drawing.layer, return_inverse=True)
        kinds = np.full(len(layers), BACKGROUND_LAYER)
        kinds[layer_of[label != BACKGROUND]] = STUFF_LAYER
        kinds[layer_of[drawing.classes.is_thing[label]]] = THING_LAYER
        kept = np.zeros(len(layers), bool)
        for kind in np.unique(kinds):
            members = np.flatnonzero(kinds == kind)
            kept[np.random.choice(members, np.random.randint(len(members)) + 1, replace=False)] = True
        return {**results, "drawing": drawing.take(kept[layer_of])}
