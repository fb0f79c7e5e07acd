"""Where a page has lettering: rows of small marks of one height. Finding them takes no network."""

from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import KDTree

from cadvision.geometry.groups import components, dense_ids, group_boxes
from cadvision.structures.ragged import expand
from cadvision.tracing.moments import as_pairs
from cadvision.tracing.pieces import Pieces

TOUCHING = 2.5  # pixels between the ends of pieces that belong to one mark
LOWEST, TALLEST = 5.0, 130.0  # pixels, of a letter
LETTER_GAP, MARK_GAP = 1.0, 0.4  # letter heights to the next letter, and to a comma or an inch sign
UNEVEN = 1.75  # greatest ratio of the heights of neighbouring letters
NEIGHBOURS = 5


class Words(NamedTuple):
    """N lines of lettering, as boxes.

    Attributes:
        centre: N×2.
        length, height: Along and across the line.
        angle: The likelier direction of reading, in radians from +x towards +y. It may be the opposite one.
        plain: Whether it stands free and has the looks of a word. The rest is mostly something else.
    """

    centre: np.ndarray
    length: np.ndarray
    height: np.ndarray
    angle: np.ndarray
    plain: np.ndarray

    def take(self, rows: np.ndarray) -> "Words":
        return Words(*(column[rows] for column in self))

    def spine(self) -> np.ndarray:
        """N×3 complex points: in the first letter, in the middle and in the last letter."""
        half = (self.length - self.height).clip(0.1) / 2 * np.exp(1j * self.angle)
        return (self.centre @ [1, 1j])[:, None] + half[:, None] * [-1, 0, 1]

    def overlaps(self) -> np.ndarray:
        """P×2 rows, in rising order, where one's centre lies in the other's box."""
        ends = as_pairs(self.spine()[:, ::2])
        boxes = shapely.buffer(shapely.linestrings(ends), self.height / 2, cap_style="square")
        pairs = shapely.STRtree(boxes).query(shapely.points(self.centre), "within").T
        return np.unique(np.sort(pairs[pairs[:, 0] != pairs[:, 1]]), axis=0)


class _Marks(NamedTuple):
    """Groups of touching pieces that are small enough to be letters.

    Attributes:
        tips, owner, width: For each end of their pieces: where it is, its mark and its stroke's width.
        free: Whether a mark touches no long line.
        length, parts, bends: Of each mark: its strokes' length, its pieces and how many of them are in arcs.
    """

    tips: np.ndarray
    owner: np.ndarray
    width: np.ndarray
    free: np.ndarray
    length: np.ndarray
    parts: np.ndarray
    bends: np.ndarray


class _Rows(NamedTuple):
    """The rows that marks form along one direction.

    Attributes:
        row: For each mark.
        box: Of each row, along and across that direction.
        merit: How closely and how many marks line up; 0 for what cannot be lettering.
        plain: As in ``Words``.
    """

    row: np.ndarray
    box: np.ndarray
    merit: np.ndarray
    plain: np.ndarray


def find_words(pieces: Pieces, angles: list[float]) -> Words:
    """What may be lettering along these directions, the likeliest first."""
    marks = _small_marks(pieces)
    if not len(marks.free):
        return no_words()
    readings = [_rows(marks, angle) for angle in angles]
    # Lines of text stack into columns too, so each mark sides with the best of its rows.
    merits = np.array([rows.merit[rows.row] for rows in readings])
    found = []
    for angle, rows, merit in zip(angles, readings, merits):
        support = np.bincount(rows.row, merit >= merits.max(0)) / np.bincount(rows.row)
        kept = (rows.merit > 0) & (support > 0.5)
        low, high = rows.box[kept, :2], rows.box[kept, 2:]
        centre = as_pairs((low + high) @ [0.5, 0.5j] * np.exp(1j * angle))
        found.append((centre, *(high - low).T, np.full(len(low), angle), rows.plain[kept], rows.merit[kept]))
    *columns, merit = map(np.concatenate, zip(*found))
    return Words(*columns).take(np.argsort(-merit))


def no_words() -> Words:
    return Words(np.zeros((0, 2)), np.zeros(0), np.zeros(0), np.zeros(0), np.zeros(0, bool))


def _small_marks(pieces: Pieces) -> _Marks:
    tips, root = pieces.tips.reshape(-1, 2), pieces.roots()
    first, second = (
        KDTree(as_pairs(pieces.tips), balanced_tree=False).query_pairs(TOUCHING, output_type="ndarray").T // 2
    )
    whole = components(len(root), first, second)
    large = _sides(tips, whole)[whole] > TALLEST
    # Lettering often touches a dimension line or a wall, and is what remains of the mark without those.
    long = large & (pieces.length[root] > 15 + 10 * pieces.width[root])
    joined = ~long[first] & ~long[second]
    mark = components(len(root), first[joined], second[joined])
    kept = np.flatnonzero(~long & (_sides(tips, mark)[mark] < 3 * TALLEST))
    mark = dense_ids(mark[kept])
    return _Marks(
        tips[kept].ravel(),
        mark.repeat(2),
        pieces.width[root[kept]].repeat(2),
        np.bincount(mark, large[kept]) == 0,
        np.bincount(mark, abs(tips[kept, 1] - tips[kept, 0])),
        np.bincount(mark),
        np.bincount(mark, pieces.is_arc[root[kept]]),
    )


def _sides(tips: np.ndarray, group: np.ndarray) -> np.ndarray:
    """The longer side of the box around each group of pieces."""
    corners = as_pairs(tips.ravel())
    box = group_boxes(np.c_[corners, corners], group.repeat(2))
    return (box[:, 2:] - box[:, :2]).max(1)


def _rows(marks: _Marks, angle: float) -> _Rows:
    corners, half = as_pairs(marks.tips * np.exp(-1j * angle)), marks.width.clip(1, 5)[:, None] / 2
    box = group_boxes(np.c_[corners - half, corners + half], marks.owner)
    wide, tall = (box[:, 2:] - box[:, :2]).T
    middle = (box[:, 1] + box[:, 3]) / 2
    lefts, rights = np.c_[box[:, 0], middle], np.c_[box[:, 2], middle]
    after = KDTree(lefts, balanced_tree=False).query(rights, NEIGHBOURS, distance_upper_bound=TALLEST)[1]
    a, rank = np.nonzero(after < len(box))
    a, b = np.c_[a, after[a, rank]][a != after[a, rank]].T
    big, small = np.where(tall[a] >= tall[b], [a, b], [b, a])
    even = tall[big] < UNEVEN * tall[small]

    def gaps(boxes: np.ndarray) -> np.ndarray:
        return (np.maximum(boxes[a, 0], boxes[b, 0]) - np.minimum(boxes[a, 2], boxes[b, 2])) / tall[big]

    # Punctuation lengthens the letter beside it, and so bridges the gap that it stands in.
    beside = ~even & (gaps(box) < MARK_GAP) & (abs(middle[a] - middle[b]) < 0.7 * tall[big])
    beside &= wide[small] < 0.7 * tall[big]
    reach = box.copy()
    np.minimum.at(reach[:, 0], big[beside], box[small[beside], 0])
    np.maximum.at(reach[:, 2], big[beside], box[small[beside], 2])
    overlap = np.minimum(box[a, 3], box[b, 3]) - np.maximum(box[a, 1], box[b, 1])
    gap = gaps(reach)
    linked = even & (gap < LETTER_GAP) & (overlap > np.where(gap < MARK_GAP, 0.35, 0.75) * tall[small])
    framed = (box[big, :2] < box[small, :2]).all(1) & (box[big, 2:] > box[small, 2:]).all(1)
    linked &= ~(framed & (wide[big] > 1.3 * tall[big]))  # a tag's frame is no letter of its word
    # Nor is the side of a large frame, or an extension line: a bar that hangs on a line and stands taller.
    linked &= marks.free[big] | (wide[big] > 0.25 * tall[big]) | (tall[big] < 1.3 * tall[small])
    row = components(len(box), a[linked], b[linked])

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(row, values)

    count, span = np.bincount(row), group_boxes(reach, row)
    length, height = (span[:, 2:] - span[:, :2]).T
    covered, free = np.minimum(total(wide) / length, 1), total(marks.free) / count
    busy = total(marks.length) / length  # 1 for a line, 2 or more for letters
    level = total(tall * wide) / total(wide) / height
    likely = (height > LOWEST) & (height < TALLEST) & (level > 0.6) & (busy > 1.3) & (busy < 7)
    likely &= (length > np.where(count > 1, 0.7, 1.25) * height) & (total(marks.parts) >= 5)
    likely &= (total(marks.bends) > 0) | (free > 0.5)
    merit = likely * np.sqrt(count * length / height) * level**2 * covered

    # Chairs and basins stand in rows too, but they are all alike, and thinly drawn for their size.
    def varies(values: np.ndarray) -> np.ndarray:
        mean = total(values) / count
        return total(abs(values - mean[row])) / count > 0.07 * mean

    pen = np.bincount(row[marks.owner], marks.width) / np.bincount(row[marks.owner])  # 0 for bold outlines
    plain = likely & (count >= 3) & (free > 0.6) & varies(marks.length) & ((pen > 0.04 * height) | (pen < 1))
    return _Rows(row, span, merit, plain & (total(wide) < 1.3 * total(tall)))


def within(words: Words, points: np.ndarray) -> np.ndarray:
    """Whether each row of N×K complex points lies in the nearest word's box, and is as short as a letter."""
    if not len(words.angle) or not len(points):
        return np.zeros(len(points), bool)
    centre, direction = words.centre @ [1, 1j], np.exp(1j * words.angle)
    word, step = expand(np.ceil(words.length / words.height).astype(np.int64) + 1)
    spine = centre[word] + direction[word] * (step * words.height[word] - words.length[word] / 2)
    near = word[KDTree(as_pairs(spine)).query(as_pairs(points.mean(1)))[1]][:, None]
    local = (points - centre[near]) * direction[near].conj()
    slack = 1 + 0.15 * words.height[near]
    inside = (abs(local.real) < words.length[near] / 2 + 1) & (
        abs(local.imag) < words.height[near] / 2 + slack
    )
    return inside.all(1) & (abs(points[:, -1] - points[:, 0]) < 2 * words.height[near[:, 0]])
