from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from cadvision.apis.zoo import get_model
from cadvision.models.spotting import Tiler
from cadvision.models.spotting.preparation import Preparation
from cadvision.models.spotting.transformer import GroupPooling
from cadvision.ops.junctions import mirror
from cadvision.ops.render import render
from cadvision.structures.classes import FLOORPLANCAD
from cadvision.structures.crop import Crop
from cadvision.structures.drawing import Drawing

CAPPED = Preparation(Tiler(pixel=0.05), FLOORPLANCAD, upright=False, max_tokens=300)


def strokes(count, side):
    rng = np.random.default_rng(0)
    return rng.uniform(0.3, side - 0.3, (count, 1, 2)) + rng.uniform(-0.1, 0.1, (count, 2, 2))


def crop(lines, side=14):
    return Crop.from_lines(lines, metres_per_unit=1.0, frame=(0, 0, side, side))


@pytest.mark.parametrize("seed", range(3))
def test_a_dense_tile_is_cropped_to_a_window_that_lacks_nothing(seed):
    np.random.seed(seed)
    drawing = crop(strokes(1500, 14))
    (tile,) = CAPPED.for_training(drawing).tiles
    far = tile.origin + np.array(tile.image.shape[1::-1]) * 0.05 - 0.05
    inside = ((drawing.midpoints > tile.origin) & (drawing.midpoints < far)).all(1)
    assert 200 < len(tile.leader) <= 300
    assert np.isin(np.flatnonzero(inside), tile.rows).mean() > 0.95


@pytest.mark.parametrize(
    ("drawing", "least"),
    [
        (crop(strokes(300, 14)), 300),
        (crop([[[1, 1], [2, 1]]] * 1000), 300),
        (Drawing.from_lines(strokes(600, 30), metres_per_unit=1.0), 150),
    ],
)
def test_no_sample_exceeds_the_cap(drawing, least):
    np.random.seed(0)
    assert least <= sum(len(tile.leader) for tile in CAPPED.for_training(drawing).tiles) <= 300


def test_with_tta_a_mirrored_crop_gets_mirrored_answers():
    model, drawing = get_model("cadtransformer_lite"), crop(strokes(30, 2), 2)
    views = drawing, drawing.transform(np.diag([-1, 1]), (2, 0))
    lopsided = abs(np.subtract(*(model.score(view)[0] for view in views))).max()
    model.tta = True
    (scores, centres), (mirrored_scores, mirrored_centres) = (model.score(view) for view in views)
    mirrored_centres[:, 0] = 2 - mirrored_centres[:, 0]
    assert abs(scores - mirrored_scores).max() < lopsided / 20
    assert centres == pytest.approx(mirrored_centres, abs=1e-3)


@torch.no_grad()
def test_with_tta_a_mirrored_image_gets_mirrored_boundaries():
    torch.manual_seed(0)
    model, image = get_model("boundary_attention_lite"), torch.rand(3, 21, 25)
    model.tta = True
    field = model.last_field(image[None])
    distances = (render(each, means=["distance"])["distance"] for each in (field, mirror(field)))
    assert_close(next(distances).flip(-1), next(distances), atol=1e-2, rtol=0)
    assert model.estimate(image).distance()[:, ::-1] == pytest.approx(
        model.estimate(image.flip(-1)).distance(), abs=1e-2
    )


def test_a_token_hears_the_weighted_mean_of_each_group_that_it_is_in():
    pooling, x = GroupPooling(1), torch.tensor([[1.0], [5.0], [7.0]])
    pooling.norm, pooling.summaries = torch.nn.Identity(), torch.nn.ModuleList([torch.nn.Identity()] * 3)
    for weight in pooling.gate.parameters():
        torch.nn.init.zeros_(weight)  # every gate is half open
    groups = torch.tensor([[0, 4, 0], [0, -1, 1], [9, -1, 1]])
    heard = pooling(x, SimpleNamespace(groups=groups, weights=torch.tensor([3.0, 1.0, 1.0]))) - x
    assert (2 * heard[:, 0]).tolist() == pytest.approx([2 + 1 + 1, 2 + 6, 7 + 6], abs=0.01)


@pytest.mark.parametrize("native", [True, False])
def test_bf16_is_used_only_where_it_is_native(native, monkeypatch):
    monkeypatch.setattr("cadvision.models.precision.has_native_bf16", lambda device: native)
    model, drawing = get_model("cadtransformer_lite"), crop(strokes(30, 2), 2)
    exact = model.score(drawing)[0]
    model.bf16 = True
    difference = abs(model.score(drawing)[0] - exact).max()
    assert 0 < difference < 0.05 if native else difference == 0
