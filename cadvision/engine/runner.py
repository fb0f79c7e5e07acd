"""MMEngine's Runner, with checkpoints that cannot run code, exact resumption and DDP on CPUs."""

import atexit
import gc
import time
import warnings
from pathlib import Path
from typing import Any

import mmengine.runner
import torch
from mmengine.dist import is_distributed, master_only
from mmengine.logging import MMLogger
from mmengine.model import MMDistributedDataParallel, is_model_wrapper
from mmengine.runner import BaseLoop, LogProcessor
from torch import nn
from torch.utils.data import DataLoader

from cadvision.engine.checkpoints import (
    FORMAT,
    carry_over_classes,
    first_not_finite,
    last_checkpoint,
    load_weights,
    plain,
    read_checkpoint,
    write_checkpoint,
)
from cadvision.engine.logs import BriefLogProcessor, spare_the_terminal
from cadvision.engine.loop import DivergedError, SeededTrainLoop
from cadvision.engine.overrides import dicts_in
from cadvision.engine.seeding import SeededDataset
from cadvision.errors import CadvisionError, UsageError
from cadvision.registry import DATASETS


def _leave_process_group() -> None:
    """Stop gloo's threads. One that frees a tensor while the interpreter shuts down aborts the process."""
    gc.collect()  # The finished runner's DDP wrapper would keep the group alive.
    torch.distributed.destroy_process_group()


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
        if self.distributed and not torch.cuda.is_available() and not is_distributed():
            torch.distributed.init_process_group("gloo")
            atexit.register(_leave_process_group)
        super().setup_env(env_cfg)

    def wrap_model(self, model_wrapper_cfg: dict | None, model: nn.Module) -> nn.Module:
        if self.distributed and not torch.cuda.is_available():
            unused = self.cfg.get("find_unused_parameters", False)
            return MMDistributedDataParallel(module=model, find_unused_parameters=unused)
        return super().wrap_model(model_wrapper_cfg, model)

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
        if (
            options.pop("by_epoch", False)
            or options.pop("type", "IterBasedTrainLoop") != "IterBasedTrainLoop"
        ):
            raise UsageError("Training counts steps. Write train_cfg = dict(by_epoch=False, max_iters=...).")
        return super().build_train_loop({"type": SeededTrainLoop, **options})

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

    def _own_checkpoint(self) -> Path | None:
        return last_checkpoint(Path(self.work_dir)) if self._resume else None

    def _init_model_weights(self) -> None:
        """Pretrained weights that a checkpoint would overwrite are not fetched."""
        if self._load_from or self._own_checkpoint():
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
        if last := self._own_checkpoint():
            self.resume(last)
        elif self._load_from and self._resume and "optimizer" in read_checkpoint(self._load_from):
            self.resume(self._load_from)
        elif self._load_from:
            self.load_checkpoint(self._load_from, carry_classes=True)
        elif self._resume:
            self.logger.warning(f"{self.work_dir} holds no checkpoint to resume: starting at step 0.")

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
            self.train_loop.dataloader = self.build_dataloader(self._train_dataloader, seed)
        self.train_loop.iter = step
        self._compute_origin["steps"] -= step

        optimizer = self.optim_wrapper.optimizer
        optimizer.load_state_dict({**optimizer.state_dict(), "state": checkpoint["optimizer"]["state"]})
        with warnings.catch_warnings(action="ignore"):  # about schedulers that step before their optimiser
            for _ in range(step):
                for scheduler in self.param_schedulers or []:
                    if not scheduler.by_epoch:
                        scheduler.step()
        self.logger.info(f"Resumed at step {step}")

    @master_only
    def save_checkpoint(  # type: ignore[override]
        self,
        out_dir: str | Path,
        filename: str,
        save_optimizer: bool = True,
        meta: dict | None = None,
        **_: Any,
    ) -> None:
        meta = {"iter": self.iter, **(meta or {})}
        weights = {key: value.cpu() for key, value in self.bare_model.state_dict().items()}
        if key := first_not_finite(weights):
            raise DivergedError(self.work_dir, key, meta["iter"])
        if classes := getattr(self.bare_model, "classes", None):
            meta["classes"] = classes.to_plain()
        meta |= {
            "format": FORMAT,
            "seed": self.seed,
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
