"""Text and dimensions as blocks hold them, and where their copies land."""

import math
from collections.abc import Sequence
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
    """

    text: str
    frame: np.ndarray
    layer: int
    tag: str = ""
    is_dimension: bool = False

    def transform(self, matrix: np.ndarray) -> "Note":
        frame = self.frame @ matrix[:3, :3].T
        frame[0] += matrix[:3, 3]
        return self._replace(frame=frame)


def text_width(text: str) -> float:
    """An estimate, in capital heights, since a file names its fonts and does not hold them."""
    wide = 0 if text.isascii() else sum(east_asian_width(letter) in "WF" for letter in text)
    return wide * _WIDE_LETTER_WIDTH + (len(text) - wide) * _LETTER_WIDTH


def lettering_of(
    notes: Sequence[Note], frames: np.ndarray, layers: np.ndarray, inserts: np.ndarray
) -> tuple[list[Text], list[Dimension]]:
    """The copies of ``notes`` that lie in these N×3×2 frames. Those seen edge on are left out."""
    texts, dimensions = [], []
    for note, frame, layer, insert in zip(notes, frames.tolist(), layers.tolist(), inserts.tolist()):
        (x, y), (dx, dy), (up_x, up_y) = frame
        if not (run := math.hypot(dx, dy)):
            continue
        if note.is_dimension:
            dimensions.append(Dimension(note.text, (x - dx, y - dy), (x + dx, y + dy)))
        elif height := abs(dx * up_y - dy * up_x) / run:
            texts.append(Text(note.text, (x, y), height, math.atan2(dy, dx), layer, insert, note.tag))
    return texts, dimensions
