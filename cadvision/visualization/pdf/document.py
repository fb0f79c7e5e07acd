"""The page: the original sheet at its own size with the marks over it, and the legend to its right."""

import io
from pathlib import Path

import numpy as np
import pypdf
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from cadvision.geometry.footprints import main_body
from cadvision.io.files import whole_file
from cadvision.io.readers.pdf.reader import POINT_METRES
from cadvision.structures.plan import Plan
from cadvision.visualization.legend import legend_of
from cadvision.visualization.pdf.marks import Marks
from cadvision.visualization.pdf.original import lay_under
from cadvision.visualization.pdf.panel import Panel

_USUAL_SHEET = np.array([1190.0, 842.0])  # A3, in points
_A4_WIDTH = 595.0  # points. On larger sheets the legend grows in step
_LARGEST_SHEET = 7200.0  # points: half of what a PDF's page may be, which leaves room for the legend
_VEIL = 0.55  # the opacity of the white over the original, which lets the marks stand out
_PICTURE_SIDE, _JPEG_QUALITY = 5000, 80


def write_pdf(plan: Plan, path: Path) -> None:
    paper = plan.sheet.paper
    box = np.array(paper.box) if paper else main_body(plan.drawing)
    sides = box[2:] - box[:2]
    zoom = (
        paper.metres_per_unit / POINT_METRES
        if paper and paper.metres_per_unit
        else (_USUAL_SHEET / sides).min()
    )
    zoom = min(zoom, _LARGEST_SHEET / sides.max())
    width, height = (sides * zoom).tolist()
    top, panel_zoom = max(height, _A4_WIDTH), max(min(width, height) / _A4_WIDTH, 1)
    panel = Panel(legend_of(plan), top / panel_zoom)

    marked = io.BytesIO()
    canvas = Canvas(marked, (width + panel.width * panel_zoom, top), invariant=True)
    canvas.setTitle(plan.source)
    canvas.setCreator("cadvision")
    canvas.setAuthor("")
    canvas.setSubject("")
    canvas.saveState()
    frame = canvas.beginPath()
    frame.rect(0, top - height, width, height)
    canvas.clipPath(frame, stroke=0)
    original = paper.path if paper and paper.path and paper.path.is_file() else None
    picture = paper.render if paper and not paper.path else None
    if picture:
        canvas.drawImage(_jpeg(picture(_PICTURE_SIDE)), 0, top - height, width, height)
    canvas.setFillColor("#ffffff", alpha=_VEIL)
    canvas.rect(0, 0, width, top, stroke=0, fill=1)
    canvas.setFillAlpha(1)
    stretch = zoom * np.array([1, -1 if plan.drawing.y_down else 1])
    shift = (0, top) - stretch * box[[0, 1 if plan.drawing.y_down else 3]]
    Marks(canvas, plan, stretch, shift).draw(background=not (original or picture))
    canvas.restoreState()
    canvas.transform(panel_zoom, 0, 0, panel_zoom, width, top)
    panel.draw(canvas)
    canvas.save()

    writer = pypdf.PdfWriter(clone_from=marked)
    if original:
        lay_under(writer, original, plan.sheet.page, np.vstack([np.c_[np.diag(stretch), shift], [0, 0, 1]]))
    with whole_file(path) as scratch:
        writer.write(scratch)


def _jpeg(pixels: np.ndarray) -> ImageReader:
    packed = io.BytesIO()
    Image.fromarray(pixels).save(packed, "JPEG", quality=_JPEG_QUALITY)
    packed.seek(0)
    return ImageReader(packed)
