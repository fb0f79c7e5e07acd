"""The checkpoint hook of the default runtime."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from mmengine.dist import master_only
from mmengine.hooks import Hook

from cadvision.engine.checkpoints import DamagedError, read_checkpoint
from cadvision.engine.work_dir import POINTER, numbered_checkpoints
from cadvision.errors import UsageError
from cadvision.io.files import whole_file
from cadvision.registry import HOOKS


@HOOKS.register_module()
class SafeCheckpointHook(Hook):
    """Saves ``iter_N.pth`` or, ``by_epoch``, ``epoch_N.pth``, and the best as ``best_KEY_iter_N.pth``.

    Unlike MMEngine's ``CheckpointHook``, it removes an old file only once the new one is whole.
    """

    priority = "VERY_LOW"

    def __init__(
        self,
        interval: int,
        max_keep_ckpts: int = -1,
        save_best: str | None = None,
        rule: str = "greater",
        by_epoch: bool = False,
    ) -> None:
        if rule not in ("greater", "less"):
            raise UsageError(f"default_hooks.checkpoint.rule is {rule!r}. Use 'greater' or 'less'.")
        self.interval, self.by_epoch = interval, by_epoch
        self.max_keep_ckpts = max_keep_ckpts
        self.save_best = save_best
        self.sign = 1 if rule == "greater" else -1
        self.best: dict[str, float] = {}

    @master_only
    def before_train(self, runner: Any) -> None:
        for path in sorted(Path(runner.work_dir).glob("best_*.pth"), key=lambda path: path.stat().st_mtime):
            with suppress(DamagedError):
                self.best = read_checkpoint(path)["meta"].get("scores", {})

    @master_only
    def after_train_iter(
        self, runner: Any, batch_idx: int, data_batch: Any = None, outputs: Any = None
    ) -> None:
        # The epoch is counted from the step, so that a loop which counts steps has epochs too.
        step, unit = runner.iter + 1, "epoch" if self.by_epoch else "iter"
        number, rest = divmod(step, len(runner.train_dataloader) if self.by_epoch else 1)
        last = self.is_last_train_iter(runner)
        if not (last or (rest == 0 and self.interval > 0 and number % self.interval == 0)):
            return
        if rest:
            number, unit = step, "iter"
        path = Path(runner.work_dir, f"{unit}_{number}.pth")
        runner.save_checkpoint(path.parent, path.name, by_epoch=False)
        with whole_file(path.with_name(POINTER)) as pointer:  # as OpenMMLab's scripts expect
            pointer.write_text(str(path), encoding="utf-8", errors="surrogateescape")
        if self.max_keep_ckpts > 0:
            # Any with a higher number is damaged, or the run would have resumed from it.
            saved = [path for n, path in numbered_checkpoints(path.parent, unit).items() if n <= number]
            for old in saved[: -self.max_keep_ckpts]:
                old.unlink()

    @master_only
    def after_val_epoch(self, runner: Any, metrics: dict | None = None) -> None:
        if not (self.save_best and metrics and runner.message_hub.get_info("max_iters")):
            return
        key = next(iter(metrics)) if self.save_best == "auto" else self.save_best
        if key not in metrics:
            raise UsageError(
                f"save_best is {key!r}, which validation does not report. Use one of {list(metrics)}."
            )
        if key in self.best and not self.sign * metrics[key] > self.sign * self.best[key]:
            return
        self.best = metrics
        work_dir, name = Path(runner.work_dir), f"best_{key.replace('/', '_')}_iter_{runner.iter}.pth"
        meta = {"epoch": runner.epoch, "iter": runner.iter, "scores": metrics}
        runner.save_checkpoint(work_dir, name, save_optimizer=False, meta=meta)
        for path in work_dir.glob("best_*.pth"):
            if path.name != name:
                path.unlink()
