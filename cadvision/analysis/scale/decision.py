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
_LEAST_DISSENT, _COARSE = 2.0, 0.4


class Weighing:
    """The probability of every scale, given the candidates' odds and the cues.

    Args:
        density: The odds of a scale that is not listed, for each unit of its logarithm.
    """

    def __init__(self, listed: Sequence[Candidate], density: float, cues: Sequence[Cue]) -> None:
        self._listed, self._cues = listed, cues
        self._scales = scales = np.hstack([np.log([candidate.metres for candidate in listed]), _ANY])
        odds = np.hstack([[candidate.odds for candidate in listed], np.full(len(_ANY), density * _STEP)])
        odds = odds * np.exp(sum(np.max([peak.support(scales) for peak in cue], 0) for cue in cues if cue))
        self._odds = odds / odds.sum()
        order = np.argsort(scales)
        running = np.append(0, np.cumsum(self._odds[order]))
        above, below = (running[np.searchsorted(scales[order], scales + side)] for side in (SAME, -SAME))
        self._belief = above - below

    def likeliest(self, count: int, apart: float) -> list[tuple[float, float]]:
        """Metres in a unit, and probability, of the best answers whose logarithms are this far apart."""
        found, allowed = [], np.ones(len(self._scales), bool)
        for _ in range(count):
            best = int(np.argmax(self._belief * allowed))
            found.append((self._exactly(best), float(self._belief[best])))
            allowed &= np.abs(self._scales - self._scales[best]) > apart
        return found

    def scale(self, paper: float | None) -> Scale:
        """The likeliest. It is sure if it has no real rival and independent things bear it out.

        ``paper`` is the metres of paper in a unit.
        """
        (metres, belief), (rival, rival_belief) = self.likeliest(2, _RIVAL_APART)
        found = np.log(metres)
        chosen = [candidate for candidate in self._listed if abs(np.log(candidate.metres) - found) < _STEP]
        agreeing = (
            [p for p in cue if p.agrees(found) and p.strength >= _LEAST_WITNESS] for cue in self._cues
        )
        peaks = [max(own, key=lambda peak: peak.strength) for own in agreeing if own]
        witnesses = [*(peak.words for peak in peaks), *dict.fromkeys(c.claim for c in chosen if c.claim)]
        measured = any(peak.exact for peak in peaks)
        # Without a measurement, a CAD unit or a viewport needs two fine cues for it and none against.
        fine = sum(peak.spread < _COARSE for peak in peaks) + any(candidate.claim for candidate in chosen)
        against = any(_is_weighty(cue) and not any(peak.agrees(found) for peak in cue) for cue in self._cues)
        borne_out = any(candidate.exact for candidate in chosen) and fine >= 2 and not against
        return Scale(
            metres,
            scale_name(metres, paper),
            f"from {_in_a_list(witnesses)}" if witnesses else "assumed, as nothing shows the scale",
            sure=bool(belief >= SURE and (borne_out or (measured and len(witnesses) >= 2))),
            rivals=[scale_name(rival, paper)] if rival_belief > _RIVAL else [],
        )

    def _exactly(self, index: int) -> float:
        """A round scale here, if it holds much of the odds, or else what the sharpest cue measured."""
        near = np.flatnonzero(np.abs(self._scales - self._scales[index]) <= SAME)
        top = near[self._odds[near].argmax()]
        if top < len(self._listed) and self._odds[top] > 0.2 * self._belief[index]:
            return self._listed[top].metres
        pinned = [peak for cue in self._cues for peak in cue if abs(peak.centre - self._scales[top]) < _STEP]
        centre = min(pinned, key=lambda peak: peak.spread).centre if pinned else self._scales[top]
        return float(f"{np.exp(centre):.6g}")


def _is_weighty(cue: Cue) -> bool:
    return any(peak.strength >= _LEAST_DISSENT and peak.spread > SAME for peak in cue)


def _in_a_list(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
