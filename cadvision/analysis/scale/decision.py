"""Weighing the candidates."""

from collections.abc import Sequence

import numpy as np

from cadvision.analysis.scale.candidates import Candidate
from cadvision.analysis.scale.cue import Cue
from cadvision.structures.scale import Scale
from cadvision.structures.units import scale_name

SAME = 0.02
"""Scales whose logarithms differ by less are one answer."""
SURE = 0.9
_STEP = 0.002
_ANY = np.arange(np.log(1e-7), np.log(1e3), _STEP)
_RIVAL, _RIVAL_APART = 0.03, 0.15
_LEAST_WITNESS = 1.0
"""A weaker peak is not named, and does not count towards being sure."""


def decide(listed: Sequence[Candidate], density: float, cues: Sequence[Cue], paper: float | None) -> Scale:
    """The likeliest scale. It is sure if it has no real rival, two independent things speak for it, and one
    of those is exact or the scale is a CAD unit.

    Args:
        density: The odds of a scale that is not listed, for each unit of its logarithm.
        paper: The metres of paper in a unit, for naming the scale.
    """
    scales = np.hstack([np.log([candidate.metres for candidate in listed]), _ANY])
    odds = np.hstack([[candidate.odds for candidate in listed], np.full(len(_ANY), density * _STEP)])
    odds = odds * np.exp(sum(np.max([peak.support(scales) for peak in cue], 0) for cue in cues if cue))
    odds /= odds.sum()
    order = np.argsort(scales)
    running = np.append(0, np.cumsum(odds[order]))
    mass = np.subtract(*(running[np.searchsorted(scales[order], scales + side)] for side in (SAME, -SAME)))

    def answer(allowed: np.ndarray) -> tuple[float, float]:
        """The best scale among these, made round if a round one has much of its odds, and those odds."""
        best = np.argmax(mass * allowed)
        near = np.flatnonzero(np.abs(scales - scales[best]) <= SAME)
        top = near[odds[near].argmax()]
        if top < len(listed) and odds[top] > 0.2 * mass[best]:
            return listed[top].metres, mass[best]
        pinned = [peak for cue in cues for peak in cue if abs(peak.centre - scales[top]) < _STEP]
        centre = min(pinned, key=lambda peak: peak.spread).centre if pinned else scales[top]
        return float(f"{np.exp(centre):.6g}"), mass[best]

    metres, belief = answer(np.ones(len(scales), bool))
    found = np.log(metres)
    rival, rival_belief = answer(np.abs(scales - found) > _RIVAL_APART)
    chosen = [candidate for candidate in listed if abs(np.log(candidate.metres) - found) < _STEP]
    agreeing = ([p for p in cue if p.agrees(found) and p.strength >= _LEAST_WITNESS] for cue in cues)
    peaks = [max(own, key=lambda peak: peak.strength) for own in agreeing if own]
    witnesses = [peak.words for peak in peaks] + list({c.claim: 0 for c in chosen if c.claim})
    exact = any(peak.exact for peak in peaks) or any(candidate.exact for candidate in chosen)
    return Scale(
        metres,
        scale_name(metres, paper),
        f"from {_listed(witnesses)}" if witnesses else "assumed, as nothing shows the scale",
        sure=bool(belief >= SURE and exact and len(witnesses) >= 2),
        rivals=[scale_name(rival, paper)] if rival_belief > _RIVAL else [],
    )


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
