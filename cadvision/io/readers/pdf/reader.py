"""A page of a PDF as a ``Sheet``, in points from the top left corner of the page as it is shown."""

import math
from collections import Counter
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium

from cadvision.geometry.plots import Unplotted, unplot
from cadvision.geometry.plots.chains import CrowdedError
from cadvision.io.readers.limits import UnreadableError
from cadvision.io.readers.pdf.dictionaries import extras_of
from cadvision.io.readers.pdf.document import opened, pixels_of, render, shown_frame
from cadvision.io.readers.pdf.ink import ink_of
from cadvision.io.readers.pdf.limits import MAX_DPI, MAX_PIXELS
from cadvision.io.readers.pdf.objects import contents_of
from cadvision.io.readers.pdf.pictures import pictures_of
from cadvision.io.readers.pdf.text import PageText, noted_texts, text_of
from cadvision.io.readers.reading import reading
from cadvision.structures.sheet import Paper, Sheet, Text, Viewport

POINT_METRES = 0.0254 / 72
_PICTURES_UNREAD = (
    "The lines on this page were read, and its pictures were not. If the plan is in one, save it as an image."
)
_ALL_HIDDEN = "All that this page draws is on hidden layers. Turn them on and save it again."
_LARGE_PICTURES = 0.25  # of the page


def count_pages(path: str | Path) -> int:
    with reading(Path(path)), opened(Path(path)) as document:
        return len(document)


def read_pdf(path: str | Path, page: int = 1) -> Sheet:
    """Read the page of this number, from 1. One without lines or a scan gives an empty drawing."""
    path = Path(path)
    with reading(path), opened(path) as document:
        if not 1 <= page <= len(document):
            raise UnreadableError(f"has no page {page}. Its pages run from 1 to {len(document)}.")
        extras = extras_of(path, page)
        shown = document[page - 1]
        matrix, box = shown_frame(shown, extras.unit)
        viewports = [_placed(viewport, matrix, extras.unit) for viewport in extras.viewports]
        paper = Paper(
            box, POINT_METRES, viewports, partial(render, path.resolve(), page), path=path.resolve()
        )
        if extras.layered is None:
            sheet = _sheet(shown, shown, matrix, paper)
        else:
            with opened(extras.layered) as copy:
                sheet = _sheet(copy[0], shown, matrix, paper)
        return sheet.replace(page=page, pages=len(document), warnings=[*extras.warnings, *sheet.warnings])


def _sheet(layered: pdfium.PdfPage, page: pdfium.PdfPage, matrix: np.ndarray, paper: Paper) -> Sheet:
    """``layered`` is the ``page``, or a copy of it whose hidden layers are marked."""
    contents = contents_of(layered, matrix, paper.box)
    text, pictures = text_of(layered, contents, matrix), pictures_of(contents)
    try:
        ink = ink_of(contents, text.readable)
        found = unplot(ink.plot)
    except CrowdedError as error:
        raise UnreadableError(str(error)) from error
    skipped = Counter(hidden=int((contents.objects.layer < 0).sum()))
    if pictures.are_the_drawing(found.drawing):
        return _scanned(page, pictures.density, paper).replace(skipped=dict(+skipped))
    skipped.update({**ink.skipped, **found.skipped, "image": len(pictures.boxes)})
    texts = [*text.readable, *noted_texts(page, matrix)]
    if text.garbled or len(found.letters):
        paper = replace(paper, lettering=cache(partial(_lettering, found, ink.layer_of, text, texts, paper)))
    drawing = found.drawing.replace(layer=ink.layer_of[found.drawing.layer], layer_names=contents.layer_names)
    drawing = drawing.replace(source=np.full(len(drawing), -1))  # A path has no handle.
    warnings = [_PICTURES_UNREAD] * (pictures.matter and pictures.share > _LARGE_PICTURES)
    warnings += [_ALL_HIDDEN] * bool(skipped["hidden"] and not len(drawing))
    return Sheet(drawing, texts, paper=paper, skipped=dict(+skipped), warnings=warnings)


def _scanned(page: pdfium.PdfPage, density: float, paper: Paper) -> Sheet:
    """Trace the page as it looks, at its images' resolution. Our own reading replaces a scanner's text."""
    from cadvision.io.readers.scan import sheet_from_pixels

    _, _, width, height = paper.box
    density = min(density, MAX_DPI / 72, math.sqrt(MAX_PIXELS / (width * height)))
    pixels = pixels_of(page, round(max(width, height) * density), grey=True)
    sheet = sheet_from_pixels(pixels, max(width, height) / max(pixels.shape), POINT_METRES)
    traced = sheet.paper or paper
    return sheet.replace(paper=replace(paper, lettering=traced.lettering, skew=traced.skew))


def _lettering(
    found: Unplotted, layer_of: np.ndarray, text: PageText, known: list[Text], paper: Paper
) -> list[Text]:
    from cadvision.io.readers.pdf.lettering import read_drawn, read_garbled

    garbled = read_garbled(text.garbled, paper.render, max(paper.box)) if paper.render else []
    return [*read_drawn(found, layer_of, known), *garbled]


def _placed(viewport: Viewport, matrix: np.ndarray, unit: float) -> Viewport:
    corners = np.reshape(viewport.box, (2, 2)) @ matrix[:2, :2].T + matrix[:2, 2]
    return Viewport(tuple(np.sort(corners, axis=0).ravel().tolist()), viewport.model_units / unit)
