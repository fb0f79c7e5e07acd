"""Training from a config, and scoring a checkpoint."""

import copy
import itertools
import json
import tempfile
from pathlib import Path

from mmengine.config import Config

from cadvision.engine.checkpoints import adopt_classes, plain, read_checkpoint
from cadvision.engine.config import building
from cadvision.engine.runner import Runner
from cadvision.errors import CadvisionError
from cadvision.io.files import whole_file
from cadvision.registry import DATASETS

_RUNS = itertools.count()


def train(cfg: Config) -> Runner:
    """Train the config's model for its training set's classes."""
    with building(cfg):
        adopt_classes(cfg, _dataset_meta(cfg.train_dataloader))
        runner = _runner(cfg)
        runner.train()
    return runner


def score_checkpoint(
    cfg: Config, checkpoint: str, out: str | None = None, show_dir: str | None = None
) -> dict:
    """Run the config's test set, and write ``metrics.json`` in the work folder and in ``out``."""
    adopt_classes(cfg, read_checkpoint(checkpoint)["meta"])
    cfg.load_from, cfg.resume = checkpoint, False
    cfg.train_cfg = cfg.train_dataloader = cfg.optim_wrapper = cfg.param_scheduler = None
    if out or show_dir:
        cfg.custom_hooks = [
            *(cfg.get("custom_hooks") or []),
            dict(type="OutputHook", out=out, show_dir=show_dir),
        ]
    with building(cfg):
        _dataset_meta(cfg.test_dataloader)
        runner = _runner(cfg)
        scores = plain(runner.test())
    if runner.rank == 0:
        for folder in filter(None, (cfg.work_dir, out)):
            write_scores(scores, folder)
    return scores


def write_scores(scores: dict, folder: str | Path) -> None:
    with whole_file(Path(folder, "metrics.json")) as scratch:
        scratch.write_text(json.dumps(scores, indent=2), encoding="utf-8")


def check_writable(folder: str | Path, flag: str) -> None:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise CadvisionError(
            f"{folder}: cannot be written ({error.strerror}). Choose another {flag}."
        ) from error


def run_name(cfg: Config) -> str:
    """MMEngine shares one logger, and its file, among runs of one name in one second."""
    return f"{Path(cfg.filename or 'run').stem}_{next(_RUNS)}"


def _dataset_meta(dataloader: Config) -> dict:
    return getattr(DATASETS.build(dataloader.dataset), "metainfo", {})


def _runner(cfg: Config) -> Runner:
    check_writable(cfg.work_dir, "--work-dir")
    cfg = copy.deepcopy(cfg)
    cfg.setdefault("experiment_name", run_name(cfg))
    return Runner.from_cfg(cfg)
