"""Learning rates as a function of the config and the step, so that no scheduler has to be saved."""

import math
import warnings
from typing import Any

from mmengine.hooks import Hook
from mmengine.logging import print_log
from mmengine.registry import PARAM_SCHEDULERS
from mmengine.runner import EpochBasedTrainLoop

from cadvision.engine.config import class_of
from cadvision.errors import UsageError


def counts_epochs(runner: Any) -> bool:
    return isinstance(runner.train_loop, EpochBasedTrainLoop)


def in_steps(scheduler: dict, max_iters: int, epoch_length: int) -> dict:
    """A scheduler's config for a loop that counts steps, where MMEngine ends no epoch until the very end."""
    if not scheduler.get("by_epoch", True):
        return scheduler
    if _follows_validation(class_of(scheduler, PARAM_SCHEDULERS)):
        return {"end": max_iters, **scheduler}
    epochs = math.ceil(max_iters / epoch_length)
    if scheduler.get("begin", 0) >= scheduler.get("end", epochs):
        raise UsageError(
            f"param_scheduler: {scheduler['type']} begins after epoch {scheduler['begin']}, and the run has "
            f"{epochs}. If it counts steps, give it by_epoch=False."
        )
    print_log(
        f"{scheduler['type']} counts epochs of {epoch_length:,} steps, and the run has {epochs:,}. "
        "If it should count steps, give it by_epoch=False.",
        logger="current",
    )
    return {"end": epochs, **scheduler, "convert_to_iter_based": True}


def _follows_validation(scheduler: Any) -> bool:
    return getattr(scheduler, "need_val_args", False)


class ReplayScheduleHook(Hook):
    """Brings the schedulers of a resumed run to its step. Those that follow validation get its record."""

    priority = "HIGHEST"

    def __init__(self) -> None:
        self.validations: dict[int, dict[str, float]] = {}
        self.followers: list[Any] = []
        self.resuming = False

    def after_load_checkpoint(self, runner: Any, checkpoint: dict) -> None:
        self.validations = checkpoint.get("validations", {})

    def before_train(self, runner: Any) -> None:
        schedulers, self.resuming = runner.param_schedulers or [], runner.iter > 0
        self.followers = list(filter(_follows_validation, schedulers))
        if not self.resuming:
            self.validations = {}
        epoch_length = len(runner.train_dataloader) if counts_epochs(runner) else math.inf
        with warnings.catch_warnings(action="ignore"):  # about schedulers that step before their optimiser
            for step in range(1, runner.iter + 1):
                due = [scheduler for scheduler in schedulers if not scheduler.by_epoch]
                due += [each for each in schedulers if each.by_epoch and step % epoch_length == 0]
                for scheduler in due:
                    scheduler.step()
                for scheduler in self.followers if step in self.validations else ():
                    scheduler.step(self.validations[step])

    def before_train_epoch(self, runner: Any) -> None:
        """A checkpoint is saved before the validation of its step, which a follower must not miss."""
        resuming, self.resuming = self.resuming, False
        if not (resuming and self.followers and runner.val_loop) or runner.iter in self.validations:
            return
        loop = runner.train_loop
        done = runner.iter / len(runner.train_dataloader) if counts_epochs(runner) else runner.iter
        loop._decide_current_val_interval()
        if done >= loop.val_begin and done % loop.val_interval == 0:
            runner.val_loop.run()

    def after_val_epoch(self, runner: Any, metrics: dict | None = None) -> None:
        if metrics and self.followers:
            watched = {scheduler.monitor for scheduler in self.followers} & metrics.keys()
            self.validations[runner.iter] = {key: float(metrics[key]) for key in watched}

    def before_save_checkpoint(self, runner: Any, checkpoint: dict) -> None:
        if self.validations:
            checkpoint["validations"] = self.validations
