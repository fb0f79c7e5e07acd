import numpy as np
from drawings import spotted_room

from cadvision.structures.samples import SpottingSample
from cadvision.visualization.spotting import compare_drawings


def test_truth_is_on_the_left():
    truth = spotted_room()
    sample = SpottingSample(
        gt_drawing=truth, pred_drawing=truth.replace(label=np.where(truth.label == 1, 7, 33))
    )
    red, _, blue = compare_drawings(sample).astype(int)[:1000].T
    assert np.nonzero(red > blue + 100)[0].max() < len(red) / 2 < np.nonzero(blue > red + 100)[0].min()
