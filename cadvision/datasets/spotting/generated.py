"""Plans that are generated as they are asked for."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from mmengine.dataset import Compose
from torch.utils.data import Dataset

from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.media import plotted, scanned
from cadvision.datasets.plans.plan import generate_plan
from cadvision.datasets.plans.printing import with_pens
from cadvision.datasets.reuse import reused_index
from cadvision.errors import UsageError
from cadvision.registry import DATASETS
from cadvision.structures.drawing import Drawing

_INTERLEAVED = 48
MEDIA = {
    "drawn": lambda _, plan: plan,
    "drawn with pens": lambda d, plan: with_pens(d, plan, d(0.005, 0.03)),
    "plotted": plotted,
    "scanned": scanned,
}


@lru_cache(2 * _INTERLEAVED)
def _plan(seed: int, index: int, odds: tuple[tuple[str, float], ...]) -> Drawing:
    d = Dice(f"medium {seed} {index}")
    return MEDIA[d.weighted(dict(odds))](d, generate_plan(seed, index))


@DATASETS.register_module()
class GeneratedPlans(Dataset):
    """``length`` samples from the series ``seed``.

    Args:
        reuse: How many samples each plan gives, to be cropped in different places. Read in order, they come
            48 samples apart, and the plan is generated and traced once.
        media: How often a plan comes in each of ``MEDIA``. Always as drawn if None.
    """

    def __init__(
        self,
        length: int,
        seed: int = 0,
        reuse: int = 1,
        media: Mapping[str, float] | None = None,
        pipeline: Sequence[Any] = (),
    ) -> None:
        self.length, self.seed, self.reuse, self.pipeline = length, seed, reuse, Compose(pipeline)
        self.odds = tuple((media or dict(drawn=1.0)).items())
        if unknown := set(media or ()) - set(MEDIA):
            raise UsageError(f"{min(unknown)!r} is not a medium. Choose from: {', '.join(MEDIA)}.")

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> Any:
        if not 0 <= index < self.length:
            raise IndexError(index)
        plan = _plan(self.seed, reused_index(index, self.reuse, _INTERLEAVED), self.odds)
        return self.pipeline(dict(drawing=plan, name=f"plan-{self.seed}-{index}"))
