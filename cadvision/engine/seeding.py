"""Randomness as a function of seed and position, so that no generator state has to be saved."""

import itertools
import math
import random
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from mmengine.dataset import InfiniteSampler
from torch.utils.data import DataLoader, Dataset

from cadvision.engine.schedules import counts_epochs


def seed_generators(*position: int) -> int:
    """Seed the global CPU generators of Python, NumPy and PyTorch, and return the seed."""
    # The length tells (1, 2) from (1, 2, 0), which SeedSequence treats alike.
    words = np.random.SeedSequence((len(position), *position)).generate_state(2)
    seed = int(words.view(np.uint64)[0])
    random.seed(seed)
    np.random.seed(words)
    torch.default_generator.manual_seed(seed)
    return seed


class Draw(NamedTuple):
    """One visit to a sample during training."""

    sample: int
    position: tuple[int, ...]


class SeededDataset(Dataset):
    """Seeds the generators before each sample: from the position of a ``Draw``, or else from the index.

    Attributes:
        prepare: The model's own last step for each sample, which then runs in the loader's workers.
    """

    def __init__(self, dataset: Any) -> None:
        self.dataset = dataset
        self.prepare: Callable[[Any], Any] | None = None

    def __len__(self) -> int:
        return len(self.dataset)

    def __getitem__(self, key: int | Draw) -> Any:
        sample, position = key if isinstance(key, Draw) else Draw(key, (key,))
        seed_generators(*position)
        return self.prepare(self.dataset[sample]) if self.prepare else self.dataset[sample]

    @property
    def metainfo(self) -> dict:
        return getattr(self.dataset, "metainfo", {})


def batches_from(loader: DataLoader, start: int, seed: int, rank: int) -> Iterator[Any]:
    """The loader's batches, epoch after epoch, from step ``start`` on. Earlier samples are not read."""

    def indices() -> Iterator[list[int]]:
        assert loader.batch_sampler is not None
        sampler = getattr(loader.batch_sampler, "sampler", None)
        for epoch in itertools.count():
            if sampler is not None and hasattr(sampler, "set_epoch"):
                sampler.set_epoch(epoch)
            yield from loader.batch_sampler

    draws = (
        [Draw(sample, (seed, rank, step, slot)) for slot, sample in enumerate(batch)]
        for step, batch in itertools.islice(enumerate(indices()), start, None)
    )
    shared = ("num_workers", "collate_fn", "pin_memory", "timeout", "worker_init_fn", "prefetch_factor")
    return iter(
        DataLoader(loader.dataset, batch_sampler=draws, **{key: getattr(loader, key) for key in shared})
    )


class TrainingBatches:
    """Stands for the training loader in MMEngine's loops, and starts at the runner's step.

    One stream runs through all epochs, so its workers persist.
    """

    def __init__(self, loader: DataLoader, runner: Any) -> None:
        self.loader, self.runner = loader, runner
        self._stream: Iterator[Any] | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self.loader, name)

    def __len__(self) -> int:
        """Steps in one pass over the data. An ``InfiniteSampler`` does not divide its length among ranks."""
        endless = isinstance(getattr(self.loader.batch_sampler, "sampler", None), InfiniteSampler)
        return math.ceil(len(self.loader) / (self.runner.world_size if endless else 1))

    def __iter__(self) -> Iterator[Any]:
        runner, step = self.runner, self.runner.iter
        if self._stream is None:
            self._stream = batches_from(self.loader, step, runner.seed, runner.rank)
        if counts_epochs(runner):
            yield from itertools.islice(self._stream, len(self) - step % len(self))
            return
        yield from itertools.repeat(None, step)  # which IterBasedTrainLoop reads and drops on resuming
        while self._stream is not None:
            yield next(self._stream)

    def close(self) -> None:
        """End the workers."""
        self._stream = None
