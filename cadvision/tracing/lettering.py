"""From boxes that may hold lettering to the texts that they do hold."""

import math
import re
import unicodedata

import cv2
import numpy as np

from cadvision.structures.sheet import Text
from cadvision.tracing.recogniser import HEIGHT, Reading, recognise
from cadvision.tracing.words import Words

LETTER = 32  # pixels of the strip's height that the box takes
END = 10  # pixels of the strip before and after the box
LONGEST = 3000  # pixels of a strip
SURE, CREDIBLE = 0.95, 0.8  # confidence that needs no second look upside down, and that is kept at all
MAX_STRIP_PIXELS = 400_000  # along all of a page's strips: about 4,000 numbers. The rest goes unread
_STRAY = "-–—_|/\\~·.,:;+=*[]<>一十丨 "  # what ticks and lines at either end are read as
_NUMBERS = re.compile(r"[\d.,]{2,}( +[\d.,]{2,})+")
_THOUSANDS = re.compile(r"\d{1,2}( \d{3})+")


def read_words(pixels: np.ndarray, words: Words) -> list[list[Text]]:
    """The texts in each of these boxes of H×W grey or H×W×3 RGB bytes: none where it holds no lettering.

    Positions are pixels from the picture's top left corner.
    """
    affordable = np.cumsum(LETTER * words.length / words.height + 2 * END) < MAX_STRIP_PIXELS
    boxes = zip(words.centre.tolist(), words.length.tolist(), words.height.tolist(), words.angle.tolist())
    return [_read(pixels, *box) if wanted else [] for box, wanted in zip(boxes, affordable)]


def _read(pixels: np.ndarray, centre: list[float], length: float, height: float, angle: float) -> list[Text]:
    strip = _strip(pixels, centre, length, height, angle)
    reading = recognise(strip)
    if _merit(reading) < SURE and _merit(other := recognise(strip[::-1, ::-1])) > _merit(reading) + 0.05:
        reading, angle = other, math.remainder(angle + math.pi, math.tau)
    if reading.confidence < CREDIBLE:
        return []
    along = (length + 2 * END * height / LETTER) * np.array([math.cos(angle), math.sin(angle)])
    return [
        Text(text, tuple((centre + place * along).tolist()), height, angle) for text, place in _parts(reading)
    ]


def _strip(pixels: np.ndarray, centre: list[float], length: float, height: float, angle: float) -> np.ndarray:
    """The box turned level, at the network's height, dark on white."""
    columns = min(8 * math.ceil((LETTER * length / height + 2 * END) / 8), LONGEST)
    fine = math.ceil(height / LETTER)  # samples to a pixel of the strip, so that thin strokes are not missed
    along = (length + 2 * END * height / LETTER) / columns / fine
    cosine, sine = math.cos(angle), math.sin(angle)
    matrix = np.array([[cosine, -sine], [sine, cosine]]) * (along, height / LETTER / fine)
    size = np.array([columns, HEIGHT]) * fine
    origin = np.array(centre) - 0.5 - matrix @ (size - 1) / 2
    # OpenCV warps no picture with a side over 32,767, so it gets only the part that it needs.
    reach = abs(matrix) @ size / 2 + 3
    low = np.clip(centre - reach, 0, np.subtract(pixels.shape[1::-1], 1)).astype(int)
    high = np.maximum(centre + reach, low + 1).astype(int)
    part = np.ascontiguousarray(pixels[low[1] : high[1], low[0] : high[0]])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    strip = cv2.warpAffine(
        part, np.c_[matrix, origin - low], size.tolist(), None, flags, cv2.BORDER_REPLICATE
    )
    strip = cv2.resize(strip, (columns, HEIGHT), interpolation=cv2.INTER_AREA)
    grey = (strip if strip.ndim == 2 else cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY)).astype(np.float32)
    darkest, lightest = np.percentile(grey, [1, 99])
    ground = np.median(grey[[0, 1, 2, -3, -2, -1]])
    ink = darkest if ground - darkest >= lightest - ground else lightest
    return (255 * ((grey - ink) / ((ground - ink) or 1)).clip(0, 1)).astype(np.uint8)


def _merit(reading: Reading) -> float:
    """A number such as 006 is 900 upside down, and lettering upside down often loses characters."""
    text = reading.text.strip(_STRAY)
    return reading.confidence - 0.2 * bool(re.match(r"0\d", text)) - 0.3 * (len(text) < 2)


def _parts(reading: Reading) -> list[tuple[str, float]]:
    """The line, or each of the dimensions that stand side by side in it, with its place from -0.5 to 0.5."""
    text = reading.text.strip(_STRAY)
    if len(text) < 2 or not any(character.isalnum() for character in text):
        return []
    if not _NUMBERS.fullmatch(text) or _THOUSANDS.fullmatch(text):
        signed = re.match(r"\s*([-+])\d+[.,]\d", reading.text)  # a level, which is no dimension
        return [(_plain_forms(signed[1] + text if signed else text), 0.0)]
    numbers = re.finditer(r"\d[\d.,]*", reading.text)
    return [(part[0], float(reading.places[[part.start(), part.end() - 1]].mean()) - 0.5) for part in numbers]


def _plain_forms(text: str) -> str:
    """With full-width characters as the usual ones. A raised 2 stays."""
    return "".join(unicodedata.normalize("NFKC", c) if "！" <= c <= "～" else c for c in text)
