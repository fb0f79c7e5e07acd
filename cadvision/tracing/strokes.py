"""From ink to chains of sub-pixel points: along the middle of each stroke, and round each solid area.

A point is the complex number x + iy, with the first pixel's centre at 0.
"""

from dataclasses import dataclass, fields
from typing import Self

import cv2
import numpy as np

from cadvision.structures.ragged import expand, offsets_of
from cadvision.tracing.ink import Ink
from cadvision.tracing.skeleton import branches, link_pixels, thin

SOLID, TINT = 0.62, 0.16  # shares of black from which an area is solid, and from which it has an outline
MOSTLY = 0.35  # share of an area that must be of the full width
FURROW, FURROWED = 0.12, 0.15  # its depth as a share of black, and the share of an area that may have one
BLOT = 1.9  # times that width, that an area must be long
CORE = 0.95  # share of its blurred surroundings that a stroke's pixel reaches; a valley or a flank does not
SHALLOW, PINHOLE = 0.8, 7  # share of that which a valley reaches, and pixels that it is shorter than
RINGING = 0.14  # share of a nearby stroke's ink that compression may scatter beside it
SPECK, LONGEST_SPECK = 1.7, 16  # times the faintest ink, and pixels, up to which a lone mark is noise
MARGIN = 12  # pixels of paper put round the page, so that no look across a stroke leaves it


@dataclass(frozen=True)
class Chains:
    """Runs of points about a pixel apart, each from a junction or a free end to another.

    Attributes:
        points, width: For each point.
        counts: Points in each chain.
        free: C×2, whether each chain's start and end touch nothing.
        filled: Whether each chain runs round an area.
    """

    points: np.ndarray
    width: np.ndarray
    counts: np.ndarray
    free: np.ndarray
    filled: np.ndarray

    @classmethod
    def concatenate(cls, parts: list[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


@dataclass(frozen=True)
class Marks:
    """The ink, parted by kind. Each is an image with ``MARGIN`` pixels added all round.

    Attributes:
        areas: The amount of ink in whatever is wider than a stroke.
        solid: 1 in the dark ones of those areas, else 0.
        lines: The amount that strokes add to the tint that they lie on.
        cores: 1 in the middle parts of strokes, else 0. Strokes that run together have a gap here.
    """

    areas: np.ndarray
    solid: np.ndarray
    lines: np.ndarray
    cores: np.ndarray


def part_marks(ink: Ink) -> Marks:
    amount = np.pad(ink.smooth, MARGIN)
    dark = int(SOLID * ink.black)
    tints, areas = _opened(amount, ink.solid_width), _opened(amount, ink.solid_width - 1)
    solid = _solid(amount, tints > dark, areas > dark, ink)
    lines = cv2.subtract(amount, np.minimum(tints, dark, out=tints), amount)

    least = cv2.convertScaleAbs(cv2.GaussianBlur(lines, (5, 5), 0), alpha=CORE)
    cv2.max(least, cv2.convertScaleAbs(cv2.dilate(lines, _square(7)), alpha=RINGING), least)
    # A tint's grain and its ragged edge are no strokes.
    grain = ink.faintest + np.minimum(0.35 * np.arange(256), 2 * ink.noise + 2)
    grown = cv2.dilate(tints, _square(3))
    ragged = cv2.subtract(grown, tints, tints)
    cv2.max(
        least, cv2.addWeighted(ragged, 0.5, cv2.LUT(grown, grain.astype(np.uint8), grown), 1, 0, grown), least
    )
    cores = np.greater(lines, least).view(np.uint8)
    # Strokes that all but run together would be traced as a ladder, so short and shallow valleys are filled.
    shallow = np.greater(lines, cv2.convertScaleAbs(least, least, SHALLOW), out=ragged.view(bool)).view(
        np.uint8
    )
    for shape in ((1, PINHOLE), (PINHOLE, 1)):
        shallow &= cv2.morphologyEx(cores, cv2.MORPH_CLOSE, np.ones(shape, np.uint8), grown)
    cores |= shallow
    return Marks(areas, solid, lines, cv2.subtract(cores, cv2.dilate(solid, _square(3), grown), cores))


def _solid(amount: np.ndarray, wide: np.ndarray, nearly: np.ndarray, ink: Ink) -> np.ndarray:
    """1 on the areas that are ``wide``, or ``nearly`` so and wide in good part.

    So a wall at the limit is not an outline here and a stroke there. A blot where strokes meet is no area,
    nor are heavy strokes side by side, which show a furrow between them.
    """
    solid = np.zeros(wide.shape, np.uint8)
    if not wide.any():
        return solid
    for mask in (nearly, wide):
        halved = np.ascontiguousarray(mask[::2, ::2])  # no area is thin enough to slip through
        count, labels, stats, _ = cv2.connectedComponentsWithStats(halved.view(np.uint8))
        inked = np.flatnonzero(halved)
        area = labels.ravel()[inked].astype(np.int64)
        rows, columns = (2 * index for index in np.divmod(inked, halved.shape[1]))
        size = stats[:, cv2.CC_STAT_AREA]
        kept = np.bincount(area, wide[rows, columns], count) > MOSTLY * size
        furrowed = _furrow(amount, rows, columns) > FURROW * ink.black
        kept &= np.bincount(area, furrowed, count) < FURROWED * size
        kept &= 2 * stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(1) >= BLOT * ink.solid_width
        chosen = np.zeros(wide.shape, np.uint8)
        chosen[rows, columns] = kept[area]
        solid |= cv2.dilate(chosen, _square(3), chosen) & mask.view(np.uint8)
    return solid


def _furrow(amount: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """How far the ink at these pixels, or at the next ones, sinks below that on both sides."""
    flat, place = amount.reshape(-1), rows * amount.shape[1] + columns
    depth = np.zeros(len(place), np.int16)
    for step in (1, amount.shape[1]):
        banks = np.minimum(flat[place - 2 * step], flat[place + 2 * step]).astype(np.int16)
        np.maximum(depth, banks - np.minimum(flat[place], flat[place + step]), out=depth)
    return depth


def _opened(amount: np.ndarray, side: int) -> np.ndarray:
    """What is left of the ink where a square of this side must fit into it."""
    eroded = cv2.erode(amount, _square(side), anchor=(side // 2,) * 2)
    return cv2.dilate(eroded, _square(side), eroded, anchor=((side - 1) // 2,) * 2)


def centre_lines(marks: Marks, ink: Ink) -> Chains:
    skeleton = marks.cores.astype(bool)
    rows, columns = thin(skeleton)
    order, counts, free = branches(link_pixels(skeleton, rows, columns), len(rows))
    points, width = _middles((columns + 1j * rows)[order], counts, free, marks, ink)
    chain = expand(counts)[0]

    # Grain and compression leave specks that just pass the threshold. A real hairline that faint goes on.
    speck = free.all(1) & (counts < LONGEST_SPECK)
    speck &= np.bincount(chain, marks.lines[rows, columns][order]) < SPECK * ink.faintest * counts
    # A bump on a heavy stroke's edge sprouts a branch, which never leaves that stroke's ink.
    heaviest = np.zeros(len(rows))
    np.maximum.at(heaviest, order, (np.bincount(chain, width) / counts)[chain])
    ends = order[np.c_[counts.cumsum() - counts, counts.cumsum() - 1]]
    spur = (free.sum(1) == 1) & (counts < 2.5 + 0.6 * heaviest[ends].max(1))
    # An end that only forked into those is free.
    free |= (np.bincount(ends[spur].ravel(), minlength=len(rows)) >= 2)[ends]

    kept = ~speck & ~spur
    points = _evened(points, counts)[kept[chain]] - MARGIN * (1 + 1j)
    return Chains(points, width[kept[chain]], counts[kept], free[kept], np.zeros(kept.sum(), bool))


def _middles(
    pixels: np.ndarray, counts: np.ndarray, free: np.ndarray, marks: Marks, ink: Ink
) -> tuple[np.ndarray, np.ndarray]:
    """The middle of the stroke at each pixel of these chains, and its width."""
    columns = marks.cores.shape[1]
    place, _, across, slant = _crossings(pixels, counts, columns)
    # Each is 2×N: along x and along y.
    run, mass, shift, through = map(
        np.stack, zip(*(_section(marks, place, step, ink) for step in (1, columns)))
    )
    axis = np.where(run.max(0) >= 1.5 * run.min(0) + 1, run.argmin(0), across.imag.astype(int))
    index = np.arange(len(place))
    middles = pixels + np.where(axis, 1j, 1) * shift[axis, index].clip(-1.5, 1.5)
    width = mass[axis, index] * np.where(axis == across.imag, slant, 1) / ink.black

    # Thinning pulls a stroke aside where it meets another. A level or upright one goes straight in.
    chain, step = expand(counts)
    inset = np.where(free[chain], np.inf, np.c_[step, counts[chain] - 1 - step]).min(1)
    clear = ~through[axis, index] & (inset > 0)
    source = _nearest(clear, chain)
    square = clear & (run[1 - axis, index] > 2 * run[axis, index] + 1)
    model = middles[source]
    straight = np.where(axis[source], pixels.real + 1j * model.imag, model.real + 1j * pixels.imag)
    unclear = np.where(square[source] & (inset < ink.solid_width / 2), straight, pixels)
    return np.where(clear, middles, unclear), width[source]


def _section(marks: Marks, place: np.ndarray, step: int, ink: Ink) -> tuple[np.ndarray, ...]:
    """Look both ways from these flat indices until the stroke ends.

    Returns:
        Its pixels, its ink, the way to the middle of that ink, and whether it goes on out of sight.
    """
    lines, cores = marks.lines.reshape(-1), marks.cores.reshape(-1)
    mass, moment = lines[place].astype(np.float32), np.zeros(len(place), np.float32)
    run, through = np.ones(len(place), np.int8), np.zeros(len(place), bool)
    for side in (-1, 1):
        live = np.ones(len(place), bool)
        for distance in range(1, ink.solid_width):
            at = place + side * distance * step
            amount = (lines[at] * live).astype(np.float32)  # so the first pixel of the flank still counts
            mass += amount
            moment += side * distance * amount
            live &= cores[at].view(bool)
            run += live
        through |= live
    return run, mass, moment / mass, through


def _nearest(good: np.ndarray, chain: np.ndarray) -> np.ndarray:
    """For each point, the nearest good one of its chain, or else itself."""
    index = np.arange(len(good))
    before = np.maximum.accumulate(np.where(good, index, 0))
    after = np.minimum.accumulate(np.where(good, index, len(good) - 1)[::-1])[::-1]
    back, on = (np.where(good[k] & (chain[k] == chain), abs(k - index), len(good)) for k in (before, after))
    return np.where(np.minimum(back, on) == len(good), index, np.where(back <= on, before, after))


def outlines(marks: Marks, ink: Ink) -> Chains:
    """The edges of solid areas, and those of tinted ones where no stroke or solid marks them already."""
    solid = marks.solid
    pixels, counts = _contours(solid)
    tinted, tinted_counts = _contours(
        np.greater(marks.areas, int(max(TINT * ink.black, ink.faintest))).view(np.uint8)
    )
    rows, columns = tinted.imag.astype(int), tinted.real.astype(int)
    bare = cv2.dilate(cv2.bitwise_or(solid, marks.cores), _square(7))[rows, columns] == 0
    around = marks.areas[np.add(rows, [[-3], [3], [0], [0]]), np.add(columns, [[0], [0], [-3], [3]])]
    bare &= np.ptp(around, axis=0) > TINT / 2 * ink.black  # a shade fades away, and has no edge
    run = np.cumsum(~bare | (expand(tinted_counts)[1] == 0))[bare]
    run_counts = np.bincount(run)
    long = run_counts >= 3 * ink.solid_width
    pixels, counts = np.r_[pixels, tinted[bare][long[run]]], np.r_[counts, run_counts[long]]

    place, step, across, _ = _crossings(pixels, counts, solid.shape[1])
    profile = marks.areas.reshape(-1)[place + np.arange(-3, 4)[:, None] * step].astype(np.float32)
    rise = abs(np.diff(profile, axis=0)) ** 2
    points = pixels + across * (np.arange(-2.5, 3) @ rise / (rise.sum(0) + 1e-6))
    closed = np.zeros((len(counts), 2), bool)
    return Chains(
        _evened(points, counts) - MARGIN * (1 + 1j), np.zeros(len(points)), counts, closed, ~closed[:, 0]
    )


def _contours(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    found = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    pixels = np.concatenate([np.zeros((0, 1, 2)), *found])[:, 0]
    return pixels[:, 0] + 1j * pixels[:, 1], np.array([len(contour) for contour in found], np.int64)


def _crossings(pixels: np.ndarray, counts: np.ndarray, columns: int) -> tuple[np.ndarray, ...]:
    """How to cross a chain at each pixel, along the nearer axis.

    Returns:
        The pixel's flat index, the step in that index, the same step as a point, and the cosine of its slant.
    """
    before, after = _neighbours(counts, 2)
    tangent = pixels[after] - pixels[before]
    run, rise = abs(tangent.real), abs(tangent.imag)
    level = run >= rise
    place = (pixels.imag * columns + pixels.real).astype(np.int64)
    slant = (np.maximum(run, rise) + 1e-9) / (np.sqrt(run**2 + rise**2) + 1e-9)
    return place, np.where(level, columns, 1), np.where(level, 1j, 1), slant


def _neighbours(counts: np.ndarray, reach: int) -> tuple[np.ndarray, np.ndarray]:
    offsets = offsets_of(counts)
    index = np.arange(offsets[-1])
    first, last = np.repeat(offsets[:-1], counts), np.repeat(offsets[1:] - 1, counts)
    return np.maximum(index - reach, first), np.minimum(index + reach, last)


def _evened(points: np.ndarray, counts: np.ndarray) -> np.ndarray:
    before, after = _neighbours(counts, 1)
    return np.where(after - before == 2, (points[before] + points + points[after]) / 3, points)


def _square(side: int) -> np.ndarray:
    return np.ones((side, side), np.uint8)
