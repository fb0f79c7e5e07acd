"""A regression task that trains in milliseconds and uses every random generator."""

import random

import numpy as np
import torch
from mmengine.evaluator import BaseMetric
from mmengine.model import BaseModel
from torch import nn

from cadvision.registry import DATASETS, METRICS, MODELS


@DATASETS.register_module()
class ToyDataset:
    def __init__(self, length, data_root=None):
        self.length = length
        self.metainfo = {"scale": np.float32(2), "data_root": data_root}

    def __len__(self):
        return self.length

    def __getitem__(self, index):
        x = torch.randn(4) + np.random.rand() + random.random() + index / self.length
        return {"inputs": x, "data_samples": {"target": x.sum()}}


@MODELS.register_module()
class ToyModel(BaseModel):
    def __init__(self, width=8, nan_from_call=None):
        super().__init__()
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
    def process(self, data_batch, data_samples):
        self.results += [sample["error"] for sample in data_samples]

    def compute_metrics(self, results):
        return {"fit": -np.mean(results), "count": len(results)}
