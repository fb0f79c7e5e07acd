"""Opening a PDF. PDFium reads what is painted, and pypdf the dictionaries that PDFium keeps to itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium

from cadvision.io.readers.limits import UnreadableError, check_size
from cadvision.io.readers.pdf.limits import MAX_PAGES

_LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)


@contextmanager
def opened(source: Path | bytes) -> Iterator[pdfium.PdfDocument]:
    try:
        with pdfium.PdfDocument(source) as document:
            check_size(len(document), MAX_PAGES, "pages")
            yield document
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise UnreadableError(
                "is encrypted. Open it with its password, and save a copy without."
            ) from error
        raise UnreadableError("is a damaged PDF. Download or export it again.") from error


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
    with opened(path) as document:
        page = document[number - 1]
        bitmap = page.render((side - 0.01) / max(page.get_size()), rev_byteorder=True, may_draw_forms=False)
        return bitmap.to_numpy()[..., :3].copy()
