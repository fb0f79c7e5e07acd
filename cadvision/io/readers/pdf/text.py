"""The text that a page holds as text."""

import cmath
import ctypes
import math
import unicodedata
from dataclasses import dataclass
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import shapely

from cadvision.io.readers.pdf import native
from cadvision.io.readers.pdf.objects import Contents
from cadvision.structures.sheet import Text

CAPITAL = 0.72
"""The height of a capital letter, in ems."""
_SPACE, _COLUMN = 0.25, 1.2  # gaps in capital heights, which part words and lines
_UNREADABLE = {"Cc", "Cn", "Co"}
_SHX_AUTHOR = "AutoCAD SHX Text"
_NOTED = 0.75  # of such a note's height, that its letters take
_NARROWEST = 0.3  # of that height, that a letter advances


class PageText(NamedTuple):
    """``garbled`` has the lines whose font does not say what its letters are, each with its length."""

    readable: list[Text]
    garbled: list[tuple[Text, float]]


@dataclass
class _Line:
    """``start`` and ``end`` lie on the baseline. ``direction`` has the length 1."""

    text: str
    start: complex
    end: complex
    direction: complex
    height: float
    layer: int
    window: int
    faults: int

    def takes(self, other: "_Line") -> bool:
        """Add the next letter, if it goes on from here."""
        gap = (other.start - self.end) / self.direction / self.height
        alike = abs(other.direction - self.direction) < 0.05 and 0.5 < other.height / self.height < 2
        if not (alike and abs(gap.imag) < 0.6 and -0.6 < gap.real < _COLUMN):
            return False
        self.text += " " * (gap.real > _SPACE) + other.text
        self.end += ((other.end - self.end) / self.direction).real * self.direction
        self.faults += other.faults
        return True

    @property
    def centre(self) -> complex:
        return (self.start + self.end) / 2 - 0.5j * self.direction * self.height


def text_of(page: pdfium.PdfPage, contents: Contents, matrix: np.ndarray) -> PageText:
    lines: list[_Line] = []
    for letter in _letters(page, contents, matrix):
        if not (lines and lines[-1].takes(letter)):
            lines.append(letter)
    readable, garbled = {}, []
    for line in lines:
        x, y = line.centre.real, line.centre.imag
        words = " ".join(line.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").split())
        if words and shapely.intersects_xy(contents.windows[line.window], x, y):
            text = Text(words, (x, y), line.height, cmath.phase(line.direction), line.layer)
            if line.faults > len(words) / 4:
                garbled.append((text, abs(line.end - line.start)))
            else:  # Bold type is often faked by printing twice.
                readable[words, round(x / line.height), round(y / line.height)] = text
    return PageText(list(readable.values()), garbled)


def noted_texts(page: pdfium.PdfPage, matrix: np.ndarray) -> list[Text]:
    """AutoCAD plots its own fonts as strokes, and puts a note with the words over each line."""
    texts, rect = [], pdfium.raw.FS_RECTF()
    for index in range(pdfium.raw.FPDFPage_GetAnnotCount(page)):
        note = pdfium.raw.FPDFPage_GetAnnot(page, index)
        if _note_entry(note, b"T") == _SHX_AUTHOR and pdfium.raw.FPDFAnnot_GetRect(note, rect):
            words = " ".join(_note_entry(note, b"Contents").split())
            corners = matrix[:2] @ [[rect.left, rect.right], [rect.top, rect.bottom], [1, 1]]
            width, height = np.ptp(corners, axis=1).tolist()
            turned = len(words) > 2 and height > width
            across, along = (width, height) if turned else (height, width)
            if words and _NARROWEST * across * len(words) < along:  # Otherwise it spans several lines.
                texts.append(
                    Text(words, tuple(corners.mean(1).tolist()), _NOTED * across, -turned * math.pi / 2)
                )
        pdfium.raw.FPDFPage_CloseAnnot(note)
    return texts


def _note_entry(note: Any, key: bytes) -> str:
    buffer = (ctypes.c_ushort * (pdfium.raw.FPDFAnnot_GetStringValue(note, key, None, 0) // 2))()
    pdfium.raw.FPDFAnnot_GetStringValue(note, key, buffer, ctypes.sizeof(buffer))
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def _letters(page: pdfium.PdfPage, contents: Contents, matrix: np.ndarray) -> list[_Line]:
    objects = contents.objects.shown(pdfium.raw.FPDF_PAGEOBJ_TEXT)
    if not len(objects.handle):
        return []
    row_of = {handle: row for row, handle in enumerate(objects.handle.tolist())}
    ems = native.outputs("TextObj_GetFontSize", objects.handle.tolist(), np.float32, 1)
    along, up = ((objects.matrix[:, 0, k] + 1j * objects.matrix[:, 1, k]) * ems[:, 0] for k in (0, 1))
    directions = np.exp(1j * np.angle(along))
    heights = (CAPITAL * np.abs((up / directions).imag)).tolist()
    across, down, shift = (matrix[0] + 1j * matrix[1]).tolist()

    text_page = page.get_textpage()
    handle, letters = native.address(text_page.raw), []
    x, y, box = ctypes.c_double(), ctypes.c_double(), pdfium.raw.FS_RECTF()
    owners = native.each("Text_GetTextObject", repeat(handle), range(text_page.count_chars()))
    for index, owner in enumerate(owners.tolist()):
        row = row_of.get(owner)
        if (
            row is None
            or not 0 < heights[row] < math.inf
            or pdfium.raw.FPDFText_IsGenerated(text_page, index)
        ):
            continue
        code = pdfium.raw.FPDFText_GetUnicode(text_page, index)
        letter = "-" if pdfium.raw.FPDFText_IsHyphen(text_page, index) else chr(min(code, 0x10FFFF))
        unreadable = letter == "\ufffd" or unicodedata.category(letter) in _UNREADABLE
        fault = unreadable or pdfium.raw.FPDFText_HasUnicodeMapError(text_page, index) == 1
        pdfium.raw.FPDFText_GetCharOrigin(text_page, index, x, y)
        pdfium.raw.FPDFText_GetLooseCharBox(text_page, index, box)
        start = across * x.value + down * y.value + shift
        middle = across * (box.left + box.right) / 2 + down * (box.top + box.bottom) / 2 + shift
        direction = complex(directions[row])
        end = start + 2 * ((middle - start) / direction).real * direction
        place = int(objects.layer[row]), int(objects.window[row])
        if cmath.isfinite(end):
            letters.append(
                _Line("?" if unreadable else letter, start, end, direction, heights[row], *place, fault)
            )
    text_page.close()
    return letters
