"""All the lettering of a traced page, from the surest boxes to the most doubtful."""

import re
from functools import cached_property

import numpy as np

from cadvision.structures.drawing import Drawing
from cadvision.structures.sheet import Text
from cadvision.tracing.detector import detect_words
from cadvision.tracing.lettering import read_words
from cadvision.tracing.page import Traced
from cadvision.tracing.words import Words, within

FEWEST_WORDS = 3  # that tell the usual height of a letter
MOST_GUESSES = 60  # doubtful boxes that are read on a page with fewer
WIDEST_LETTER = 1.0  # times its height, on average
SIZES = (0.45, 1.8)  # times the usual letter's height, between which a doubtful box is worth reading
_SHAPES = re.compile(r"[\W_0OoQDUIlXx口日回田]")  # what rows of basins, boxes and crosses are read as


class PageLettering:
    """Reads the plain words at once, so that their strokes can be set aside, and the rest when asked."""

    def __init__(self, pixels: np.ndarray, traced: Traced) -> None:
        self._pixels, self._traced = pixels, traced
        self._plain, self._read = self._found(traced.words.take(traced.words.plain))

    def other_strokes(self) -> Drawing:
        """The drawing without the words. Chairs in a row look like one, so only reading them can tell."""
        convincing = np.array([any(map(_is_convincing, texts)) for texts in self._read], bool)
        characters = np.array([sum(len(text.text) + 1 for text in texts) for texts in self._read])
        convincing &= (
            self._plain.length < WIDEST_LETTER * characters * self._plain.height
        )  # so it holds no more
        drawing, stroke = self._traced.drawing, self._traced.stroke
        points = drawing.points_at(np.linspace(0, 1, 4)) @ [1, 1j]
        outside = ~within(self._plain.take(convincing), points)
        return drawing.take(np.isin(stroke, stroke[outside])).numbered()

    @cached_property
    def texts(self) -> list[Text]:
        drawing, skew, words, _ = self._traced
        if not len(drawing):
            return []
        known, read = self._plain, self._read
        doubtful = words.take(~words.plain)
        if len(read) >= FEWEST_WORDS:
            letter = float(np.median(known.height))
            size = doubtful.height / letter
            doubtful = doubtful.take((size > SIZES[0]) & (size < SIZES[1]))
        else:
            letter = max(max(self._pixels.shape) / 100, 10)
            doubtful = doubtful.take(np.arange(len(doubtful.height)) < MOST_GUESSES)
        for boxes in (detect_words(self._pixels, drawing.bounds, letter, skew), doubtful):
            covered = within(known, boxes.spine()[:, :1]) & within(known, boxes.spine()[:, -1:])
            more, more_read = self._found(boxes.take(~covered))
            known, read = _without_repeats(Words(*map(np.concatenate, zip(known, more))), read + more_read)
        return [text for texts in read for text in texts]

    def _found(self, words: Words) -> tuple[Words, list[list[Text]]]:
        read = read_words(self._pixels, words)
        return words.take(np.array([bool(texts) for texts in read], bool)), [texts for texts in read if texts]


def _is_convincing(text: Text) -> bool:
    return len(set(_SHAPES.sub("", text.text))) >= 2 or bool(re.fullmatch(r"[1-9][0.,]*0", text.text))


def _without_repeats(words: Words, read: list[list[Text]]) -> tuple[Words, list[list[Text]]]:
    """Of two readings of one place keep the earlier, unless the later holds it and more of the same word."""
    plain = ["".join(text.text for text in texts).replace(" ", "") for texts in read]
    kept = np.ones(len(read), bool)
    for first, second in words.overlaps().tolist():
        if kept[first] and kept[second]:
            fuller = plain[first] in plain[second] and plain[first] != plain[second]
            alike = words.height[second] < 1.5 * words.height[first]
            kept[first if fuller and alike else second] = False
    return words.take(kept), [texts for texts, keep in zip(read, kept) if keep]
