"""Reading and writing PDF; real plots too, if CADVISION_EXTERNAL_DATA is set."""

import os
import tempfile
from collections.abc import Iterator
from ctypes import c_float
from functools import partial
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
from files import site
from harness import Case
from pdfs import pdf

from cadvision.io.readers import read_sheet
from cadvision.structures.plan import Plan
from cadvision.visualization.pdf import write_pdf


def plotted(count: int) -> bytes:
    """Generated plans at 1:100, chord by chord on a driver's grid."""
    chords = site(count).transform(np.eye(2) * 72 / 2.54, (500, 500)).segments(0.05)[0]
    strokes = ("{} {} m {} {} l S".format(*row) for row in (chords / 0.12).round().astype(int).reshape(-1, 4))
    side = round(chords.max()) + 1
    return pdf(
        "0.12 0 0 0.12 0 0 cm " + "\n".join(strokes), page=f"/MediaBox [0 0 {side} {side}]", packed=True
    )


def bare_points(path: Path) -> list[tuple[float, float]]:
    """Every point through pypdfium2's own bindings, which is only the reader's first step."""
    raw, points = pdfium.raw, []
    x, y = c_float(), c_float()
    for shape in pdfium.PdfDocument(path)[0].get_objects([raw.FPDF_PAGEOBJ_PATH]):
        for index in range(raw.FPDFPath_CountSegments(shape)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFPath_GetPathSegment(shape, index), x, y)
            points.append((x.value, y.value))
    return points


def reading(name: str, path: Path, large: bool = False) -> Case:
    baseline = dict(baseline=partial(bare_points, path), baseline_name="listing its points with pypdfium2")
    return Case(f"read {name}", partial(read_sheet, path), large=large, **baseline)


def cases() -> Iterator[Case]:
    with tempfile.TemporaryDirectory() as name:
        path = Path(name, "plot.pdf")
        for count in (10_000, 100_000):
            path.write_bytes(plotted(count))
            yield reading(f"PDF, {count:,} primitives", path, large=count > 50_000)
        plan = Plan.of(read_sheet(path))
        yield Case("mark up that PDF", partial(write_pdf, plan, Path(name, "marked.pdf")), large=True)
        path.write_bytes(
            pdf(*["BT /F 9 Tf 12 TL 40 380 Td " + "(The works are measured net.) ' " * 30 + "ET"] * 200)
        )
        yield Case(
            "read PDF, 200 pages of text", lambda: [read_sheet(path, page).page for page in range(1, 201)]
        )
    if data := os.environ.get("CADVISION_EXTERNAL_DATA"):
        for real in ("pdfs/villa.pdf", "plotted/office-furnished.pdf"):
            yield reading(real, Path(data, real))
