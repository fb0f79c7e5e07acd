import runpy

import numpy as np
import onnxruntime
import pytest
import torch
from experiments import ROOT
from PIL import Image

from cadvision.apis.export import export_onnx, tile_inputs
from cadvision.apis.zoo import get_model
from cadvision.cli.main import run_tool
from cadvision.structures.crop import Crop


def tool(name, *args):
    return run_tool(runpy.run_path(ROOT / "tools" / f"{name}.py")["parser"], list(map(str, args)))


def test_print_config_shows_what_is_inherited_and_overridden(capsys):
    assert tool("print_config", "cadtransformer_resnet", "--cfg-options", "model.backbone.depth=18") == 0
    printed = {}
    exec(capsys.readouterr().out, printed)
    assert (printed["model"]["backbone"]["depth"], printed["model"]["tiler"]["size"]) == (18, 14)


def test_browse_dataset_draws_the_input_the_clean_image_and_the_truth(tmp_path):
    assert tool("browse_dataset", "boundary_attention_lite", "--count", 2, "--out", tmp_path) == 0
    first, second = (np.asarray(Image.open(path), float) for path in tmp_path.iterdir())
    noisy, clean, truth = (panel[:, 2:-2] for panel in np.hsplit(first, 3))
    assert abs(np.diff(noisy, axis=0)).mean() > abs(np.diff(clean, axis=0)).mean()
    assert set(np.unique(truth)) == {0, 255} and not np.array_equal(first, second)


def test_get_flops_grows_with_the_area(capsys):
    flops = []
    for size in (33, 65):
        options = ["--cfg-options", f"test_dataloader.dataset.size={size}"]
        assert tool("get_flops", "boundary_attention_lite", *options) == 0
        lines = dict(line.split(": ") for line in capsys.readouterr().out.splitlines())
        flops.append(float(lines["GFLOP"].split()[0]))
    assert 3 < flops[1] / flops[0] < 4.2
    assert (
        lines["parameters"]
        == f"{sum(w.numel() for w in get_model('boundary_attention_lite').parameters()):,}"
    )


@pytest.mark.slow
@torch.no_grad()
def test_the_exported_spotter_serves_a_tile_of_another_size(tmp_path):
    assert tool("export", "cadtransformer_lite", "--out", tmp_path / "spotter.pt2") == 0
    model, lines = get_model("cadtransformer_lite"), np.random.default_rng(0).uniform(0, 3, (20, 2, 2))
    drawing = Crop.from_lines(lines, layer=np.arange(20) % 3, metres_per_unit=1.0, frame=(0, 0, 3, 5))
    inputs = tile_inputs(model, model.prepare_sample.whole(drawing).tiles[0])
    exported = torch.export.load(tmp_path / "spotter.pt2").module()
    torch.testing.assert_close(exported(inputs), model([drawing]), atol=1e-4, rtol=0)


@pytest.mark.slow
def test_the_exported_boundary_model_finds_an_edge_in_onnxruntime(tmp_path):
    export_onnx(get_model("boundary_attention_lite"), tmp_path / "boundaries.onnx", 15, 23)
    image = np.zeros((1, 3, 15, 23), np.float32)
    image[..., 10:] = 1
    (distance,) = onnxruntime.InferenceSession(tmp_path / "boundaries.onnx").run(
        ["distance"], {"image": image}
    )
    assert distance[0, 7, 7:13] == pytest.approx([2.5, 1.5, 0.5, 0.5, 1.5, 2.5], abs=0.2)


def test_a_model_has_one_format(tmp_path, capsys):
    assert tool("export", "boundary_attention_lite", "--out", tmp_path / "a.pt2") == 2
    assert ".onnx" in capsys.readouterr().err
