"""Opening a PDF with PDFium, and showing its pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from cadvision.io.readers.limits import UnreadableError, check_size
from cadvision.io.readers.pdf.limits import MAX_PAGES
from cadvision.io.readers.reading import reading

DAMAGED = "is a damaged PDF. Download or export it again."
_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
_TAIL = 1 << 17  # bytes, since mail programs and servers pad files


@contextmanager
def opened(source: Path | bytes) -> Iterator[pdfium.PdfDocument]:
    if isinstance(source, Path) and _is_cut_short(source):
        raise UnreadableError("is a damaged PDF: its end is missing. Download or export it again.")
    try:
        with pdfium.PdfDocument(source) as document:
            check_size(len(document), MAX_PAGES, "pages")
            yield document
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise UnreadableError(
                "is encrypted. Open it with its password, and save a copy without."
            ) from error
        raise UnreadableError(DAMAGED) from error


def shown_frame(page: pdfium.PdfPage, unit: float) -> tuple[np.ndarray, tuple[float, float, float, float]]:
    """The 3×3 map from a page's own coordinates to points as it is shown, and its box in those."""
    left, bottom, right, top = page.get_bbox()
    cos, sin = [(1, 0), (0, 1), (-1, 0), (0, -1)][page.get_rotation() // 90]
    linear = unit * np.array([[cos, sin], [sin, -cos]])
    corners = np.array([[left, bottom], [right, top]]) @ linear.T
    matrix = np.eye(3)
    matrix[:2, :2], matrix[:2, 2] = linear, -corners.min(0)
    width, height = np.ptp(corners, axis=0).tolist()
    if not (0 < width < np.inf and 0 < height < np.inf):
        raise UnreadableError("has a page without a size. Export it again.")
    return matrix, (0.0, 0.0, width, height)


def render(path: Path, number: int, side: int) -> np.ndarray:
    """The page as H×W×3 bytes, with ``side`` pixels along its longer side."""
    with reading(path), opened(path) as document:
        return pixels_of(document[number - 1], side)


def pixels_of(page: pdfium.PdfPage, side: int, grey: bool = False) -> np.ndarray:
    """H×W×3 bytes, or H×W ``grey`` ones for tracing, without what reviewers have drawn on the page."""
    sides = np.array(page.get_size())
    width, height = np.maximum(np.round(sides * side / sides.max()), 1).astype(int).tolist()
    pixels = np.full((height, width) if grey else (height, width, 3), 255, np.uint8)
    kind, flags = (raw.FPDFBitmap_Gray, 0) if grey else (raw.FPDFBitmap_BGR, raw.FPDF_ANNOT)
    bitmap = raw.FPDFBitmap_CreateEx(width, height, kind, pixels.ctypes.data, pixels.strides[0])
    raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, flags)
    raw.FPDFBitmap_Destroy(bitmap)
    return pixels if grey else np.ascontiguousarray(pixels[..., ::-1])


def _is_cut_short(path: Path) -> bool:
    """PDFium would open what is there, and show pages with parts missing."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - _TAIL, 0))
        _, end, rest = file.read().rpartition(b"%%EOF")
    return b" obj" in rest or not (end or b"startxref" in rest)
