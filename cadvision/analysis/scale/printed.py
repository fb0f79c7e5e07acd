"""Cues from printed dimensions and areas, which are exact."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from cadvision.analysis.notation import Length, printed_length
from cadvision.analysis.scale.cue import Cue, Peak, clusters, counted
from cadvision.analysis.takeoff.room_words import split_area
from cadvision.geometry.lettered_spans import Lines, areas_around, spans_beside
from cadvision.structures.sheet import Sheet, Text
from cadvision.structures.units import METRES

_BARE_UNITS = {"mm": (0, -2.5), "cm": (-0.3, -1.5), "m": (-3.0, 0), "in": (-2.0, -2.5), "ft": (-3.0, -2.0)}
"""The logarithm of how likely a figure without a unit is in each: if it is whole, and if it has decimals."""
_USUAL_DIMENSION, _DIMENSION_SPREAD = 2.0, 1.0  # metres; of the logarithm of a sheet's median
_MOST_TEXTS = 1500
_LEAST_SPREAD = 0.004


def dimensions(sheet: Sheet, lines: Lines) -> Cue:
    """From the file's own dimensions, and from figures that stand beside a line between two ticks."""
    measured = [
        (length, dimension.length, 0.0)
        for dimension in sheet.dimensions
        if dimension.length > 0 and (length := printed_length(dimension.text))
    ]
    figures = [(text, length) for text in _sample(sheet.texts) if (length := printed_length(text.text))]
    spans = spans_beside([text for text, _ in figures], lines)
    measured += [(figures[row][1], span, 0.1 * figures[row][0].height) for row, span in spans]
    by_style: dict[tuple[float | None, bool], list] = defaultdict(list)
    for row in measured:
        by_style[row[0].unit, row[0].unit is None and row[0].step < 1].append(row)
    return [peak for style, rows in by_style.items() for peak in _dimension_peaks(*style, rows)]


def _dimension_peaks(unit: float | None, decimal: bool, measured: list[tuple[Length, float, float]]) -> Cue:
    """``measured`` holds what is printed, the length that is drawn, and how far that may be out."""
    value, step, span, slack = np.array([(p.value, p.step, *drawn) for p, *drawn in measured]).T
    ratio, error = np.log(value / span), 0.005 + step / 2 / value + slack / span
    useful = error < 0.04
    value, ratio, error, held = value[useful], ratio[useful], error[useful], slack[useful] == 0
    peaks = []
    for rows in clusters(ratio, error, 3):
        # A symbol with a figure in it repeats one ratio, and among many figures a few agree by chance.
        proof = len(np.unique(value[rows])) - 1 + 2 * held[rows].any() - 3 * error[~held].sum()
        if proof < 1:
            continue
        strength = min(4 + 2 * proof, 13) + np.log(len(rows) / (len(rows) if not peaks else peaks[0][1]))
        centre = np.quantile(ratio[rows], 0.5, weights=error[rows] ** -2.0, method="inverted_cdf")
        peaks.append((centre, len(rows), strength, np.median(value[rows]), error[rows].min()))
    return [
        Peak(
            centre + np.log(metres),
            max(_LEAST_SPREAD, error / 2),
            strength + odds,
            counted(n, "dimension"),
            True,
        )
        for centre, n, strength, typical, error in peaks
        for metres, odds in ([(unit, 0.0)] if unit else _units_of(typical, decimal))
        if strength + odds > 1
    ]


def _units_of(typical: float, decimal: bool) -> list[tuple[float, float]]:
    """Each unit that bare figures may be in, with the logarithm of its odds against the likeliest."""
    metres = np.array([METRES[name] for name in _BARE_UNITS])
    unusual = np.log(metres * typical / _USUAL_DIMENSION) / _DIMENSION_SPREAD
    odds = np.array([pair[decimal] for pair in _BARE_UNITS.values()]) - unusual**2 / 2
    return list(zip(metres.tolist(), (odds - odds.max()).tolist()))


def areas(sheet: Sheet, lines: Lines) -> Cue:
    """From the areas printed in rooms that are plain rectangles."""
    labels = [
        (text, area) for text in _sample(sheet.texts) if (area := split_area(text.text, imperial=False)[1])
    ]
    measured = np.reshape(areas_around([text for text, _ in labels], lines), (-1, 2))
    stated = np.array([area for _, area in labels])[measured[:, 0].astype(int)]
    ratio = np.log(stated / measured[:, 1]) / 2
    return [
        Peak(np.median(ratio[rows]), 0.008, min(2 + 2 * proof, 9), counted(len(rows), "printed area"), True)
        for rows in clusters(ratio, 0.006, 1)
        if (proof := len(np.unique(stated[rows])) - 1 - 0.04 * len(ratio)) >= 1
    ]


def _sample(texts: Sequence[Text]) -> Sequence[Text]:
    figures = [text for text in texts if text.height > 0 and any(map(str.isdigit, text.text))]
    return figures[:: len(figures) // _MOST_TEXTS + 1]
