"""A regression task that trains in milliseconds and uses every random generator."""

import os
import random
import signal

import numpy as np
import torch
from mmengine.evaluator import BaseMetric
from mmengine.hooks import Hook
from mmengine.model import BaseModel
from torch import nn

from cadvision.registry import DATASETS, HOOKS, METRICS, MODELS


@DATASETS.register_module()
class ToyDataset:
    def __init__(self, length):
        self.length = length

    def __len__(self):
        return self.length

    def __getitem__(self, index):
        x = torch.randn(4) + np.random.rand() + random.random() + index / self.length
        return {"inputs": x, "data_samples": {"target": x.sum()}}


@MODELS.register_module()
class ToyModel(BaseModel):
    def __init__(self, width=8, nan_from_call=None, init_cfg=None):
        super().__init__(init_cfg=init_cfg)
        self.layers = nn.Sequential(
            nn.Linear(4, width), nn.BatchNorm1d(width), nn.Dropout(0.2), nn.Linear(width, 1)
        )
        self.calls, self.nan_from_call = 0, nan_from_call

    def forward(self, inputs, data_samples=None, mode="tensor"):
        output = self.layers(torch.stack(inputs))[:, 0]
        error = (output - torch.stack(data_samples["target"])).abs()
        if mode == "predict":
            return [{"error": value} for value in error.tolist()]
        self.calls += 1
        if self.nan_from_call and self.calls >= self.nan_from_call:
            error = error * torch.nan
        return {"loss": error.mean(), "bits": torch.tensor(8.0 * output.element_size())}


@METRICS.register_module()
class ToyMetric(BaseMetric):
    default_prefix = ""

    def process(self, data_batch, data_samples):
        self.results += [sample["error"] for sample in data_samples]

    def compute_metrics(self, results):
        return {"fit": -np.mean(results), "count": len(results)}


@HOOKS.register_module()
class SaveEveryRank(Hook):
    def after_train(self, runner):
        torch.save(runner.bare_model.state_dict(), f"{runner.work_dir}/rank_{runner.rank}.pt")


@HOOKS.register_module()
class DieWhileSaving(Hook):
    """Kills its own process when the checkpoint of step 8 is half written."""

    def before_save_checkpoint(self, runner, checkpoint):
        def half_save(_, file):
            file.write(b"PK\x03\x04 cut short")
            file.flush()
            os.kill(os.getpid(), signal.SIGKILL)

        if checkpoint["meta"]["iter"] == 8:
            torch.save = half_save
