"""Predictions on disk: what ``test --out`` writes and ``score`` reads. Paths come without an ending."""

from functools import singledispatch
from pathlib import Path
from typing import Any

from cadvision.errors import UsageError
from cadvision.evaluation.predictions import boundaries, spotting


@singledispatch
def save_prediction(data_sample: Any, stem: Path) -> None:
    raise UsageError(f"There is no file format for a {type(data_sample).__name__}. Leave --out out.")


@singledispatch
def load_prediction(data_sample: Any, stem: Path) -> None:
    """Give a sample, which holds the truth, its saved prediction."""
    raise UsageError(f"There is no file format for a {type(data_sample).__name__}. Use `cadvision test`.")


for _job in (boundaries, spotting):
    save_prediction.register(_job.save)
    load_prediction.register(_job.load)
