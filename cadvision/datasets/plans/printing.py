"""A plan as it goes onto paper: with pens, dashes, solid areas, lettering and dimensions."""

import string
from functools import lru_cache
from pathlib import Path

import numpy as np

from cadvision.datasets.plans import odds
from cadvision.datasets.plans.dice import Dice
from cadvision.geometry.pose import rotation
from cadvision.structures.classes import BACKGROUND
from cadvision.structures.drawing import COLUMNS, Drawing
from cadvision.structures.ragged import groups

_FONTS = (
    "DejaVuSans",
    "DejaVuSans",
    "DejaVuSans-Bold",
    "DejaVuSans-Oblique",
    "DejaVuSerif",
    "STIXGeneral",
    "cmss10",
)
_CAPITAL = 7.3
"""The height of a capital at a font size of 10."""
_PENS = np.array([0.6, 0.8, 1.0, 1.0, 1.3, 1.8])
_MOST_DASHES = 120


def printed(d: Dice, plan: Drawing, pen: float) -> Drawing:
    """What a plotter paints, in metres, with ``pen`` for its usual width.

    A ``filled`` row is a closed ring, and rings of one ``source`` make holes in each other.
    """
    strokes = with_pens(d, plan, pen).take(~plan.filled)
    parts = [_rings(plan.take(plan.filled)), _dashed(d, strokes)]
    if d.chance(odds.LETTERED):
        parts += _notes(d, building_box(plan), pen * d(0.6, 1), plan.layer.max() + 1)
    whole = Drawing.concatenate(parts).numbered()
    none = np.full(len(whole), -1)
    source = np.where(whole.filled, whole.source, whole.source.max() + 1 + whole.id)
    return whole.replace(insert=none, original=none, source=source)


def with_pens(d: Dice, plan: Drawing, pen: float) -> Drawing:
    """One width for all, or one for each layer. Walls are often the heaviest."""
    factors = np.array(d.choices(_PENS, k=plan.layer.max() + 1)) ** d.chance(odds.MANY_PENS)
    width = pen * factors[plan.layer]
    if d.chance(odds.HEAVY_WALLS):
        width[plan.label == plan.classes.names.index("wall")] = pen * d(1.3, 3)
    return plan.replace(width=width * ~plan.filled)


def building_box(plan: Drawing) -> np.ndarray:
    return plan.take(plan.label != BACKGROUND).bounds


def _rings(edges: Drawing) -> Drawing:
    if not len(edges):
        return edges
    ends = edges.ends
    first = np.flatnonzero(np.append(True, np.abs(ends[1:, 0] - ends[:-1, 1]).max(1) > 1e-3))
    last = np.append(first[1:], len(edges))
    vertices = np.insert(ends[:, 0], last, ends[first, 0], axis=0)
    rings = _standing_for(edges, first, vertices, last - first + 1)
    return rings.replace(source=rings.label)


def _dashed(d: Dice, strokes: Drawing) -> Drawing:
    """Swings, and some layers of background, in a broken line type."""
    doors = np.array([name.endswith("door") for name in strokes.classes.names])[strokes.label]
    layers = np.array([d.chance(odds.DASHED_LAYER) for _ in range(strokes.layer.max() + 1)])[strokes.layer]
    swings = doors & strokes.is_arc & d.chance(odds.DASHED_SWINGS)
    period, share = np.where(swings, d(0.04, 0.2), d(0.12, 0.9)), d(0.5, 0.85)
    counts = np.ceil(strokes.lengths / period).clip(max=_MOST_DASHES).astype(np.int64)
    broken = np.flatnonzero((swings | (layers & (strokes.label == BACKGROUND))) & (counts > 2))
    parts = [strokes.take(np.setdiff1d(np.arange(len(strokes)), broken))]
    for members in groups(counts[broken]):
        rows, count = broken[members], counts[broken[members[0]]]
        shares = (np.arange(count)[:, None] + [0, share]).ravel() / (count - 1 + share)
        dashes = strokes.take(rows).points_at(shares)
        parts.append(_standing_for(strokes, rows.repeat(count), dashes, np.full(len(rows) * count, 2)))
    whole = Drawing.concatenate(parts)
    return whole.take(np.argsort(whole.id, kind="stable"))


def _standing_for(drawing: Drawing, rows: np.ndarray, vertices: np.ndarray, counts: np.ndarray) -> Drawing:
    """New chains with the columns of these rows."""
    columns = {name: getattr(drawing, name)[rows] for name in COLUMNS if name != "sweep"}
    return Drawing.from_arrays(
        vertices, counts, layer_names=drawing.layer_names, metres_per_unit=1.0, **columns
    )


def _notes(d: Dice, box: np.ndarray, pen: float, layer: int) -> list[Drawing]:
    """Names and areas over the floor, and chains of dimensions across and beside it."""
    font, height, narrow = d.choice(_FONTS), d(0.12, 0.32), d(0.7, 1.05)
    low, high = np.reshape(box, (2, 2))
    words: list[list[np.ndarray]] = []
    lines = []

    def write(letters: str, count: int, size: float, spot: np.ndarray, angle: float) -> None:
        word = _word(font, "".join(d.choices(letters, k=count)))
        turn = rotation(angle).T * [[size * narrow], [size]]
        words.append([ring @ turn + spot for ring in word])

    for _ in range(min(40, round((high - low).prod() * d(0.01, 0.09)))):
        spot, size = (
            np.array([d(low[0], high[0]), d(low[1], high[1])]),
            height * d.pick(1, 1, 1, 0.6, 1.4, d(1, 2.2)),
        )
        write(
            d.pick(string.ascii_uppercase, string.ascii_lowercase),
            d.randint(2, 9),
            size,
            spot,
            d.pick(0, 0, 0, np.pi / 2),
        )
        if d.chance(0.5):
            write(string.digits + ".m", d.randint(3, 6), size * 0.8, spot - [0, 1.7 * size], 0)
    tick = d(0.04, 0.1)
    for _ in range(d.randint(2, 9) * d.chance(odds.DIMENSIONED)):
        axis = d.randrange(2)
        along, across = np.eye(2)[[axis, 1 - axis]]
        level = d.pick(d(low @ across, high @ across), low @ across - d(0.5, 2), high @ across + d(0.5, 2))
        stops = [
            along * at + across * level
            for at in sorted(d(low[axis], high[axis]) for _ in range(d.randint(2, 8)))
        ]
        for index, stop in enumerate(stops):
            lines += [[stop - tick, stop + tick], [stop - across * 0.15, stop + across * d(0.15, 0.6)]]
            if index:
                lines.append([stops[index - 1], stop])
                middle = (stops[index - 1] + stop) / 2 + (0.06 - 0.12 * axis) * across
                write(string.digits, d.randint(2, 4), height * 0.75, middle, axis * np.pi / 2)
    notes = [Drawing.from_lines(lines, layer=layer, width=pen)]
    if rings := [ring for word in words for ring in word]:
        source = 100 + np.repeat(np.arange(len(words)), list(map(len, words)))
        notes.append(
            Drawing.from_arrays(
                np.vstack(rings), list(map(len, rings)), layer=layer + 1, source=source, filled=True
            )
        )
    return notes


def _word(font: str, letters: str) -> list[np.ndarray]:
    """Outlines with capitals 1 high, about the middle of their base line."""
    rings, left = [], -0.4 * len(letters)
    for letter in letters:
        glyph, advance = _glyph(font, letter)
        rings += [ring + np.array([left, 0]) for ring in glyph]
        left += advance
    return rings


@lru_cache(maxsize=1024)
def _glyph(font: str, letter: str) -> tuple[list[np.ndarray], float]:
    import matplotlib
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import TextPath

    face = FontProperties(fname=Path(matplotlib.get_data_path(), "fonts", "ttf", f"{font}.ttf"))
    rings = [np.asarray(ring) / (3 * _CAPITAL) for ring in TextPath((0, 0), letter, 30, face).to_polygons()]
    return rings, max(ring[:, 0].max() for ring in rings) + 0.1
