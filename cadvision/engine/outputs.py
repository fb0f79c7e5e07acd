"""Hooks that write what a model predicts. The visualizer and the sample's type say how."""

from pathlib import Path
from typing import Any

from mmengine.dist import master_only
from mmengine.hooks import Hook

from cadvision.errors import UsageError
from cadvision.evaluation.predictions import save_prediction
from cadvision.io.writers.png import write_png
from cadvision.registry import HOOKS


@HOOKS.register_module()
class VisualizationHook(Hook):
    """Sends pictures of the first ``count`` validation samples to the visualizer's backends."""

    def __init__(self, count: int = 2) -> None:
        self.count, self.drawn = count, 0

    def before_val(self, runner: Any) -> None:
        self.drawn = 0

    @master_only
    def after_val_iter(
        self, runner: Any, batch_idx: int, data_batch: Any = None, outputs: Any = None
    ) -> None:
        for sample in outputs[: self.count - self.drawn]:
            step = runner.message_hub.get_info("iter", -1) + 1
            runner.visualizer.add_datasample(f"val_{self.drawn}", None, sample, step=step)
            self.drawn += 1


@HOOKS.register_module()
class OutputHook(Hook):
    """Writes each test sample's prediction into ``out``, and draws it beside the truth in ``show_dir``."""

    def __init__(self, out: str | None = None, show_dir: str | None = None) -> None:
        self.out, self.show_dir = out, show_dir

    def before_test(self, runner: Any) -> None:
        # Ranks take turns at the samples. Turns past the end are repeats that keep the ranks in step.
        self.indices = iter(range(runner.rank, len(runner.test_dataloader.dataset), runner.world_size))

    def after_test_iter(
        self, runner: Any, batch_idx: int, data_batch: Any = None, outputs: Any = None
    ) -> None:
        for sample, index in zip(outputs, self.indices):
            name = sample_name(sample, index)
            if self.out:
                save_prediction(sample, Path(self.out, name))
            if self.show_dir:
                write_picture(runner.visualizer, sample, Path(self.show_dir, f"{name}.png"))


def sample_name(sample: Any, index: int) -> str:
    return sample.get("name") or f"{index:06d}"


def write_picture(visualizer: Any, sample: Any, path: Path) -> None:
    if (picture := visualizer.picture(sample)) is None:
        raise UsageError(f"The visualizer cannot draw a {type(sample).__name__}. Name one that can.")
    write_png(path, picture / 255)
