"""The cue from the spotter, which knows a door or a basin only at its true size. It is the costliest."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from cadvision.analysis.familiarity import familiarity
from cadvision.analysis.scale.cue import Cue, Peak
from cadvision.structures.drawing import Drawing

if TYPE_CHECKING:
    from cadvision.models.spotting import CADTransformer

_AS_GOOD = 0.8
"""Trials that reach this share of the best one differ by the luck of their tiles."""
_FAMILIAR = 0.3
"""The share of a tile that is recognised where the evidence has its full strength."""


def recognition(model: "CADTransformer", drawing: Drawing, trials: Sequence[float]) -> Cue:
    """``trials`` are the metres in a unit to try."""
    merits = np.array([familiarity(model, drawing.replace(metres_per_unit=metres)) for metres in trials])
    strengths = (
        6 * min(1, merits.max() / _FAMILIAR) * (merits / (_AS_GOOD * merits.max()).clip(1e-9)).clip(0, 1) ** 3
    )
    return [
        Peak(np.log(metres), 0.2, strength, "the symbols that are recognised")
        for metres, strength in zip(trials, strengths.tolist())
        if strength > 0.1
    ]
