"""From a picture of a drawing to its lines and arcs."""

from typing import NamedTuple

import numpy as np

from cadvision.structures.drawing import Drawing
from cadvision.tracing.ink import Ink, find_ink
from cadvision.tracing.pieces import Pieces
from cadvision.tracing.shapes import Shapes, find_skew, fit_shapes, met, reading_angles, squared, unwarped
from cadvision.tracing.strokes import TINT, Chains, centre_lines, outlines, part_marks
from cadvision.tracing.words import Words, find_words, no_words

MOST_STROKES, MOST_CHAINS = 0.35, 0.03  # to a pixel of the page, beyond which it is noise
MAX_CHAINS = 3_000_000  # on a page of any size, which bounds memory
FEW = 300  # strokes, which are never too many to go on with
LEAST_BARE, LEAST_STRAIGHT = 0.7, 0.1  # shares of the page, and of its strokes' length


class Traced(NamedTuple):
    """What a page shows.

    Attributes:
        drawing: In pixels from the picture's top left corner, so the first pixel's centre is (0.5, 0.5).
        skew: How far the page is turned, in radians from +x towards +y. The drawing is turned with it.
        words: What may be lettering, for ``read_words``. Its strokes are in the drawing too.
        stroke: For each primitive, a number that is equal among the parts of one unbroken line.
    """

    drawing: Drawing
    skew: float
    words: Words
    stroke: np.ndarray


def trace_page(pixels: np.ndarray, lettering: bool = False) -> Traced:
    """Trace H×W grey or H×W×3 RGB bytes, and with ``lettering`` look for words as well.

    A photo of something else, or noise, gives an empty drawing.

    >>> page = np.full((40, 60), 255, np.uint8)
    >>> page[19:22, 10:50] = 0
    >>> line = trace_page(page).drawing
    >>> line.ends[0, :, 1].round(2).tolist(), line.width.round(1).tolist()
    ([20.5, 20.5], [3.0])
    """
    ink = find_ink(pixels)
    marks = part_marks(ink)
    nothing = Traced(Drawing.from_lines([], y_down=True), 0.0, no_words(), np.zeros(0, np.int64))
    if np.count_nonzero(marks.cores) > MOST_STROKES * marks.cores.size:
        return nothing
    chains = Chains.concatenate([centre_lines(marks, ink), outlines(marks, ink)])
    if not 0 < len(chains.counts) < min(MOST_CHAINS * marks.cores.size, MAX_CHAINS):
        return nothing
    del marks
    pieces = Pieces(chains)
    pieces.grow(ink)
    shapes = fit_shapes(pieces, ink)
    if _is_photo(shapes, ink):
        return nothing
    skew = find_skew(shapes)
    parts = unwarped(met(squared(shapes, skew), pieces, ink))
    scale = ink.shrink
    words = find_words(pieces, reading_angles(shapes, skew)) if lettering else no_words()
    words = words._replace(
        centre=(words.centre + 0.5) * scale, length=words.length * scale, height=words.height * scale
    )
    drawing = parts.drawing().transform(scale * np.eye(2), (scale / 2, scale / 2))
    return Traced(drawing, skew, words, parts.piece)


def _is_photo(shapes: Shapes, ink: Ink) -> bool:
    """A plan has long straight lines: many of them, where it is coloured in and shows little bare paper."""
    length = shapes.length
    straight = length[(shapes.sweep == 0) & (length > 12 * ink.solid_width)].sum()
    bare = (ink.smooth[::4, ::4] < TINT * ink.black).mean()
    least = LEAST_STRAIGHT if bare < LEAST_BARE else LEAST_STRAIGHT / 10
    return bool(len(length) > FEW and straight < least * length.sum())
