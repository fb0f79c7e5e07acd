"""Grown pieces made into the lines and arcs that a drafter drew: squared, met at corners, parted at jambs."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
from scipy.spatial import KDTree

from cadvision.structures.drawing import TURN, Drawing
from cadvision.structures.ragged import expand
from cadvision.tracing.ink import Ink
from cadvision.tracing.moments import as_pairs, cross, dot, unit
from cadvision.tracing.pieces import Pieces

FLATTEST = 0.8  # pixels that an arc must bulge by, or it is a line
WARP = 0.1  # radians: a line on warped paper bends less than this, and an arc more
FEWEST_DOTS = 5  # that make a dotted line
MOST_SKEW = np.radians(8)
SQUARING = 0.45  # pixels that a line's ends may move to make it level or upright
LEAST_SINE = 0.3  # of the angle at which an end is brought to meet another stroke
SQUARE_SINE = 0.93  # of the angle at which an end parts the line that it meets
CRUMB = 7.0  # pixels
SHORTEST_PART, SHORTEST_PARTED = 5.0, 22.0  # pixels
OVERSHOOT = 6.0  # pixels that a stroke may go on beyond the line that it parts, as a sill does
WING_LINE, WING_SHARE = 100.0, 0.08  # pixels of the lines that show a wing, and its share of their length


@dataclass(frozen=True)
class Shapes:
    """Lines and arcs, in complex points.

    Attributes:
        ends: N×2. An arc turns from the first towards +y, by its ``sweep``, which is 0 for a line.
        piece: The grown piece that each came from.
    """

    ends: np.ndarray
    centre: np.ndarray
    sweep: np.ndarray
    width: np.ndarray
    filled: np.ndarray
    piece: np.ndarray

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def chord(self) -> np.ndarray:
        return self.ends[:, 1] - self.ends[:, 0]

    @property
    def radius(self) -> np.ndarray:
        return abs(self.ends[:, 0] - self.centre)

    @property
    def length(self) -> np.ndarray:
        return np.where(self.sweep > 0, self.radius * self.sweep, abs(self.chord))

    def tangents(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The straight line that each follows nearest to its point: a place on it, and its direction."""
        spoke, arc = unit(points - self.centre), self.sweep > 0
        anchor = np.where(arc, self.centre + self.radius * spoke, self.ends[:, 0])
        return anchor, np.where(arc, 1j * spoke, unit(self.chord))

    def drawing(self) -> Drawing:
        arc = self.sweep > 0
        start, end = self.ends.T
        quarter = self.centre + 1j * (start - self.centre)
        vertices = np.stack([start, end, quarter], 1)
        vertices[arc, :2] = np.stack([self.centre, start], 1)[arc]
        counts = 2 + arc
        used = as_pairs(vertices[np.arange(3) < counts[:, None]])
        return Drawing.from_arrays(
            used, counts, self.sweep, width=self.width, filled=self.filled, y_down=True
        )


def fit_shapes(pieces: Pieces, ink: Ink) -> Shapes:
    """Each whole piece's line or arc, without the crumbs that thinning leaves at corners and on specks."""
    first = np.flatnonzero((pieces.owner >= 0) & (np.arange(len(pieces.far)) < pieces.far))
    piece, both = pieces.owner[first], np.c_[first, pieces.far[first]]
    moments, tips = pieces.moments.take(piece), pieces.tips[both]
    mean, direction = moments.mean[:, None], moments.direction()[:, None]
    straight = mean + direction * dot(tips - mean, direction)

    centre, radius, _ = moments.circle()
    backwards = cross(moments.mean - centre, tips[:, 1] - tips[:, 0]) < 0
    spokes = unit(np.where(backwards[:, None], tips[:, ::-1], tips) - centre[:, None])
    sweep = np.angle(spokes[:, 1] * spokes[:, 0].conj()) % TURN
    whole = (pieces.length[piece] > 0.75 * TURN * radius) & (abs(tips[:, 1] - tips[:, 0]) < 4 + ink.pen)
    sweep[whole] = TURN
    arc = pieces.is_arc[piece] & (radius * (1 - np.cos(sweep / 2)) > FLATTEST * (1 + (sweep < WARP)))
    arc &= sweep * radius < 2 * pieces.length[piece] + 30 * pieces.dashes[piece]
    ends = np.where(arc[:, None], centre[:, None] + radius[:, None] * spokes, straight)
    shapes = Shapes(ends, centre, sweep * arc, pieces.width[piece], pieces.filled[piece], piece)

    dashes = pieces.dashes[piece]
    inked = (pieces.length[piece] > 2 * dashes) | (dashes >= FEWEST_DOTS)
    shortest = (
        np.where(arc, 5.0, 2.2) + 0.6 * np.minimum(shapes.width, ink.pen * 2) + pieces.free[both].sum(1)
    )
    return shapes.take(inked & (shapes.length > shortest))


def find_skew(shapes: Shapes) -> float:
    """How far the page is turned: the small angle that most of the long lines keep to its edges."""
    chord = shapes.chord[shapes.sweep == 0]
    angle, weight = np.angle(chord**4) / 4, abs(chord) ** 2
    slight = abs(angle) < MOST_SKEW
    if weight[slight].sum() <= 0.2 * weight.sum():
        return 0.0
    order = np.argsort(angle[slight])
    angle, weight = angle[slight][order], weight[slight][order]
    median = angle[np.searchsorted(weight.cumsum(), weight.sum() / 2)]
    close = abs(angle - median) < np.radians(0.25)
    skew = float(np.average(angle[close], weights=weight[close]))
    return skew if abs(skew) > 1e-4 else 0.0


def reading_angles(shapes: Shapes, skew: float) -> list[float]:
    """The ways that lettering may run: along the page's edges, and along a turned wing of the building."""
    chord = shapes.chord[(shapes.sweep == 0) & (shapes.length > WING_LINE)]
    degrees = np.degrees(np.angle(chord) - skew).round().astype(int) % 90
    lengths = np.bincount(degrees, abs(chord), 90)
    turn = 5 + int(lengths[5:86].argmax())
    turns = [0, turn] if lengths[turn - 1 : turn + 2].sum() > WING_SHARE * lengths.sum() else [0]
    return [skew + float(np.radians(turn - quarter)) for turn in turns for quarter in (0, 90)]


def squared(shapes: Shapes, skew: float) -> Shapes:
    """With the lines that are level or upright as far as the pixels can tell, made exactly so."""
    half, turn = shapes.chord / 2, np.exp(1j * skew)
    axis = turn * np.where(abs(dot(half, turn)) > abs(cross(half, turn)), 1, 1j)
    near = (shapes.sweep == 0) & (abs(cross(half, axis)) < np.minimum(SQUARING, 0.2 * abs(half)))
    ends = shapes.ends.mean(1, keepdims=True) + (axis * dot(half, axis))[:, None] * [-1, 1]
    return replace(shapes, ends=np.where(near[:, None], ends, shapes.ends))


def met(shapes: Shapes, pieces: Pieces, ink: Ink) -> Shapes:
    """With each end brought to the stroke that it runs into, and lines parted where another ends squarely."""
    end, other = _neighbours(shapes, pieces, 3 + ink.solid_width / 2)
    kept = ~_is_crumb(shapes, end // 2, other)
    row, both = np.cumsum(kept) - 1, kept[end // 2] & kept[other]
    shapes, end, other = shapes.take(kept), (2 * row[end // 2] + end % 2)[both], row[other[both]]

    own, tips = end // 2, shapes.ends.ravel()
    is_arc, direction, length = shapes.sweep > 0, unit(shapes.chord), shapes.length
    centres = shapes.centre.repeat(2)
    heading = np.where(is_arc.repeat(2), 1j * unit(tips - centres), direction.repeat(2))
    heading[::2] *= -1
    anchor, tangent = shapes.take(other).tangents(tips[end])
    sine = cross(heading[end], tangent)
    move = cross(anchor - tips[end], tangent) / np.where(abs(sine) > LEAST_SINE, sine, np.nan)
    meeting = tips[end] + move * heading[end]
    along = dot(meeting - anchor, tangent)
    reach = 2.5 + 0.6 * (shapes.width[own] + shapes.width[other]) + shapes.filled[other]
    fits = (move < reach) & (move > -np.minimum(reach / 2, length[own] / 3)) & (shapes.sweep[own] < TURN)
    fits &= is_arc[other] | ((along > -reach) & (along < length[other] + reach))
    chosen = np.flatnonzero(fits)
    chosen = chosen[np.argsort(abs(move[chosen] - 0.7), kind="stable")]
    chosen = chosen[np.unique(end[chosen], return_index=True)[1]]

    moves = np.zeros(len(tips))
    moves[end[chosen]] = move[chosen]
    radius = shapes.radius.repeat(2) + 1e-9
    turned = centres + (tips - centres) * np.exp(1j * moves / radius * np.tile([-1, 1], len(is_arc)))
    ends = np.where(is_arc.repeat(2), turned, tips + moves * heading).reshape(-1, 2)
    sweep = np.minimum(shapes.sweep + is_arc * (moves / radius).reshape(-1, 2).sum(1), TURN)

    stems = (
        (abs(sine) > SQUARE_SINE)
        & (move > -OVERSHOOT)
        & (move < reach)
        & (length[own] + move > SHORTEST_PART)
    )
    stems &= ~is_arc[other] & (length[other] > SHORTEST_PARTED) & (shapes.sweep[own] < TURN)
    stems &= (move < 1) | (move == moves[end])  # and not a line further on, which it never reaches
    return _parted(replace(shapes, ends=ends, sweep=sweep), other[stems], meeting[stems])


def unwarped(shapes: Shapes) -> Shapes:
    """With the arcs that are only lines on warped paper as a few lines."""
    warped = (shapes.sweep > 0) & (shapes.sweep < WARP)
    chords = np.where(warped, np.ceil(shapes.sweep * np.sqrt(shapes.radius / (8 * FLATTEST))), 1).astype(
        np.int64
    )
    row, step = expand(chords)
    parts, warped = shapes.take(row), warped[row]
    turns = np.exp(1j * (parts.sweep / chords[row])[:, None] * (step[:, None] + [0, 1]))
    ends = parts.centre[:, None] + (parts.ends[:, 0] - parts.centre)[:, None] * turns
    return replace(parts, ends=np.where(warped[:, None], ends, parts.ends), sweep=parts.sweep * ~warped)


def _is_crumb(shapes: Shapes, own: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Short shapes that add nothing: they cut off a corner, or lie in a longer neighbour's ink."""
    length = shapes.length
    lesser = (length[own] < CRUMB + 2 * shapes.width[other]) & (length[other] > 1.5 * length[own])
    own, host = own[lesser], shapes.take(other[lesser])
    middle = shapes.ends[own].mean(1)
    anchor, tangent = host.tangents(middle)
    along, slack = dot(middle - anchor, tangent), 0.9 + 0.25 * host.width
    close = (abs(cross(middle - anchor, tangent)) < slack) & (along > -3) & (along < host.length + 3)
    close &= abs(cross(shapes.chord[own], tangent)) < 3 * slack  # a tick stands out from its line
    return np.bincount(own[close], minlength=len(length)) > 0


def _neighbours(shapes: Shapes, pieces: Pieces, reach: float) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of an end and another shape that passes within reach of it."""
    row = np.full(len(pieces.parent), -1)
    row[shapes.piece] = np.arange(len(shapes.piece))
    owner = row[pieces.roots()[pieces.point_piece[::3]]]
    tips = shapes.ends.ravel()
    points = np.r_[pieces.points[::3][owner >= 0], tips]
    owner = np.r_[owner[owner >= 0], np.arange(len(tips)) // 2]
    tree = KDTree(as_pairs(points), balanced_tree=False, compact_nodes=False)
    found = tree.query(as_pairs(tips), 9, distance_upper_bound=reach)[1]
    found = np.sort(np.append(owner, -1)[found], 1)
    end, rank = np.nonzero((np.diff(found, prepend=-1) > 0) & (found != np.arange(len(tips))[:, None] // 2))
    return end, found[end, rank]


def _parted(shapes: Shapes, line: np.ndarray, points: np.ndarray) -> Shapes:
    """Cut lines at these points of theirs.

    A wall's face and the window in it are often one stroke on paper, and only the jamb says where each ends.
    """
    along = dot(points - shapes.ends[line, 0], unit(shapes.chord)[line])
    order = np.lexsort((along, line))
    line, along, points = line[order], along[order], points[order]
    clear = (np.diff(along, prepend=0) > SHORTEST_PART) | (np.diff(line, prepend=-1) > 0)
    clear &= (along > SHORTEST_PART) & (along < shapes.length[line] - SHORTEST_PART)
    line, points = line[clear], points[clear]
    parts = shapes.take(np.sort(np.r_[np.arange(len(shapes.sweep)), line]))
    before = line + np.arange(len(line))
    parts.ends[before, 1] = parts.ends[before + 1, 0] = points
    return parts
