"""From what a plotter painted to what the drafter drew."""

from typing import NamedTuple

import numpy as np

from cadvision.geometry.plots.chains import sizes
from cadvision.geometry.plots.fills import (
    bars_as_strokes,
    broad_fills,
    outline_fills,
    painted_solids,
    without_doubles,
)
from cadvision.geometry.plots.fitting import fit_curves
from cadvision.geometry.plots.hatching import find_hatching
from cadvision.geometry.plots.joining import join_strokes
from cadvision.geometry.plots.lettering import Lettering, find_lettering, in_reading_order
from cadvision.structures.drawing import Drawing

FINEST, COARSEST = 0.03, 0.25
"""The bounds of the tolerance, in points."""
_DOTS_PER_INCH = (300, 360, 400, 600, 720, 1200)
_SAMPLED = (1.0, 30.0)  # points: many steps long, yet too few for an error in the step to add up


class Unplotted(NamedTuple):
    """What was drawn, and what was set aside.

    Attributes:
        drawing: Lines and arcs. Each has the columns of the longest piece that went into it.
        letters: The chains that were set aside as lettering, which ``lettering`` puts into lines.
        skipped: How many strokes were set aside, by kind.
    """

    drawing: Drawing
    letters: Drawing
    lettering: Lettering
    skipped: dict[str, int]


def unplot(plot: Drawing, tolerance: float | None = None) -> Unplotted:
    """Outline fills, join dashes, recover arcs, and set lettering and hatching aside.

    Args:
        plot: In points on paper, in the order of painting. A ``filled`` row is a closed ring. ``source`` is
            equal among the parts of one path, and ``layer`` tells pens apart.
        tolerance: How far rounding may have moved a vertex. By default the plotter's step is looked for.
    """
    plot = plot.flatten(FINEST / 2).numbered()
    tolerance = tolerance or plotter_step(plot)
    chains = join_strokes(in_reading_order(outline_fills(plot, tolerance)), tolerance)
    lettering = find_lettering(chains, tolerance)
    lettered = lettering.line >= 0
    dots = ~lettered & (sizes(chains) < 2 * tolerance)
    drawn = bars_as_strokes(chains.take(~lettered & ~dots).numbered(), tolerance).numbered()
    curves = fit_curves(drawn, tolerance)
    solid = (drawn.filled & ~broad_fills(drawn))[curves.id]
    hatched = find_hatching(curves, tolerance)
    skipped = dict(lettering=int(lettered.sum()), hatching=int(hatched.sum() + dots.sum()))
    kept = curves.take(~hatched)
    painted = fit_curves(painted_solids(curves.take(hatched), kept, tolerance), tolerance)
    solid = np.append(solid[~hatched], painted.filled)
    return Unplotted(
        without_doubles(Drawing.concatenate([kept, painted]), solid, tolerance).numbered(),
        chains.take(lettered),
        lettering._replace(line=lettering.line[lettered]),
        {kind: count for kind, count in skipped.items() if count},
    )


def plotter_step(plot: Drawing) -> float:
    """The grid that a printer driver rounded the straight strokes to, or ``FINEST`` if there is none."""
    moves = np.abs(np.diff(plot.ends, axis=1)).ravel()
    moves = moves[moves > FINEST / 2]
    sample = moves[(moves > _SAMPLED[0]) & (moves < _SAMPLED[1])]
    if not len(sample):
        return FINEST
    # Dashes have round lengths without any grid, so the places of the ends must agree too.
    gaps = np.diff(np.sort(plot.ends.reshape(-1, 2), axis=0), axis=0)
    gaps = gaps[gaps > FINEST / 4]
    # A page that was scaled after plotting has a step of its own, which its shortest moves show.
    least = moves[moves < 1.2 * moves.min()].mean()
    for step in sorted([least, *(72 / dots for dots in _DOTS_PER_INCH)], reverse=True):
        if step <= COARSEST and _share_on_grid(sample, step) > 0.7 and _share_on_grid(gaps, step) > 0.5:
            return max(float(step), FINEST)
    return FINEST


def _share_on_grid(distances: np.ndarray, step: float) -> float:
    steps = distances / step
    return np.count_nonzero(np.abs(steps - np.round(steps).clip(1)) < 0.1) / max(len(steps), 1)
