"""What happens around every step, whichever of MMEngine's loops takes it."""

from typing import Any

import torch
from mmengine.dist import broadcast
from mmengine.hooks import Hook

from cadvision.engine.seeding import seed_generators
from cadvision.errors import CadvisionError


class DivergedError(CadvisionError):
    """The loss or the weights stopped being numbers."""

    def __init__(self, work_dir: str, what: str, step: int) -> None:
        super().__init__(
            f"{work_dir}: training stopped because {what} is not finite at step {step}. Earlier "
            "checkpoints are kept: lower the learning rate or clip the gradients, then --resume."
        )


class ExactStepHook(Hook):
    """Makes step n the same whether or not the run was resumed, and stops at a loss that is no number."""

    priority = "HIGHEST"

    def before_train_iter(self, runner: Any, batch_idx: int, data_batch: Any = None) -> None:
        seed = seed_generators(runner.seed, runner.rank, runner.iter)
        if torch.cuda.is_initialized():
            torch.cuda.manual_seed(seed)

    def after_train_iter(
        self, runner: Any, batch_idx: int, data_batch: Any = None, outputs: Any = None
    ) -> None:
        if not torch.isfinite(outputs["loss"]):
            raise DivergedError(runner.work_dir, "the loss", runner.iter + 1)

    def before_val(self, runner: Any) -> None:
        """Each rank gathers its own batch-norm statistics. Rank 0's are saved, so all score with those."""
        for buffer in runner.model.buffers():
            broadcast(buffer)

    after_train = before_val
