"""The training loop."""

from typing import Any

import torch
from mmengine.dist import broadcast
from mmengine.runner import BaseLoop
from torch import nn
from torch.utils.data import DataLoader

from cadvision.engine.seeding import batches_from, seed_generators
from cadvision.errors import CadvisionError, UsageError


class DivergedError(CadvisionError):
    """The loss or the weights stopped being numbers."""

    def __init__(self, work_dir: str, what: str, step: int) -> None:
        super().__init__(
            f"{work_dir}: training stopped because {what} is not finite at step {step}. Earlier "
            "checkpoints are kept: lower the learning rate or clip the gradients, then --resume."
        )


class SeededTrainLoop(BaseLoop):
    """Like ``IterBasedTrainLoop``, but step n is the same whether or not the run was resumed."""

    epoch = 0
    max_epochs = 1

    def __init__(
        self,
        runner: Any,
        dataloader: DataLoader | dict,
        max_iters: int,
        val_interval: int = 1000,
        val_begin: int = 1,
    ) -> None:
        if val_interval < 1:
            raise UsageError("train_cfg.val_interval must be at least 1.")
        super().__init__(runner, dataloader)
        if len(self.dataloader) == 0:
            raise CadvisionError("The training set does not fill one batch. Add samples or lower batch_size.")
        self.iter = 0
        self.max_iters = max_iters
        self.val_interval = val_interval
        self.val_begin = val_begin
        self.stop_training = False

    def run(self) -> nn.Module:
        runner = self.runner
        runner.call_hook("before_train")
        runner.call_hook("before_train_epoch")
        batches = batches_from(self.dataloader, self.iter, runner.seed, runner.rank)
        runner.model.train()
        while self.iter < self.max_iters and not self.stop_training:
            self.run_iter(next(batches))
            due = self.iter >= self.val_begin and self.iter % self.val_interval == 0
            if runner.val_loop is not None and (due or self.iter == self.max_iters):
                self._share_buffers()
                runner.val_loop.run()
                runner.model.train()
        self._share_buffers()
        runner.call_hook("after_train_epoch")
        runner.call_hook("after_train")
        return runner.model

    def run_iter(self, data_batch: Any) -> None:
        runner = self.runner
        seed = seed_generators(runner.seed, runner.rank, self.iter)
        if torch.cuda.is_initialized():
            torch.cuda.manual_seed(seed)
        runner.call_hook("before_train_iter", batch_idx=self.iter, data_batch=data_batch)
        losses = runner.model.train_step(data_batch, optim_wrapper=runner.optim_wrapper)
        if not torch.isfinite(losses["loss"]):
            raise DivergedError(runner.work_dir, "the loss", self.iter + 1)
        runner.call_hook("after_train_iter", batch_idx=self.iter, data_batch=data_batch, outputs=losses)
        self.iter += 1

    def _share_buffers(self) -> None:
        """Each rank gathers its own batch-norm statistics. Rank 0's are saved, so all score with those."""
        for buffer in self.runner.model.buffers():
            broadcast(buffer)
