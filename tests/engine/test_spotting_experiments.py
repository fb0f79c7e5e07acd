"""The paper's config, shrunk, from labelled SVGs to scores and pictures."""

import json
import os

import numpy as np
import pytest
import torch
from experiments import ROOT, run, same_weights, scores_of, train
from safetensors.torch import save_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from cadvision.apis.zoo import build_model, get_model
from cadvision.engine.checkpoints import read_checkpoint
from cadvision.engine.config import load_config
from cadvision.engine.overrides import merge_options
from cadvision.io.readers.svg import read_svg
from cadvision.io.writers.labels import write_labels
from cadvision.models.spotting import Tiler
from cadvision.structures.classes import FLOORPLANCAD, ClassTable
from cadvision.structures.crop import Crop

SMALL = f"""
_base_ = [{str(ROOT / "configs" / "cadtransformer_hrnet.py")!r}]
model = dict(
    tiler=dict(pixel=0.2),
    backbone=dict(_delete_=True, type="ResNet", depth=18, pretrained=None),
    transformer=dict(width=24, depths=(1, 1, 1, 1), pretrained=None),
    semantic_head=dict(hidden=16),
)
train_dataloader = dict(batch_size=2, num_workers=0)
val_dataloader = test_dataloader = dict(num_workers=0)
default_hooks = dict(checkpoint=dict(interval=1, save_best=None), visualization=dict(count=1))
"""
OWN = ClassTable.from_plain(
    [dict(name="valve", thing=True, colour="#ff0000", radius=0.3), FLOORPLANCAD.to_plain()[32]]
)


def write_tiles(folder, classes):
    """Three tiles, each with two things of class 1 and a wall."""
    label = [1, 1, 1, 1, classes.names.index("wall"), 0]
    for index in range(3):
        lines = np.random.default_rng(index).uniform(10, 130, (6, 2, 2))
        fields = dict(classes=classes, metres_per_unit=0.1, frame=(0, 0, 140, 140), y_down=True)
        drawing = Crop.from_lines(lines, label=label, symbol=[0, 0, 1, 1, -1, -1], layer=0, **fields)
        write_labels(drawing, folder / f"tile.{index}.svg")
    return folder


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bench")
    (folder / "small.py").write_text(SMALL)
    write_tiles(folder / "data", FLOORPLANCAD)
    flags = ["--data-root", folder / "data", "--max-iters", 2]
    assert train(folder / "work", *flags, config=folder / "small.py") == 0
    return folder


def test_validation_pictures_reach_every_backend(bench):
    folder = next(bench.glob("work/*/vis_data"))
    (shown,) = EventAccumulator(str(folder)).Reload().Images("val_0")
    assert (shown.step, shown.width, os.listdir(folder / "vis_image")) == (2, 1920, ["val_0_2.png"])


def test_testing_writes_every_metric_the_predictions_and_pictures(bench, tmp_path):
    flags = ["--data-root", bench / "data", "--out", tmp_path / "out", "--show-dir", tmp_path / "show"]
    scores = scores_of(bench / "work" / "iter_2.pth", tmp_path, *flags, config=bench / "small.py")
    assert {"PQ", "SQ_things", "RQ_stuff", "SymPoint/PQ", "F1", "wF1", "mAP", "AP50", "AP75"} < scores.keys()
    doors = scores["PQ_by_class"]["single door"]
    assert doors["TP"] + doors["FN"] == 6
    assert json.loads((tmp_path / "out" / "metrics.json").read_text()) == scores
    assert sorted(path.stem for path in (tmp_path / "show").iterdir()) == ["tile.0", "tile.1", "tile.2"]
    model = get_model(bench / "small.py", bench / "work" / "iter_2.pth")
    expected = model.spot(read_svg(bench / "data" / "tile.1.svg").drawing)
    assert sorted(read_svg(tmp_path / "out" / "tile.1.labels.svg").drawing.label) == sorted(expected.label)
    assert run("score", tmp_path / "out", "--data-root", bench / "data", "--out", tmp_path / "again") == 0
    assert json.loads((tmp_path / "again" / "metrics.json").read_text()) == scores


def test_augmented_training_resumes_bit_for_bit(bench, tmp_path):
    flags = ["--data-root", bench / "data", "--max-iters", 2, "--resume"]
    options = [
        "--cfg-options",
        f"load_from={bench / 'work' / 'iter_1.pth'}",
        "default_hooks.visualization=None",
    ]
    options += ["train_dataloader.num_workers=1"]
    assert train(tmp_path, *flags, *options, config=bench / "small.py") == 0
    assert same_weights(bench / "work" / "iter_2.pth", tmp_path / "iter_2.pth")


def test_the_loaders_workers_do_the_tiling(bench, tmp_path, monkeypatch):
    tile = Tiler.tile
    monkeypatch.setattr(Tiler, "tile", lambda *args: (tmp_path / f"{os.getpid()}.pid").touch() or tile(*args))
    options = ["train_dataloader.num_workers=1", "val_cfg=None", "val_dataloader=None", "val_evaluator=None"]
    flags = ["--data-root", bench / "data", "--max-iters", 1, "--cfg-options", *options]
    assert train(tmp_path, *flags, config=bench / "small.py") == 0
    (worker,) = tmp_path.glob("*.pid")
    assert int(worker.stem) != os.getpid()


def test_fine_tuning_takes_the_users_classes_and_keeps_what_it_knew_of_them(bench, tmp_path, capsys):
    start, config = bench / "work" / "iter_2.pth", bench / "small.py"
    flags = ["--data-root", write_tiles(tmp_path / "own", OWN), "--max-iters", 1]
    options = ["--cfg-options", f"load_from={start}", "optim_wrapper.optimizer.lr=0"]
    assert train(tmp_path, *flags, *options, config=config) == 0
    tuned = get_model(config, tmp_path / "iter_1.pth")
    assert tuned.classes == OWN
    before = read_checkpoint(start)["state_dict"]["semantic_head.classifier.weight"]
    assert torch.equal(tuned.semantic_head.classifier.weight[[0, 2]], before[[0, 33]])

    assert run("test", config, start, "--work-dir", tmp_path, "--data-root", tmp_path / "own") == 1
    assert "same class table" in capsys.readouterr().err


def test_data_root_takes_the_place_of_generated_plans(bench, tmp_path):
    scores = scores_of(
        "cadtransformer_lite", tmp_path, "--data-root", bench / "data", config="cadtransformer_lite"
    )
    assert sum(scores["PQ_by_class"]["single door"][key] for key in ("TP", "FN")) == 6


def test_a_bad_file_is_named_without_a_traceback_also_from_a_worker(bench, tmp_path, capsys):
    (write_tiles(tmp_path / "data", FLOORPLANCAD) / "tile.2.svg").write_text("<svg")
    flags = ["--data-root", tmp_path / "data", "--cfg-options", "train_dataloader.num_workers=1"]
    assert train(tmp_path, *flags, "--max-iters", 2, config=bench / "small.py") == 1
    assert capsys.readouterr().err.splitlines()[-1].startswith(f"error: {tmp_path / 'data' / 'tile.2.svg'}: ")


def test_pretrained_weights_reach_the_backbone_and_the_blocks(bench, tmp_path):
    donor = build_model(bench / "small.py")
    backbone = {key: value.contiguous() for key, value in donor.tokeniser.backbone.state_dict().items()}
    vit = {key: value for key, value in donor.transformer.state_dict().items() if "position" not in key}
    save_file(backbone, tmp_path / "backbone.safetensors")
    save_file(
        {**vit, "cls_token": torch.ones(1), "blocks.4.norm1.bias": torch.ones(1)},
        tmp_path / "vit.safetensors",
    )
    cfg = load_config(bench / "small.py")
    cfg.model.backbone.pretrained = str(tmp_path / "backbone.safetensors")
    cfg.model.transformer.pretrained = str(tmp_path / "vit.safetensors")
    model = build_model(cfg)
    model.init_weights()
    for part, expected in ((model.tokeniser.backbone, backbone), (model.transformer, vit)):
        assert all(torch.equal(part.state_dict()[key], value) for key, value in expected.items())


@pytest.mark.parametrize(
    "switch",
    [
        "model.transformer.fusion=False",
        "model.transformer.position_width=0",
        "model.tiler.neighbours=[1,1,1,1]",
        "model.offset_head=None",
    ],
)
def test_each_of_the_papers_parts_can_be_switched_off(bench, switch):
    cfg, drawing = load_config(bench / "small.py"), read_svg(bench / "data" / "tile.0.svg").drawing
    whole = build_model(cfg).eval()
    merge_options(cfg, [switch])
    ablated = build_model(cfg).eval()
    assert not ablated.load_state_dict(whole.state_dict(), strict=False).missing_keys
    assert sum(ablated([drawing], mode="loss").values()) != sum(whole([drawing], mode="loss").values())
