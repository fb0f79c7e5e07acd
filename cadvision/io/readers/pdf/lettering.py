"""Reading the lettering that a page holds as strokes, as outlines, or in a font that hides its meaning."""

import cmath
from collections.abc import Callable, Sequence

import cv2
import numpy as np
import shapely

from cadvision.geometry.plots import Unplotted
from cadvision.geometry.plots.chains import as_complex, as_pairs
from cadvision.structures.drawing import Drawing
from cadvision.structures.ragged import groups
from cadvision.structures.sheet import Text
from cadvision.tracing.lettering import END, LETTER, LONGEST, MAX_STRIP_PIXELS, read_words
from cadvision.tracing.words import Words

_FINE = 2  # pixels that are drawn for each one of the network's
_PEN = 3  # of the network's pixels, whatever the plot's pen was
_SHIFT = 4  # bits of OpenCV's coordinates that lie behind the point
_MAX_SIDE = 8000


def read_drawn(found: Unplotted, layer_of: np.ndarray, known: Sequence[Text]) -> list[Text]:
    """Each line is drawn by itself, so nothing crosses it. Lines with a ``known`` text on them are passed."""
    lines, texts, budget = found.lettering, [], MAX_STRIP_PIXELS
    centres = shapely.STRtree(shapely.points(np.reshape([text.centre for text in known], (-1, 2))))
    told = centres.query(shapely.points(as_pairs(lines.centre)), "dwithin", lines.height / 2)[0]
    readings: dict[bytes, list[Text]] = {}
    for line, rows in enumerate(groups(lines.line)):
        columns = LETTER * lines.length[line] / lines.height[line]
        if line in told or columns > min(budget, LONGEST):
            continue
        letters, centre = found.letters.take(rows), lines.centre[line]
        pixel = lines.direction[line] * lines.height[line] / (LETTER * _FINE)
        middle = _FINE * complex(round(columns / 2) + END, LETTER)
        points = as_pairs((as_complex(letters.vertices) - centre) / pixel + middle)
        if (key := points.round().tobytes()) not in readings:  # A sheet repeats its numbers many times.
            box = (
                as_pairs(np.array([middle])),
                *_FINE * np.array([[columns], [LETTER], [0]]),
                np.ones(1, bool),
            )
            readings[key] = read_words(_picture(letters.replace(vertices=points), 2 * middle), Words(*box))[0]
            budget -= columns + 2 * END
        for text in readings[key]:
            place = complex(centre + (complex(*text.centre) - middle) * pixel)
            angle, layer = cmath.phase(cmath.rect(1, text.angle) * pixel), int(layer_of[letters.layer[0]])
            texts.append(Text(text.text, (place.real, place.imag), float(lines.height[line]), angle, layer))
    return texts


def _picture(letters: Drawing, size: complex) -> np.ndarray:
    picture = np.full((round(size.imag), round(size.real)), 255, np.uint8)
    chains = np.split(np.round(letters.vertices * 2**_SHIFT).astype(np.int32), letters.offsets[1:-1])
    if letters.filled[0]:
        return cv2.fillPoly(picture, chains, (0,), cv2.LINE_8, _SHIFT)
    return cv2.polylines(picture, chains, False, (0,), _PEN * _FINE, cv2.LINE_8, _SHIFT)


def read_garbled(
    lines: Sequence[tuple[Text, float]], render: Callable[[int], np.ndarray], side: float
) -> list[Text]:
    """From a picture of the page, whose longer ``side`` is in points. Each line comes with its length."""
    if not lines:
        return []
    centre, length, height, angle = map(
        np.array, zip(*((text.centre, length, text.height, text.angle) for text, length in lines))
    )
    pixels = round(min(_MAX_SIDE, side * LETTER / np.median(height)))
    zoom = pixels / side
    words = Words(centre * zoom, length.clip(height) * zoom, height * zoom, angle, np.ones(len(lines), bool))
    return [
        line._replace(text=text.text, centre=(text.centre[0] / zoom, text.centre[1] / zoom))
        for (line, _), texts in zip(lines, read_words(render(pixels), words))
        for text in texts
    ]
