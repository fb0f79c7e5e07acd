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
CORE = 0.95  # share of its blurred surroundings that a stroke's pixel reaches; a valley or a flank does not
RINGING = 0.14  # share of a nearby stroke's ink that compression may scatter beside it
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
        lines: The amount that strokes add to that.
        cores: 1 in the middle parts of strokes, else 0. Strokes that run together have a gap here.
    """

    areas: np.ndarray
    lines: np.ndarray
    cores: np.ndarray


def part_marks(ink: Ink) -> Marks:
    amount = cv2.copyMakeBorder(ink.smooth, *[MARGIN] * 4, cv2.BORDER_CONSTANT, value=0)
    areas = cv2.morphologyEx(amount, cv2.MORPH_OPEN, _square(ink.solid_width))
    lines = cv2.subtract(amount, areas, amount)
    least = cv2.convertScaleAbs(cv2.GaussianBlur(lines, (5, 5), 0), alpha=CORE)
    cv2.max(least, cv2.convertScaleAbs(cv2.dilate(lines, _square(7)), alpha=RINGING), least)
    # An area's own grain and its ragged edge are no strokes, and nothing shows on a solid one.
    levels = np.arange(256)
    floor = np.where(
        levels > SOLID * ink.black, 255, ink.faintest + np.minimum(0.35 * levels, 0.2 * ink.black)
    )
    cv2.max(least, cv2.LUT(cv2.dilate(areas, _square(3)), floor.astype(np.uint8)), least)
    return Marks(areas, lines, np.greater(lines, least).view(np.uint8))


def centre_lines(marks: Marks, ink: Ink) -> Chains:
    skeleton = marks.cores.astype(bool)
    rows, columns = thin(skeleton)
    edges = link_pixels(skeleton, rows, columns)
    degree = np.bincount(edges.ravel(), minlength=len(rows))
    order, counts = branches(edges, degree)
    offsets = offsets_of(counts)
    free = degree[order[np.c_[offsets[:-1], offsets[1:] - 1]]] < 2
    pixels = (columns + 1j * rows)[order]
    place, step, across, slant = _crossings(pixels, counts, skeleton.shape[1])

    lines, cores = marks.lines.reshape(-1), marks.cores.reshape(-1)
    mass, moment = lines[place].astype(np.float32), np.zeros(len(place), np.float32)
    for side in (-1, 1):
        live = np.arange(len(place))
        for distance in range(1, min(ink.solid_width, MARGIN)):
            at = place[live] + side * distance * step[live]
            amount = lines[at].astype(np.float32)
            mass[live] += amount
            moment[live] += side * distance * amount
            live = live[cores[at] > 0]  # so the first pixel of the flank still counts
    points = pixels + across * (moment / mass).clip(-1, 1)
    width = mass * slant / ink.black
    return Chains(
        _evened(points, counts) - MARGIN * (1 + 1j), width, counts, free, np.zeros(len(counts), bool)
    )


def outlines(marks: Marks, ink: Ink) -> Chains:
    """The edges of solid areas, and those of tinted ones where no stroke or solid marks them already."""
    solid = np.greater(marks.areas, int(SOLID * ink.black)).view(np.uint8)
    pixels, counts = _contours(solid)
    tinted, tinted_counts = _contours(
        np.greater(marks.areas, int(max(TINT * ink.black, ink.faintest))).view(np.uint8)
    )
    rows, columns = tinted.imag.astype(int), tinted.real.astype(int)
    bare = cv2.dilate(cv2.bitwise_or(solid, marks.cores), _square(7))[rows, columns] == 0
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
