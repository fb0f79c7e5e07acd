"""Hooks that the default runtime and the command line install."""

import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any

from mmengine.dist import master_only
from mmengine.hooks import Hook

from cadvision.engine.checkpoints import read_checkpoint, step_checkpoints
from cadvision.errors import UsageError
from cadvision.io.files import whole_file
from cadvision.registry import HOOKS


@HOOKS.register_module()
class SafeCheckpointHook(Hook):
    """Saves ``iter_N.pth`` and ``best_KEY_iter_N.pth``. An old file goes only once the new one is whole."""

    priority = "VERY_LOW"

    def __init__(
        self, interval: int, max_keep_ckpts: int = -1, save_best: str | None = None, rule: str = "greater"
    ) -> None:
        if rule not in ("greater", "less"):
            raise UsageError(f"default_hooks.checkpoint.rule is {rule!r}. Use 'greater' or 'less'.")
        self.interval = interval
        self.max_keep_ckpts = max_keep_ckpts
        self.save_best = save_best
        self.sign = 1 if rule == "greater" else -1
        self.best: dict[str, float] = {}

    @master_only
    def before_train(self, runner: Any) -> None:
        work_dir = Path(runner.work_dir)
        for cut_short in work_dir.glob(".*.part.pth"):
            cut_short.unlink()
        if runner.iter > 0:
            for path in sorted(work_dir.glob("best_*.pth"), key=lambda path: path.stat().st_mtime):
                self.best = read_checkpoint(path)["meta"].get("scores", {})
        elif earlier := [*step_checkpoints(work_dir).values(), *work_dir.glob("best_*.pth")]:
            # A forgotten --resume must not cost the run that was here.
            aside = Path(tempfile.mkdtemp(prefix="earlier_run_", dir=work_dir))
            for path in earlier:
                path.rename(aside / path.name)
            runner.logger.warning(f"Starting anew. An earlier run's checkpoints were moved to {aside}.")

    @master_only
    def after_train_iter(
        self, runner: Any, batch_idx: int, data_batch: Any = None, outputs: Any = None
    ) -> None:
        if not (self.every_n_train_iters(runner, self.interval) or self.is_last_train_iter(runner)):
            return
        work_dir, step = Path(runner.work_dir), runner.iter + 1
        runner.save_checkpoint(work_dir, f"iter_{step}.pth", meta={"iter": step})
        with whole_file(work_dir / "last_checkpoint") as pointer:  # as OpenMMLab's scripts expect
            pointer.write_text(str(work_dir / f"iter_{step}.pth"))
        if self.max_keep_ckpts > 0:
            for path in list(step_checkpoints(work_dir).values())[: -self.max_keep_ckpts]:
                path.unlink()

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
        runner.save_checkpoint(
            work_dir, name, save_optimizer=False, meta={"iter": runner.iter, "scores": metrics}
        )
        for path in work_dir.glob("best_*.pth"):
            if path.name != name:
                path.unlink()


@HOOKS.register_module()
class OutputHook(Hook):
    """Writes each test sample's prediction into ``out``, and draws it beside the truth in ``show_dir``."""

    def __init__(self, out: str | None = None, show_dir: str | None = None) -> None:
        self.folders = {"save_prediction": out, "draw_comparison": show_dir}

    def before_test(self, runner: Any) -> None:
        # Ranks take turns at the samples. Turns past the end are repeats that keep the ranks in step.
        self.indices = iter(range(runner.rank, len(runner.test_dataloader.dataset), runner.world_size))

    def after_test_iter(
        self, runner: Any, batch_idx: int, data_batch: Any = None, outputs: Any = None
    ) -> None:
        for sample, index in zip(outputs, self.indices):
            job = import_module(
                f"cadvision.visualization.{'spotting' if 'pred_drawing' in sample else 'boundaries'}"
            )
            for writer, folder in self.folders.items():
                if folder:
                    getattr(job, writer)(sample, Path(folder, sample.get("name") or f"{index:06d}"))
