"""Cues from printed dimensions and areas, which are exact."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cadvision.analysis.notation import Length, printed_length, printed_sides
from cadvision.analysis.scale.cue import Cue, Peak, clusters, counted
from cadvision.analysis.takeoff.room_words import split_area
from cadvision.geometry.lettered_spans import Lines, rectangles_around, spans_beside
from cadvision.structures.sheet import Sheet, Text
from cadvision.structures.units import METRES

_BARE_UNITS = {"mm": (0, -2.5), "cm": (-0.3, -1.5), "m": (-3.0, 0), "in": (-2.0, -2.5), "ft": (-3.0, -2.0)}
"""The logarithm of how likely a figure without a unit is in each: if it is whole, and if it has decimals."""
_USUAL_DIMENSION, _DIMENSION_SPREAD = 2.0, 1.0  # metres; of the logarithm of a sheet's median
_MOST_TEXTS = 1500
_LEAST_SPREAD, _ROOM_ERROR = 0.004, 0.006
_BACKGROUND = 0.3
"""Chance is judged by how many ratios lie this near to a cluster, in their logarithm."""


def dimensions(sheet: Sheet, lines: Lines) -> Cue:
    """From the file's own dimensions, and from figures that stand beside a line between two ticks."""
    figures = [(text, length) for text in _sample(sheet.texts) if (length := printed_length(text.text))]
    measured = [
        _Measured(row, figures[row][1], span, 0.1 * figures[row][0].height)
        for row, span in spans_beside([text for text, _ in figures], lines)
    ]
    measured += [
        _Measured(row, length, dimension.length, 0.0)
        for row, dimension in enumerate(sheet.dimensions, len(figures))
        if dimension.length > 0 and (length := printed_length(dimension.text))
    ]
    by_style: dict[tuple[float | None, bool], list[_Measured]] = defaultdict(list)
    for row in measured:
        by_style[row.printed.unit, row.printed.unit is None and row.printed.step < 1].append(row)
    return [peak for style, rows in by_style.items() for peak in _dimension_peaks(*style, rows)]


class _Measured(NamedTuple):
    """A figure, a length that it may stand for, and how far that may be out; 0 for a file's own dimension."""

    figure: int
    printed: Length
    span: float
    slack: float


def _dimension_peaks(unit: float | None, decimal: bool, measured: list[_Measured]) -> Iterator[Peak]:
    table = np.array(
        [(row.figure, row.printed.value, row.printed.step, row.span, row.slack) for row in measured]
    )
    figure, value, step, span, slack = table.T
    # Round figures were mostly drawn round, so a whole last digit is seldom all lost.
    error = 0.005 + np.minimum(step / 2 / value, 0.02) + slack / span
    useful = (error < 0.045) & ((value > 9) | (step < 1) | bool(unit))
    figure, value, ratio, error, held = (
        a[useful] for a in (figure, value, np.log(value / span), error, slack == 0)
    )
    most = 0
    spent = np.zeros(len(figure), bool)  # A figure that has several spans stands for one of them.
    for rows in clusters(ratio, error, 3):
        most = max(most, len(rows))
        if len(rows) < most and not len(rows := rows[~spent[rows]]):
            continue
        spent |= np.isin(figure, figure[rows])
        count, share = len(np.unique(figure[rows])), len(np.unique(figure[rows])) / len(np.unique(figure))
        proof = _proof(ratio, rows, error[rows].mean(), count, value) + 2 * held[rows].any()
        if proof < (0.5 if unit else 1.2):
            continue
        centre = np.quantile(ratio[rows], 0.5, weights=error[rows] ** -2.0, method="inverted_cdf")
        spread, strength = (
            max(_LEAST_SPREAD, error[rows].min() / 2),
            min(5 + 1.5 * proof, 13) + 2 * np.log(share),
        )
        for metres, odds in [(unit, 0.0)] if unit else _units_of(np.median(value[rows]), decimal):
            if strength + odds > 1:
                yield Peak(
                    centre + np.log(metres), spread, strength + odds, counted(count, "dimension"), proof >= 2
                )


def _proof(ratio: np.ndarray, rows: np.ndarray, reach: float, count: int, value: np.ndarray) -> float:
    """About how many independent figures agree in these rows, beyond those that would by chance."""
    around = (np.abs(ratio - np.median(ratio[rows])) < _BACKGROUND).sum() - len(rows)
    chance = max(around, 0) * reach / _BACKGROUND
    distinct = len(np.unique(value[rows]))
    return float(min(distinct + np.log2(count / distinct) / 2, count - chance - 3 * np.sqrt(chance)))


def _units_of(typical: float, decimal: bool) -> list[tuple[float, float]]:
    """Each unit that bare figures may be in, with the logarithm of its odds against the likeliest."""
    metres = np.array([METRES[name] for name in _BARE_UNITS])
    unusual = np.log(metres * typical / _USUAL_DIMENSION) / _DIMENSION_SPREAD
    odds = np.array([pair[decimal] for pair in _BARE_UNITS.values()]) - unusual**2 / 2
    return list(zip(metres.tolist(), (odds - odds.max()).tolist()))


def areas(sheet: Sheet, lines: Lines) -> Cue:
    """From the areas printed in plain rectangles. Lines beyond the nearest would be the walls' far faces."""
    labels = [(text, area) for text in _sample(sheet.texts) if (area := split_area(text.text, False)[1])]
    label, width, depth = rectangles_around([text for text, _ in labels], lines, 1).T
    stated = np.array([area for _, area in labels])[label.astype(int)]
    return _room_peaks(label, stated, width * depth, "printed area", least=2.5)


def room_sizes(sheet: Sheet, lines: Lines) -> Cue:
    """From labels such as ``11' x 10'``, in a rectangle of those proportions."""
    labels = [(text, sides) for text in _sample(sheet.texts) if (sides := printed_sides(text.text))]
    found = rectangles_around([text for text, _ in labels], lines, 3)
    stated = np.sort(np.reshape([sides for _, sides in labels], (-1, 2))[found[:, 0].astype(int)])
    alike = np.ptp(np.log(stated / np.sort(found[:, 1:])), axis=1) < 0.015
    return _room_peaks(
        found[alike, 0], stated[alike].prod(1), found[alike, 1:].prod(1), "room size", least=1.5
    )


def _room_peaks(label: np.ndarray, stated: np.ndarray, drawn: np.ndarray, thing: str, least: float) -> Cue:
    ratio, peaks = np.log(stated / drawn) / 2, []
    for rows in clusters(ratio, _ROOM_ERROR, 2):
        count = len(np.unique(label[rows]))
        if (proof := _proof(ratio, rows, _ROOM_ERROR, count, stated)) >= least:
            strength = min(3 + 1.5 * proof, 9)
            peaks.append(Peak(np.median(ratio[rows]), 0.008, strength, counted(count, thing), proof >= 3))
    return peaks


def _sample(texts: Sequence[Text]) -> Sequence[Text]:
    figures = [text for text in texts if text.height > 0 and any(map(str.isdigit, text.text))]
    return figures[:: len(figures) // _MOST_TEXTS + 1]
