"""Spotting symbols in a drawing."""

import os
from collections.abc import Callable
from pathlib import Path

from cadvision.apis.spot_result import SpotResult
from cadvision.apis.units import doubt_about, infer_unit
from cadvision.apis.zoo import get_model, inferencer_for
from cadvision.errors import CadvisionError, UsageError
from cadvision.io.formats import DEFAULT_SPOT_MODEL
from cadvision.io.read import read_drawing
from cadvision.structures.drawing import Drawing
from cadvision.structures.units import metres_per


class SpottingInferencer:
    """Loads a model once and serves many drawings.

    Args:
        model: A name from ``list_models``, or a config file.
        weights: A checkpoint; the bundled weights if None.
    """

    def __init__(
        self, model: str | Path = DEFAULT_SPOT_MODEL, weights: str | Path | None = None, device: str = "cpu"
    ) -> None:
        self.model = get_model(model, weights, device)
        if not hasattr(self.model, "spot"):
            raise UsageError(f"{model}: is not a spotting model. Try {DEFAULT_SPOT_MODEL}.")

    def __call__(
        self,
        source: str | Path | Drawing,
        units: str | float | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> SpotResult:
        """Spot a DXF file, an SVG file or a ``Drawing``.

        Args:
            units: mm, cm, m, in, ft, or the metres in one drawing unit. Inferred if None.
            progress: Called with the tiles done and the tiles in all.
        """
        if not isinstance(source, str | os.PathLike | Drawing):
            raise UsageError(f"Give one path or Drawing at a time, not a {type(source).__name__}.")
        given = None if units is None else metres_per(units)
        drawing, path = (source, "drawing") if isinstance(source, Drawing) else (read_drawing(source), source)
        metres, reason = (given, "as given") if given else infer_unit(drawing, self.model)
        try:
            found = self.model.spot(drawing.replace(metres_per_unit=metres), progress)
        except CadvisionError as error:
            raise CadvisionError(f"{path}: {error}") from error
        warnings = [*found.warnings, *doubt_about(drawing, metres)]
        return SpotResult(found.replace(warnings=warnings), path, reason)


def spot(
    source: str | Path | Drawing,
    units: str | float | None = None,
    model: str | Path = DEFAULT_SPOT_MODEL,
    weights: str | Path | None = None,
    device: str = "cpu",
) -> SpotResult:
    """Find the symbols in one drawing. See :class:`SpottingInferencer` for the arguments."""
    return inferencer_for(SpottingInferencer, model, weights, device)(source, units)
