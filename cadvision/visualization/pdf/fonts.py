"""Setting text of any script in a PDF, so that it can be searched and copied."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path

import matplotlib
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

_RIGHT_TO_LEFT = re.compile(
    "[\u05d0-\u065f\u066e-\u06d3](?:[\u0590-\u065f\u066e-\u06d3 ]*[\u0590-\u065f\u066e-\u06d3])?"
)
_FORMS = {
    (False, False): "ISOLATED",
    (False, True): "INITIAL",
    (True, True): "MEDIAL",
    (True, False): "FINAL",
}


def width_of(text: str, size: float, bold: bool = False) -> float:
    return sum(pdfmetrics.stringWidth(run, font, size) for font, run in _runs(text, bold))


def write(
    canvas: Canvas, text: str, x: float, y: float, size: float, *, align: float = 0, bold: bool = False
) -> None:
    """On the baseline ``y``, with the share ``align`` of the text to the left of ``x``."""
    line = canvas.beginText(x - align * width_of(text, size, bold), y)
    for font, run in _runs(text, bold):
        line.setFont(font, size)
        line.textOut(run)
    canvas.drawText(line)


def wrapped(text: str, width: float, size: float, bold: bool = False) -> list[str]:
    """Lines that are broken at spaces or, where there is none, between letters."""
    lines = [""]
    for word in re.findall(r"\S+\s*", text):
        for piece in [word] if width_of(word, size, bold) <= width else word:
            if lines[-1] and width_of((lines[-1] + piece).rstrip(), size, bold) > width:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]


def _runs(text: str, bold: bool) -> Iterator[tuple[str, str]]:
    """Each stretch of one font, in the order in which it is seen."""
    text = "".join(" " if unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in text)
    seen = _RIGHT_TO_LEFT.sub(lambda run: _joined(run[0])[::-1], unicodedata.normalize("NFC", text))
    return ((font, "".join(run)) for font, run in groupby(seen, lambda letter: _font_for(letter, bold)))


def _joined(word: str) -> str:
    """Arabic letters in the forms that their neighbours call for."""

    def form(letter: str, name: str) -> str:
        with suppress(KeyError, ValueError):
            return unicodedata.lookup(f"{unicodedata.name(letter)} {name} FORM")
        return ""

    links = [False, *(bool(form(a, "INITIAL") and form(b, "FINAL")) for a, b in pairwise(word)), False]
    return "".join(form(letter, _FORMS[links[k], links[k + 1]]) or letter for k, letter in enumerate(word))


@cache
def _font_for(letter: str, bold: bool) -> str:
    """DejaVu Sans is embedded. For the rest, PDF viewers bring fonts of their own."""
    embedded = _embedded("DejaVuSans-Bold" if bold else "DejaVuSans")
    if ord(letter) in embedded.face.charToGlyph:
        return embedded.fontName
    return _viewers_font("HYGothic-Medium" if "HANGUL" in unicodedata.name(letter, "") else "STSong-Light")


@cache
def _embedded(name: str) -> TTFont:
    font = TTFont(f"cadvision-{name}", Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf"))
    pdfmetrics.registerFont(font)
    return font


@cache
def _viewers_font(name: str) -> str:
    pdfmetrics.registerFont(UnicodeCIDFont(name))
    return name
