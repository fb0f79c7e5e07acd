import numpy as np
from drawings import read_drawing, spotted_room
from PIL import Image

from cadvision.structures.samples import SpottingSample
from cadvision.visualization.spotting import draw_comparison, save_prediction


def test_truth_is_on_the_left_and_the_prediction_is_saved(tmp_path):
    truth = spotted_room()
    sample = SpottingSample(
        gt_drawing=truth, pred_drawing=truth.replace(label=np.where(truth.label == 1, 7, 33))
    )
    draw_comparison(sample, tmp_path / "new" / "a.1")
    save_prediction(sample, tmp_path / "new" / "a.1")
    red, _, blue = np.asarray(Image.open(tmp_path / "new" / "a.1.png").convert("RGB"), int)[:1000].T
    assert np.nonzero(red > blue + 100)[0].max() < len(red) / 2 < np.nonzero(blue > red + 100)[0].min()
    assert read_drawing(tmp_path / "new" / "a.1.labels.svg").label.tolist() == [33] * 8 + [7] * 4
