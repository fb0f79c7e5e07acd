"""Randomness as a function of seed and position, so that no generator state has to be saved."""

import itertools
import random
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset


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
    """Seeds the generators before each sample: from the position of a ``Draw``, or else from the index."""

    def __init__(self, dataset: Any) -> None:
        self.dataset = dataset

    def __len__(self) -> int:
        return len(self.dataset)

    def __getitem__(self, key: int | Draw) -> Any:
        sample, position = key if isinstance(key, Draw) else Draw(key, (key,))
        seed_generators(*position)
        return self.dataset[sample]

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
