"""Cues from things whose true size is roughly known."""

import numpy as np

from cadvision.analysis.scale.cue import Cue, Peak, clusters, counted
from cadvision.geometry.landmarks import parallel_gaps, swing_radii
from cadvision.structures.drawing import Drawing

SWING_METRES, WALL_METRES = 0.8, 0.17


def swings(drawing: Drawing) -> Cue:
    """Every size of swing may be that of the doors. Beyond a few, their number says no more."""
    radii = np.log(swing_radii(drawing))
    return [
        Peak(
            np.log(SWING_METRES) - np.median(radii[rows]),
            0.11 + 0.2 / len(rows),
            6 * len(rows) / (len(rows) + 4.5),
            counted(len(rows), "door swing"),
        )
        for rows in clusters(radii, 0.25, 4)
    ]


def walls(drawing: Drawing) -> Cue:
    gaps = np.log(parallel_gaps(drawing))
    return [
        Peak(np.log(WALL_METRES) - np.median(gaps[rows]), 0.45, 1.5 * share, "the thickness of walls")
        for rows in clusters(gaps, 0.5, 2)
        if (share := len(rows) / (len(gaps) + 3)) > 0.15
    ]
