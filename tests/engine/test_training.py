import json
import os
import shutil
import socket
import subprocess
import sys

import pytest
import torch
from experiments import ROOT, TOY, logged, run, same_weights, scores_of, toy_with, train
from mmengine.config import Config
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from cadvision.engine.checkpoints import read_checkpoint
from cadvision.engine.overrides import set_max_iters
from cadvision.engine.seeding import SeededDataset, batches_from
from cadvision.engine.work_dir import newest_first


@pytest.fixture(scope="module")
def whole_run(tmp_path_factory):
    work_dir = tmp_path_factory.mktemp("whole")
    assert train(work_dir) == 0
    return work_dir


def test_training_learns_and_keeps_the_best_checkpoint(whole_run, tmp_path):
    fits = logged(whole_run, "fit")
    best_step = max(fits, key=fits.get)
    assert best_step > 3
    assert [path.name for path in whole_run.glob("best_*")] == [f"best_fit_iter_{best_step}.pth"]
    assert scores_of(next(whole_run.glob("best_*")), tmp_path) == {"fit": fits[best_step], "count": 5}


def test_the_config_goes_to_the_log_file_and_the_scores_also_to_the_terminal(whole_run, tmp_path, capsys):
    scores_of(whole_run / "iter_12.pth", tmp_path)
    terminal, log = capsys.readouterr().out, next(tmp_path.glob("*/*.log")).read_text()
    assert ["fit: " in terminal, "ToyModel" in terminal, "fit: " in log, "ToyModel" in log] == [
        True,
        False,
        True,
        True,
    ]


def test_tensorboard_gets_the_losses(whole_run):
    events = EventAccumulator(str(next(whole_run.glob("*/vis_data")))).Reload()
    assert {event.step: event.value for event in events.Scalars("loss")} == pytest.approx(
        logged(whole_run, "loss")
    )


@pytest.mark.parametrize(
    "settings",
    [
        "",
        "optim_wrapper = dict(type='Bf16OptimWrapper')",
        "optim_wrapper = dict(accumulative_counts=2)",
        "train_dataloader = dict(sampler=dict(type='DefaultSampler'))",
        "randomness = dict(seed=None)",
        "custom_hooks = [dict(type='EMAHook', momentum=0.3)]",
    ],
)
def test_a_resumed_run_continues_bit_for_bit(tmp_path, settings):
    config = toy_with(tmp_path, settings)
    assert train(tmp_path / "whole", config=config) == 0
    (tmp_path / "resumed").mkdir()
    shutil.copy(tmp_path / "whole" / "iter_4.pth", tmp_path / "resumed")
    assert train(tmp_path / "resumed", "--resume", config=config) == 0
    assert min(logged(tmp_path / "resumed", "loss")) == 5
    assert same_weights(tmp_path / "whole" / "iter_12.pth", tmp_path / "resumed" / "iter_12.pth")


def test_the_seed_changes_the_result_and_the_number_of_workers_does_not(whole_run, tmp_path):
    train(tmp_path / "workers", "--cfg-options", "train_dataloader.num_workers=2")
    train(tmp_path / "seed", "--cfg-options", "randomness.seed=1")
    assert same_weights(whole_run / "iter_12.pth", tmp_path / "workers" / "iter_12.pth")
    assert not same_weights(whole_run / "iter_12.pth", tmp_path / "seed" / "iter_12.pth")


def test_a_sample_is_augmented_anew_on_each_visit_and_skipped_steps_are_not_read():
    class Noise:
        reads = 0

        def __len__(self):
            return 2

        def __getitem__(self, index):
            self.reads += 1
            return torch.rand(())

    dataset = Noise()
    batches = batches_from(torch.utils.data.DataLoader(SeededDataset(dataset)), start=1000, seed=0, rank=0)
    assert len({next(batches).item() for _ in range(6)}) == dataset.reads == 6


def test_a_run_killed_during_a_save_resumes_from_the_last_whole_checkpoint(whole_run, tmp_path):
    config = toy_with(tmp_path, "custom_hooks = [dict(type='DieWhileSaving')]")
    work_dir = tmp_path / "work"
    command = [sys.executable, ROOT / "tools" / "train.py", config, "--work-dir", work_dir]
    command += ["--cfg-options", "default_hooks.checkpoint.max_keep_ckpts=1"]
    assert subprocess.run(command, cwd=TOY.parent, capture_output=True).returncode == -9
    assert [path.name for path in work_dir.glob("iter_*")] == ["iter_4.pth"]
    assert train(work_dir, "--resume") == 0
    assert same_weights(whole_run / "iter_12.pth", work_dir / "iter_12.pth")
    assert not list(work_dir.glob(".*"))


def test_a_nan_loss_stops_the_run_and_keeps_the_last_good_weights(whole_run, tmp_path, capsys):
    assert train(tmp_path, "--cfg-options", "model.nan_from_call=8") == 1
    assert "the loss is not finite at step 8" in capsys.readouterr().err
    assert [path.name for path in tmp_path.glob("iter_*")] == ["iter_4.pth"]
    assert same_weights(whole_run / "iter_4.pth", tmp_path / "iter_4.pth")


def test_weights_spoilt_by_the_last_update_are_not_saved(tmp_path, capsys):
    assert train(tmp_path, "--max-iters", 1, "--cfg-options", "optim_wrapper.optimizer.lr=inf") == 1
    assert "weight is not finite" in capsys.readouterr().err
    assert not list(tmp_path.glob("*.pth"))


def test_amp_computes_in_bf16(whole_run, tmp_path):
    train(tmp_path, "--amp")
    assert (logged(whole_run, "bits")[12], logged(tmp_path, "bits")[12]) == (32, 16)


@pytest.mark.parametrize("steps", [1, 2, 4, 24])
def test_the_schedule_keeps_its_shape_under_max_iters(tmp_path, steps):
    assert train(tmp_path, "--max-iters", steps) == 0
    rates = logged(tmp_path, "lr")
    assert max(rates) == steps
    assert rates[max(1, steps // 4)] == pytest.approx(0.05)
    assert steps < 24 or (rates[1] == pytest.approx(0.005) and rates[24] < 0.001)


def test_max_iters_scales_a_curriculum():
    cfg = Config(
        dict(train_cfg=dict(max_iters=100), custom_hooks=[dict(stages=[dict(begin=0), dict(begin=40)])])
    )
    set_max_iters(cfg, 10)
    assert cfg.custom_hooks[0].stages == [dict(begin=0), dict(begin=4)]


def test_compute_adds_up_over_extensions_and_fine_tuning(whole_run, tmp_path):
    shutil.copy(whole_run / "iter_12.pth", tmp_path)
    train(tmp_path, "--resume", "--max-iters", 14)
    train(tmp_path / "tuned", "--max-iters", 2, "--cfg-options", f"load_from={tmp_path / 'iter_14.pth'}")
    paths = (tmp_path / name for name in ("iter_12.pth", "iter_14.pth", "tuned/iter_2.pth"))
    spent = [read_checkpoint(path)["meta"]["compute"] for path in paths]
    assert [compute["steps"] for compute in spent] == [12, 14, 16]
    assert 0 < spent[0]["cpu_seconds"] < spent[1]["cpu_seconds"] < spent[2]["cpu_seconds"]


def test_resuming_remembers_the_best_score(whole_run, tmp_path):
    best = read_checkpoint(next(whole_run.glob("best_*")))
    best["meta"]["scores"]["fit"] = 0.0
    torch.save(best, tmp_path / "best_fit_iter_3.pth")
    shutil.copy(whole_run / "iter_4.pth", tmp_path)
    train(tmp_path, "--resume")
    assert [path.name for path in tmp_path.glob("best_*")] == ["best_fit_iter_3.pth"]


def test_starting_anew_loses_none_of_an_earlier_runs_checkpoints(whole_run, tmp_path):
    earlier = {path.name: path.read_bytes() for path in whole_run.glob("*.pth")}
    shutil.copytree(whole_run, tmp_path, dirs_exist_ok=True)
    assert train(tmp_path, "--max-iters", 4) == 0
    assert {path.name: path.read_bytes() for path in tmp_path.glob("earlier_run_*/*")} == earlier


def test_resuming_takes_the_latest_checkpoint_though_the_pointer_lags(tmp_path):
    for step in (9, 10):
        (tmp_path / f"iter_{step}.pth").touch()
    (tmp_path / "last_checkpoint").write_text(str(tmp_path / "iter_9.pth"))
    assert newest_first(tmp_path, 3)[0] == tmp_path / "iter_10.pth"


def test_a_config_in_the_work_folder_is_left_as_it_is(tmp_path):
    config = toy_with(tmp_path, "# notes")
    train(tmp_path, "--max-iters", 1, config=config)
    scores_of(tmp_path / "iter_1.pth", tmp_path, config=config)
    assert config.read_text().endswith("# notes\n")


@pytest.mark.parametrize(
    ("args", "status", "message"),
    [
        ([TOY, "--cfg-options", "train_dataloder.batch_size=2"], 2, "Did you mean 'train_dataloader'?"),
        ([TOY, "--cfg-options", "model.widht=2"], 2, "'widht'"),
        ([TOY, "--cfg-options", "train_cfg.max_itres=2"], 2, "'max_itres'"),
        ([TOY, "--cfg-options", "train_dataloader.batchsize=2"], 2, "'batchsize'"),
        ([TOY, "--cfg-options", "model.type=Nothing"], 2, "Nothing is not in"),
        ([TOY, "--cfg-options", "model"], 2, "KEY=VALUE"),
        ([TOY, "--cfg-options", "train_cfg.by_epoch=True"], 2, "max_epochs"),
        ([TOY, "--cfg-options", "train_dataloader.dataset.length=0"], 1, "does not fill one batch"),
        ([TOY, "--cfg-options", "randomness.sed=1"], 2, "'sed'"),
        ([TOY, "--cfg-options", "optim_wrapper.optimizer.lr=1e-3x"], 2, "'1e-3x' is text"),
        ([TOY, "--cfg-options", "train_cfg.val_interval=0"], 2, "at least 1"),
        ([TOY, "--device", "cuda:99"], 2, "not available"),
        ([TOY, "--data-root", "data"], 2, "reads no folder"),
        ([TOY, "--cfg-options", "train_cfg.max_epochs=2", "--max-iters", 2], 2, "counts epochs"),
        ([TOY, "--launcher", "pytorch"], 2, "needs torchrun"),
        ([ROOT / "cadvision/weights/cadtransformer_lite.safetensors"], 2, "holds weights"),
        ([TOY, "--max-iters", 0], 2, "at least 1"),
        ([TOY, "--work-dir", TOY / "under_a_file"], 1, "Choose another --work-dir"),
        (["nothing"], 1, "no such model or config"),
        ([ROOT / "configs/_base_/default_runtime.py"], 1, "lacks model"),
    ],
)
def test_mistakes_get_a_message(args, status, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert run("train", *args) == status
    assert message in capsys.readouterr().err


def launch(script, *args):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    env = {**os.environ, "PYTHON": sys.executable, "PORT": str(port)}
    command = [ROOT / "tools" / script, *map(str, args)]
    done = subprocess.run(command, cwd=TOY.parent, env=env, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr


def test_two_processes_keep_equal_weights_and_score_as_one_does(whole_run, tmp_path):
    config = toy_with(tmp_path, "custom_hooks = [dict(type='SaveEveryRank')]")
    launch("dist_train.sh", config, 2, "--work-dir", tmp_path / "train")
    checkpoint = tmp_path / "train" / "iter_12.pth"
    assert same_weights(checkpoint, tmp_path / "train" / "rank_1.pt")
    assert not same_weights(checkpoint, whole_run / "iter_12.pth")

    launch("dist_test.sh", TOY, checkpoint, 2, "--work-dir", tmp_path / "two")
    alone = scores_of(checkpoint, tmp_path / "one")
    assert json.loads((tmp_path / "two" / "metrics.json").read_text()) == alone
    assert alone == {"fit": logged(tmp_path / "train", "fit")[12], "count": 5}
