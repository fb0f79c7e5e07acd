"""Changing a model while it trains."""

from collections.abc import Sequence
from typing import Any

from mmengine.hooks import Hook

from cadvision.registry import HOOKS


@HOOKS.register_module()
class CurriculumHook(Hook):
    """Hands each stage's settings to the model's ``enter_stage``, from the stage's first step on.

    Args:
        stages: In order, each with ``begin``, its first step, and the arguments of ``enter_stage``. That
            also gets ``joining``, which is true on that one step unless training starts with it.
    """

    def __init__(self, stages: Sequence[dict]) -> None:
        self.stages = stages

    def before_train_iter(self, runner: Any, batch_idx: int, data_batch: Any = None) -> None:
        for stage in self.stages:
            settings = dict(stage)
            if (begin := settings.pop("begin")) <= runner.iter:
                runner.bare_model.enter_stage(**settings, joining=begin == runner.iter > 0)
