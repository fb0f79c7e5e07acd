"""Text and dimensions as blocks hold them, and where their copies land."""

import math
from typing import NamedTuple
from unicodedata import east_asian_width

import numpy as np

from cadvision.structures.sheet import Dimension, Text

_LETTER_WIDTH, _WIDE_LETTER_WIDTH = 0.8, 1.2
"""Over the height of a capital: between Arial and CAD's stroke fonts. Wide letters are those of East Asia."""


class Note(NamedTuple):
    """A line of text or a dimension.

    Attributes:
        frame: 3×3, in rows: its middle, the way that it runs, and upwards by the height of a capital.
            A dimension runs from its middle to its end.
        after: How many primitives and placements its block had when it was written.
    """

    text: str
    frame: np.ndarray
    layer: int
    tag: str = ""
    is_dimension: bool = False
    after: tuple[int, int] = (0, 0)

    def transform(self, matrix: np.ndarray) -> "Note":
        frame = self.frame @ matrix[:3, :3].T
        frame[0] += matrix[:3, 3]
        return self._replace(frame=frame)


def text_width(text: str) -> float:
    """An estimate, in capital heights, since a file names its fonts and does not hold them."""
    wide = 0 if text.isascii() else sum(east_asian_width(letter) in "WF" for letter in text)
    return wide * _WIDE_LETTER_WIDTH + (len(text) - wide) * _LETTER_WIDTH


class Notes(NamedTuple):
    """The copies of notes in a drawing, as columns.

    Attributes:
        frames: N×3×2, as in ``Note``.
        insert: As in ``Drawing``.
        instance, order: As in ``Scene``.
    """

    originals: np.ndarray
    frames: np.ndarray
    layer: np.ndarray
    insert: np.ndarray
    instance: np.ndarray
    order: np.ndarray

    def take(self, rows: np.ndarray) -> "Notes":
        return Notes(*(column[rows] for column in self))

    def lettering(self) -> tuple[list[Text], list[Dimension]]:
        """Those that are seen edge on are left out."""
        texts, dimensions = [], []
        for note, frame, layer, insert in zip(*(column.tolist() for column in self[:4])):
            (x, y), (dx, dy), (up_x, up_y) = frame
            if not (run := math.hypot(dx, dy)):
                continue
            if note.is_dimension:
                dimensions.append(Dimension(note.text, (x - dx, y - dy), (x + dx, y + dy)))
            elif height := abs(dx * up_y - dy * up_x) / run:
                texts.append(Text(note.text, (x, y), height, math.atan2(dy, dx), layer, insert, note.tag))
        return texts, dimensions
