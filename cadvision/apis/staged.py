"""A spotter with its stages, as one model that ``tools/test.py`` can score on whole sheets."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from cadvision.analysis.pipeline import Pipeline
from cadvision.analysis.request import Request
from cadvision.apis.zoo import get_model
from cadvision.models.spotting import CADTransformer
from cadvision.registry import MODELS
from cadvision.structures.plan import Plan


@MODELS.register_module()
class StagedSpotter(CADTransformer):
    """Takes a spotter's weights and trains as one. It predicts ``pred_plan`` from a ``Sheet``.

    Args:
        stages, surveyor: As in ``configs/_base_/stages.py``.
    """

    def __init__(self, stages: Mapping[str, Any], surveyor: Mapping[str, Any], **spotter: Any) -> None:
        super().__init__(**spotter)
        self.pipeline, self._surveyor = Pipeline(stages), surveyor

    @cached_property
    def request(self) -> Request:
        """Holds the surveyor, which would be saved with our weights if it were an attribute of ours."""
        return Request(self, get_model(**self._surveyor, device=next(self.parameters()).device))

    def predict(self, inputs: Sequence[Any], data_samples: Sequence[Any]) -> Sequence[Any]:
        for sheet, sample in zip(inputs, data_samples):
            sample.pred_plan = self.pipeline(Plan.of(sheet), self.request)
        return data_samples
