"""What someone who knows MMEngine expects to work."""

import os
import pkgutil
import shutil
import sys

import pytest
import torch
from experiments import TOY, logged, same_weights, scores_of, toy_with, train
from mmengine.config import Config

from cadvision.engine.catalog import CONFIGS, config_names
from cadvision.engine.checkpoints import load_optimizer, read_checkpoint, write_safetensors
from cadvision.engine.config import building, load_config

HALVING = "param_scheduler = [dict(type='MultiStepLR', by_epoch=True, milestones=[1, 3], gamma=0.5)]\n"
EPOCHS = "train_cfg = dict(by_epoch=True, max_epochs=4, val_interval=1)\n"  # of three steps each
PLATEAU = "param_scheduler = [dict(type='ReduceOnPlateauLR', monitor='count', patience=0, factor=0.5)]\n"


def saving(**settings):
    return f"default_hooks = dict(checkpoint={settings})\n"


def names(work_dir):
    return sorted(path.stem for path in work_dir.glob("*.pth"))


@pytest.mark.parametrize("loop", [EPOCHS, ""])
def test_a_scheduler_that_counts_epochs_lowers_the_rate_in_either_loop(tmp_path, loop):
    assert train(tmp_path, config=toy_with(tmp_path, loop + HALVING)) == 0
    assert list(logged(tmp_path, "lr").values()) == pytest.approx([0.05] * 3 + [0.025] * 6 + [0.0125] * 3)


@pytest.mark.parametrize(
    ("settings", "start", "end"),
    [
        (EPOCHS + HALVING, "iter_4", "iter_12"),
        (EPOCHS + HALVING + saving(by_epoch=True, interval=2), "epoch_2", "epoch_4"),
        (EPOCHS + HALVING + saving(type="CheckpointHook", interval=1), "epoch_2", "epoch_4"),
        (EPOCHS + "train_dataloader = dict(sampler=dict(type='DefaultSampler'))", "iter_4", "iter_12"),
        (EPOCHS + PLATEAU + saving(by_epoch=True, interval=1), "epoch_2", "epoch_4"),
        (HALVING + saving(type="CheckpointHook", by_epoch=False, max_keep_ckpts=-1), "iter_4", "iter_12"),
        (PLATEAU, "iter_8", "iter_12"),
    ],
)
def test_resuming_is_exact_with_epochs_and_mmengines_hook(tmp_path, settings, start, end):
    config, whole, resumed = toy_with(tmp_path, settings), tmp_path / "whole", tmp_path / "resumed"
    assert train(whole, config=config) == 0
    resumed.mkdir()
    shutil.copy(whole / f"{start}.pth", resumed)
    assert train(resumed, "--resume", config=config) == 0
    rates = logged(whole, "lr")
    assert logged(resumed, "lr").items() < rates.items() and rates[12] < 0.02
    assert same_weights(whole / f"{end}.pth", resumed / f"{end}.pth")


def test_mmengines_hook_goes_on_pruning_and_deletes_only_the_runs_own_files(tmp_path):
    config = toy_with(tmp_path, EPOCHS + saving(type="CheckpointHook", interval=1, max_keep_ckpts=2))
    work_dir, other = tmp_path / "work", tmp_path / "best_of_another_run.pth"
    assert train(work_dir, "--cfg-options", "train_cfg.max_epochs=2", config=config) == 0
    other.touch()
    checkpoint = read_checkpoint(work_dir / "epoch_2.pth")
    checkpoint["meta"]["bookkeeping"] |= {"best_ckpt": str(other), "best_score": -1e9}
    torch.save(checkpoint, work_dir / "epoch_2.pth")
    assert train(work_dir, "--resume", config=config) == 0
    assert other.exists() and [name for name in names(work_dir) if "best" not in name] == [
        "epoch_3",
        "epoch_4",
    ]


def test_dynamic_intervals(tmp_path):
    config = toy_with(tmp_path, "train_cfg = dict(val_interval=4, dynamic_intervals=[(10, 1)])")
    assert train(tmp_path, config=config) == 0
    assert list(logged(tmp_path, "fit")) == [4, 8, 9, 10, 11, 12]


def test_resuming_passes_over_a_truncated_checkpoint(tmp_path, capsys):
    assert train(tmp_path) == 0
    shutil.copy(tmp_path / "iter_12.pth", tmp_path / "expected.pth")
    for path in (tmp_path / "iter_12.pth", tmp_path / "iter_8.pth", *tmp_path.glob("best_*")):
        os.truncate(path, 1000)
    assert train(tmp_path, "--resume") == 0
    assert "iter_8.pth is damaged. Going back to iter_4.pth" in capsys.readouterr().out
    assert same_weights(tmp_path / "expected.pth", tmp_path / "iter_12.pth")


def test_the_optimisers_state_follows_a_widened_weight():
    narrow, wide = torch.nn.Linear(2, 1), torch.nn.Linear(3, 1)
    before, after = (torch.optim.SGD(layer.parameters(), momentum=0.9) for layer in (narrow, wide))
    narrow(torch.tensor([4.0, 5.0])).backward()
    before.step()
    load_optimizer(after, wide, {"state_dict": narrow.state_dict(), "optimizer": before.state_dict()})
    assert after.state[wide.weight]["momentum_buffer"].tolist() == [[4, 5, 0]]


def test_training_needs_neither_find_loader_nor_the_device_that_mmengine_prefers(tmp_path, monkeypatch):
    monkeypatch.delattr(pkgutil, "find_loader", raising=False)  # as in Python 3.14
    monkeypatch.setattr("mmengine.runner.runner.get_device", lambda: "mps")
    config = toy_with(tmp_path, "optim_wrapper = dict(paramwise_cfg=dict(bias_lr_mult=2))")
    assert train(tmp_path, "--max-iters", 1, config=config) == 0
    assert scores_of(tmp_path / "iter_1.pth", tmp_path, "--device", "cpu")["count"] == 5
    assert not hasattr(pkgutil, "find_loader")


def test_a_work_folder_may_have_any_name(tmp_path):
    work_dir = tmp_path / "训练 é"
    assert train(work_dir, "--max-iters", 1) == 0
    assert (work_dir / "last_checkpoint").read_bytes().decode("utf-8") == str(work_dir / "iter_1.pth")


def test_init_cfg_takes_safetensors_under_a_prefix_and_refuses_what_does_not_fit(tmp_path, capsys):
    train(tmp_path / "first", "--max-iters", 1)
    weights, path = (
        read_checkpoint(tmp_path / "first" / "iter_1.pth")["state_dict"],
        tmp_path / "a.safetensors",
    )
    write_safetensors({f"net.{key}": value for key, value in weights.items()}, {}, path)
    options = ["--max-iters", 1, "--cfg-options", "randomness.seed=5", "optim_wrapper.optimizer.lr=0"]
    options += ["model.init_cfg.type=Pretrained", f"model.init_cfg.checkpoint={path}"]
    assert train(tmp_path, *options) == 1
    assert "check init_cfg's prefix" in capsys.readouterr().err
    assert train(tmp_path, *options, "model.init_cfg.prefix=net") == 0
    assert read_checkpoint(tmp_path / "iter_1.pth")["state_dict"]["layers.0.weight"].equal(
        weights["layers.0.weight"]
    )


def test_reading_a_config_leaves_the_process_as_it_was(tmp_path):
    (tmp_path / "part_beside.py").write_text("FOUND = True")
    (tmp_path / "config.py").write_text(
        '_base_ = ["{{$CADVISION_CONFIGS:}}/_base_/default_runtime.py"]\n'
        "custom_imports = dict(imports=['part_beside'])"
    )
    before = dict(os.environ), list(sys.path)
    assert load_config(tmp_path / "config.py").default_scope == "cadvision"
    assert sys.modules.pop("part_beside").FOUND and (dict(os.environ), sys.path) == before


@pytest.mark.parametrize("name", config_names())
def test_a_bundled_config_reads_as_in_mmengine_but_without_temporary_files(name, monkeypatch):
    expected = Config.fromfile(CONFIGS / f"{name}.py", lazy_import=False).to_dict()
    monkeypatch.delattr("tempfile.TemporaryDirectory")
    assert load_config(name).to_dict() == expected


def test_a_fault_inside_a_part_is_not_blamed_on_the_config():
    with pytest.raises(TypeError, match="colour"), building(load_config(TOY)):
        torch.nn.Linear(1, 1, colour=2)
