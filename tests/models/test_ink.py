import numpy as np
import pytest
import torch

from cadvision.apis.zoo import build_model, get_model, load_config
from cadvision.models.spotting.features import describe, describe_ink, log_size
from cadvision.structures.drawing import Drawing

CORNER = [[[0, 0], [3, 0]], [[3, 0], [3, 2]], [[1, 1], [2, 2]]]


def test_pens_are_measured_against_the_usual_one_and_unknown_ones_are_zero():
    ink = describe_ink(Drawing.from_lines(CORNER, width=[0.01, 0.04, 0], filled=[False, False, True]))
    assert ink[:, :3] == pytest.approx(np.array([[0, -np.log(2), 1], [0, np.log(2), 1], [1, 0, 0]]))
    assert not describe_ink(Drawing.from_lines(CORNER)).any()


def test_features_give_length_direction_and_chain_whichever_way_a_line_runs():
    drawing, backwards = Drawing.from_lines(CORNER), Drawing.from_lines(np.flip(CORNER, 1))
    features, groups = describe(drawing, drawing.midpoints)
    assert features[:, 0] == pytest.approx(log_size(np.array([3, 2, 2**0.5])))
    assert features[:, 3:5] == pytest.approx(np.array([[1, 0], [-1, 0], [0, 1]]))
    assert groups[:, 2].tolist() == [0, 0, 1]
    assert describe(backwards, drawing.midpoints)[0] == pytest.approx(features)


def test_weights_from_before_fills_and_pens_compute_what_they_did(tmp_path):
    cfg = load_config("cadtransformer_finetune")
    cfg.model.tiler.ink, cfg.model.backbone.in_channels = False, 4
    torch.manual_seed(0)
    old = build_model(cfg).eval()
    torch.save(dict(state_dict=old.state_dict(), meta=dict(format=1)), tmp_path / "old.pth")
    new = get_model("cadtransformer_finetune", tmp_path / "old.pth")
    sheet = new.place(
        Drawing.from_lines(CORNER, width=[0.01, 0.04, 0], filled=[0, 0, 1], metres_per_unit=1.0)
    )
    assert new.tiler.ink
    for before, after in zip(old.score(sheet), new.score(sheet)):
        assert after == pytest.approx(before, abs=1e-5)
