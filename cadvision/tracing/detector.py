"""Lettering that lines run through, found by a network. It costs too much for all of a very large page."""

import cv2
import numpy as np

from cadvision.tracing.recogniser import detect
from cadvision.tracing.words import Words, no_words

BEST, LEAST = 12.0, 8.5  # pixels of a letter's height in the network's picture
MAX_PIXELS = 3_000_000  # of that picture
LIKELY = 0.3
GROWTH = 1.6  # times a band's area over its perimeter: the margin by which the network shrinks a line's box
LETTER_SHARE = 0.54  # of the grown box's height


def detect_words(pixels: np.ndarray, box: np.ndarray, letter: float, skew: float) -> Words:
    """The lines of lettering within ``box``, whose usual height is ``letter``. None, if it is too large."""
    low = np.clip(box[:2] - 3 * letter, 0, None).astype(int)
    high = (box[2:] + 3 * letter).astype(int) + 1
    part = pixels[low[1] : high[1], low[0] : high[0]]
    if not part.size:
        return no_words()
    scale = min(BEST / letter, 1.5, np.sqrt(MAX_PIXELS / (part.shape[0] * part.shape[1])))
    if scale * letter < min(LEAST, letter):
        return no_words()
    size = np.ceil(np.multiply(part.shape[1::-1], scale)).astype(int)
    small = cv2.resize(part, size.tolist(), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    chance = detect(small if small.ndim == 2 else cv2.cvtColor(small, cv2.COLOR_RGB2GRAY))

    rows = []
    for band in cv2.findContours(
        (chance > LIKELY).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )[0]:
        centre, sides, degrees = cv2.minAreaRect(band)
        (thin, long), angle = np.sort(sides) + 1.5, np.radians(degrees + 90 * (sides[1] > sides[0]))
        if thin < 3:
            continue
        # From the bottom up and from left to right, and square to the page unless it is clearly not.
        angle = (angle - skew + 0.6 * np.pi) % np.pi - 0.6 * np.pi
        square = np.pi / 2 * np.round(angle / (np.pi / 2))
        angle = square if abs(angle - square) < thin / long else angle
        margin = 2 * GROWTH * long * thin / (2 * (long + thin))
        height = LETTER_SHARE * (thin + margin)
        rows.append((*centre, long - thin + height, height, angle + skew))
    table = np.array(rows).reshape(-1, 5)
    centre = low + (table[:, :2] + 0.5) * np.divide(part.shape[1::-1], size)
    return Words(centre, table[:, 2] / scale, table[:, 3] / scale, table[:, 4], np.zeros(len(table), bool))
