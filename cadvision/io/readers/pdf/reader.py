"""A page of a PDF as a ``Sheet``, in points from the top left corner of the page as it is shown."""

from functools import partial
from pathlib import Path

from cadvision.geometry.plots import unplot
from cadvision.io.readers.pdf.document import opened, render, shown_frame
from cadvision.io.readers.pdf.ink import ink_of
from cadvision.io.readers.pdf.objects import contents_of
from cadvision.io.readers.pdf.text import texts_of
from cadvision.io.readers.reading import reading
from cadvision.structures.sheet import Paper, Sheet

POINT_METRES = 0.0254 / 72


def count_pages(path: str | Path) -> int:
    with reading(Path(path)), opened(Path(path)) as document:
        return len(document)


def read_pdf(path: str | Path, page: int = 1) -> Sheet:
    """Read the page of this number, from 1. One without lines gives an empty drawing."""
    path = Path(path)
    with reading(path), opened(path) as document:
        shown = document[page - 1]
        matrix, box = shown_frame(shown, 1)
        contents = contents_of(shown, matrix, box)
        texts, garbled = texts_of(shown, contents, matrix)
        ink = ink_of(contents)
        found = unplot(ink.plot)
        drawing = found.drawing.replace(
            layer=ink.layer_of[found.drawing.layer], layer_names=contents.layer_names
        )
        paper = Paper(box, POINT_METRES, render=partial(render, path, page))
        skipped = dict(+ink.skipped) | found.skipped
        return Sheet(drawing, texts, paper=paper, page=page, pages=len(document), skipped=skipped)
