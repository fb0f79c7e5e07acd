"""MMEngine's Runner, with checkpoints that cannot run code, exact resumption and DDP on CPUs."""

import atexit
import gc
import importlib.util
import itertools
import pkgutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import mmengine.runner
import torch
from mmengine.dist import is_distributed, master_only
from mmengine.logging import MMLogger
from mmengine.model import MMDistributedDataParallel, is_model_wrapper, revert_sync_batchnorm
from mmengine.runner import BaseLoop, LogProcessor
from torch import nn
from torch.utils.data import DataLoader

from cadvision.engine.checkpoints import (
    FORMAT,
    DamagedError,
    carry_over_classes,
    first_not_finite,
    load_optimizer,
    load_weights,
    plain,
    read_checkpoint,
    write_checkpoint,
)
from cadvision.engine.config import dicts_in
from cadvision.engine.device import usable_device
from cadvision.engine.logs import BriefLogProcessor, spare_the_terminal
from cadvision.engine.schedules import ReplayScheduleHook, counts_epochs, in_steps
from cadvision.engine.seeding import SeededDataset, TrainingBatches
from cadvision.engine.steps import DivergedError, ExactStepHook
from cadvision.engine.work_dir import TidyWorkDirHook, bookkeeping, newest_first, restore_bookkeeping
from cadvision.errors import CadvisionError, UsageError
from cadvision.registry import DATASETS, LOOPS

_MMENGINES_HOOKS = ("runtime_info", "timer", "sampler_seed", "logger", "param_scheduler", "checkpoint")

for _module in ("engine.initialisers", "engine.outputs", "visualization.visualizer"):
    importlib.import_module(f"cadvision.{_module}")  # for the parts that it registers


def _leave_process_group() -> None:
    """Stop gloo's threads. One that frees a tensor while the interpreter shuts down aborts the process."""
    gc.collect()  # The finished runner's DDP wrapper would keep the group alive.
    torch.distributed.destroy_process_group()


@contextmanager
def _with_find_loader() -> Iterator[None]:
    """MMEngine looks for mmcv's compiled part with ``pkgutil.find_loader``, which Python 3.14 lacks."""
    missing = not hasattr(pkgutil, "find_loader")
    vars(pkgutil).setdefault("find_loader", importlib.util.find_spec)
    try:
        yield
    finally:
        if missing:
            del vars(pkgutil)["find_loader"]


class Runner(mmengine.runner.Runner):
    """Build it with ``Runner.from_cfg(cfg)``, then call ``train``, ``val`` or ``test``."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # What the loaded weights had cost, less this process's own clocks at that moment.
        self._compute_origin = {"steps": 0, "cpu_seconds": -time.process_time()}

    @property
    def bare_model(self) -> nn.Module:
        return self.model.module if is_model_wrapper(self.model) else self.model

    def setup_env(self, env_cfg: dict) -> None:
        self.device = usable_device(self.cfg.get("device"))
        if self.distributed and str(self.device) not in ("cpu", "cuda"):
            raise UsageError(f"--device {self.device}: several processes take cpu or cuda, with no number.")
        if self.device.type == "cuda" and self.device.index is not None:
            torch.cuda.set_device(self.device)
        if self.distributed and self.device.type == "cpu" and not is_distributed():
            torch.distributed.init_process_group("gloo")
            atexit.register(_leave_process_group)
        super().setup_env(env_cfg)

    @_with_find_loader()
    def wrap_model(self, model_wrapper_cfg: dict | None, model: nn.Module) -> nn.Module:
        if self.distributed and self.device.type == "cuda":
            return super().wrap_model(model_wrapper_cfg, model)
        model = revert_sync_batchnorm(model.to(self.device))
        if self.distributed:
            unused = self.cfg.get("find_unused_parameters", False)
            return MMDistributedDataParallel(module=model, find_unused_parameters=unused)
        return model

    @_with_find_loader()
    def build_optim_wrapper(self, optim_wrapper: Any) -> Any:
        return super().build_optim_wrapper(optim_wrapper)

    def register_default_hooks(self, hooks: dict | None = None) -> None:
        # None switches a hook off, which MMEngine allows for its own alone.
        kept = {name: hook for name, hook in (hooks or {}).items() if hook or name in _MMENGINES_HOOKS}
        super().register_default_hooks(kept)
        for hook in (TidyWorkDirHook(), ReplayScheduleHook(), ExactStepHook()):
            self.register_hook(hook)

    @staticmethod
    def build_dataloader(
        dataloader: DataLoader | dict, seed: int | None = None, diff_rank_seed: bool = False
    ) -> DataLoader:
        if isinstance(dataloader, dict):
            dataset = dataloader["dataset"]
            if isinstance(dataset, dict):
                dataset = DATASETS.build(dataset)
            dataloader = {**dataloader, "dataset": SeededDataset(dataset)}
            dataloader.setdefault("sampler", {"type": "DefaultSampler", "shuffle": False})
            if not dataloader.get("num_workers"):
                dataloader.pop("persistent_workers", None)
        return mmengine.runner.Runner.build_dataloader(dataloader, seed, diff_rank_seed)

    def build_train_loop(self, loop: BaseLoop | dict) -> BaseLoop:
        if isinstance(loop, BaseLoop):
            return loop
        options = dict(loop)
        by_epoch = options.pop("by_epoch", "max_epochs" in options)
        options.setdefault("type", "EpochBasedTrainLoop" if by_epoch else "IterBasedTrainLoop")
        if options["type"] == "EpochBasedTrainLoop":
            options.pop("max_iters", None)  # inherited from a config that counts steps
        if options.get("val_interval", 1) < 1:
            raise UsageError("train_cfg.val_interval must be at least 1.")
        batches = TrainingBatches(self._training_loader(), self)
        if len(batches) == 0:
            raise CadvisionError("The training set does not fill one batch. Add samples or lower batch_size.")
        return LOOPS.build(options, default_args={"runner": self, "dataloader": batches})

    def train(self) -> nn.Module:
        try:
            return super().train()
        finally:
            if isinstance(batches := getattr(self._train_loop, "dataloader", None), TrainingBatches):
                batches.close()

    def _training_loader(self) -> DataLoader:
        own_seeds = self._randomness_cfg.get("diff_rank_seed", False)
        loader = self.build_dataloader(self._train_dataloader, self.seed, own_seeds)
        if isinstance(loader.dataset, SeededDataset):
            loader.dataset.prepare = getattr(self.bare_model, "prepare_sample", None)
        return loader

    def build_param_scheduler(self, scheduler: Any) -> Any:
        if not counts_epochs(self):
            scheduler = [
                in_steps(each, self.max_iters, len(self.train_dataloader)) if isinstance(each, dict) else each
                for each in (scheduler if isinstance(scheduler, list | tuple) else [scheduler])
            ]
        return super().build_param_scheduler(scheduler)

    def build_logger(self, *args: Any, **kwargs: Any) -> MMLogger:
        logger = super().build_logger(*args, **kwargs)
        spare_the_terminal(logger)
        logger.info(f"The environment, the config and this log are kept in {self.log_dir}")
        return logger

    def build_log_processor(self, log_processor: LogProcessor | dict) -> LogProcessor:
        if isinstance(log_processor, dict):
            log_processor = {"type": BriefLogProcessor, **log_processor}
        return super().build_log_processor(log_processor)

    def dump_config(self) -> None:
        """Record a training run's config, but never over the file that it was read from."""
        source = self.cfg.filename and Path(self.cfg.filename).resolve()
        if self._train_loop is not None and not (source and source.parent == Path(self.work_dir).resolve()):
            super().dump_config()

    def _own_checkpoints(self) -> list[Path]:
        training = self._resume and isinstance(self._train_loop, BaseLoop)
        return newest_first(Path(self.work_dir), len(self.train_dataloader)) if training else []

    def _init_model_weights(self) -> None:
        """Pretrained weights that a checkpoint would overwrite are not fetched."""
        if self._load_from or self._own_checkpoints():
            return
        for part in dicts_in([getattr(module, "init_cfg", None) for module in self.model.modules()]):
            # MMEngine would unpickle what it downloads without restriction. It reads local files safely.
            if part.get("type") == "Pretrained" and not Path(part["checkpoint"]).is_file():
                raise CadvisionError(f"{part['checkpoint']}: init_cfg takes a local file. Download it first.")
        super()._init_model_weights()

    def load_or_resume(self) -> None:
        """The run's own last checkpoint goes before ``load_from``, which may be where the run began."""
        if self._has_loaded:
            return
        if own := self._own_checkpoints():
            self._resume_first_intact(own)
        elif self._load_from and self._resume and "optimizer" in read_checkpoint(self._load_from):
            self.resume(self._load_from)
        elif self._load_from:
            self.load_checkpoint(self._load_from, carry_classes=True)
        elif self._resume:
            self.logger.warning(f"{self.work_dir} holds no checkpoint to resume: starting at step 0.")

    def _resume_first_intact(self, paths: list[Path]) -> None:
        for path, earlier in itertools.pairwise(paths):
            try:
                return self.resume(path)
            except DamagedError:
                self.logger.warning(f"{path} is damaged. Going back to {earlier.name}.")
        self.resume(paths[-1])

    def load_checkpoint(self, filename: str | Path, carry_classes: bool = False) -> dict:  # type: ignore[override]
        checkpoint = read_checkpoint(filename)
        if carry_classes:
            checkpoint = carry_over_classes(self.bare_model, checkpoint)
        self.call_hook("after_load_checkpoint", checkpoint=checkpoint)
        load_weights(self.bare_model, checkpoint, filename)
        spent = checkpoint["meta"].get("compute", {})
        self._compute_origin = {
            "steps": spent.get("steps", 0),
            "cpu_seconds": spent.get("cpu_seconds", 0) - time.process_time(),
        }
        self._has_loaded = True
        self.logger.info(f"Loaded {filename}")
        return checkpoint

    def resume(self, filename: str | Path) -> None:  # type: ignore[override]
        """Restore weights, optimiser state and step. Rates follow the config, so a run can be extended."""
        checkpoint = self.load_checkpoint(filename)
        if "optimizer" not in checkpoint:
            raise CadvisionError(f"{filename}: holds no optimiser state. Resume from an iter_N.pth file.")
        step, seed = checkpoint["meta"]["iter"], checkpoint["meta"]["seed"]
        if seed != self.seed:
            self.logger.warning(f"Going on with the checkpoint's seed, {seed}.")
            self.set_randomness(**{**self._randomness_cfg, "seed": seed})
            self.train_dataloader.loader = self._training_loader()
        self.train_loop._iter = step
        self.train_loop._epoch = step // len(self.train_dataloader) if counts_epochs(self) else 0
        self._compute_origin["steps"] -= step
        load_optimizer(self.optim_wrapper.optimizer, self.bare_model, checkpoint)
        restore_bookkeeping(self.message_hub, checkpoint["meta"].get("bookkeeping", {}), Path(self.work_dir))
        self.logger.info(f"Resumed at step {step}")

    @master_only
    def save_checkpoint(
        self,
        out_dir: str | Path,
        filename: str,
        file_client_args: dict | None = None,
        save_optimizer: bool = True,
        save_param_scheduler: bool = True,
        meta: dict | None = None,
        by_epoch: bool = True,
        backend_args: dict | None = None,
    ) -> None:
        """As MMEngine's, to a local folder. Only plain data is saved, and schedulers need no saving."""
        # Hooks call this before the loop counts the epoch or step that has just ended.
        meta = {"epoch": self.epoch + by_epoch, "iter": self.iter + (not by_epoch), **(meta or {})}
        weights = {key: value.cpu() for key, value in self.bare_model.state_dict().items()}
        if key := first_not_finite(weights):
            raise DivergedError(self.work_dir, key, meta["iter"])
        if classes := getattr(self.bare_model, "classes", None):
            meta["classes"] = classes.to_plain()
        meta |= {
            "format": FORMAT,
            "seed": self.seed,
            "bookkeeping": bookkeeping(self.message_hub),
            "compute": {
                "steps": self._compute_origin["steps"] + meta["iter"],
                "cpu_seconds": self._compute_origin["cpu_seconds"] + time.process_time(),
            },
        }
        checkpoint = {"meta": plain(meta), "state_dict": weights}
        if save_optimizer:
            checkpoint["optimizer"] = {"state": self.optim_wrapper.optimizer.state_dict()["state"]}
        self.call_hook("before_save_checkpoint", checkpoint=checkpoint)
        write_checkpoint(checkpoint, Path(out_dir, filename))
        self.logger.info(f"Saved {Path(out_dir, filename)}")
