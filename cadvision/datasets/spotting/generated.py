"""Plans that are generated as they are asked for."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from mmengine.dataset import Compose
from torch.utils.data import Dataset

from cadvision.datasets.plans.plan import generate_plan
from cadvision.registry import DATASETS

_INTERLEAVED = 16
_recent_plan = lru_cache(2 * _INTERLEAVED)(generate_plan)


@DATASETS.register_module()
class GeneratedPlans(Dataset):
    """``length`` samples from the series ``seed``.

    Args:
        reuse: How many samples each plan gives, to be cropped in different places. Read in order, they come
            16 samples apart and the plan is generated once.
    """

    def __init__(self, length: int, seed: int = 0, reuse: int = 1, pipeline: Sequence[Any] = ()) -> None:
        self.length, self.seed, self.reuse, self.pipeline = length, seed, reuse, Compose(pipeline)

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> Any:
        if not 0 <= index < self.length:
            raise IndexError(index)
        plan = index // (_INTERLEAVED * self.reuse) * _INTERLEAVED + index % _INTERLEAVED
        return self.pipeline(dict(drawing=_recent_plan(self.seed, plan), name=f"plan-{self.seed}-{index}"))
