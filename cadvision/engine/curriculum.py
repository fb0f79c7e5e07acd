"""Growing a Boundary Attention model while it trains."""

from collections.abc import Sequence
from typing import Any

from mmengine.hooks import Hook

from cadvision.registry import HOOKS


@HOOKS.register_module()
class CurriculumHook(Hook):
    """Run few iterations at first and more later. A block that joins starts as a copy of the one before.

    Args:
        stages: In order, each with ``begin``, its first step; ``depth``, how many iterations run; and
            optionally ``loss_weights``, which change by name.
    """

    def __init__(self, stages: Sequence[dict]) -> None:
        self.stages = stages

    def before_train_iter(self, runner: Any, batch_idx: int, data_batch: Any = None) -> None:
        model, before = runner.bare_model, 0
        for stage in self.stages:
            if stage["begin"] > runner.iter:
                break
            model.depth = stage["depth"]
            model.criterion.weights.update(stage.get("loss_weights", {}))
            if stage["begin"] == runner.iter > 0:
                for index in range(1, len(model.blocks)):
                    if before <= index * model.iterations < model.depth:
                        model.blocks[index].load_state_dict(model.blocks[index - 1].state_dict())
            before = model.depth
