"""Putting a PDF's own page, with its fonts and layers, under the marks."""

from pathlib import Path

import numpy as np
import pypdf
from pypdf.generic import (
    ArrayObject,
    ContentStream,
    DecodedStreamObject,
    DictionaryObject,
    FloatObject,
    NameObject,
)

from cadvision.io.readers.pdf.dictionaries import page_dictionary, unit_of
from cadvision.io.readers.pdf.document import opened, shown_frame
from cadvision.io.readers.reading import reading


def lay_under(writer: pypdf.PdfWriter, path: Path, number: int, placing: np.ndarray) -> None:
    """Add page ``number`` as a form, which is not parsed and cannot disturb what is painted after it.

    Args:
        placing: The 3×3 map from points on that page as it is shown, to the writer's first page.
    """
    with reading(path), opened(path) as document, page_dictionary(path, number) as (page, root):
        shown, contents = document[number - 1], page.get_contents()
        matrix = placing @ shown_frame(shown, unit_of(page))[0]
        form = DecodedStreamObject()
        form.set_data(contents.get_data() if contents is not None else b"")
        entries = {
            "/Subtype": NameObject("/Form"),
            "/BBox": ArrayObject(map(FloatObject, shown.get_bbox())),
            "/Matrix": ArrayObject(map(FloatObject, matrix[:2].T.ravel().tolist())),
            "/Resources": page.get("/Resources", DictionaryObject()).clone(writer),
        }
        form.update({NameObject(key): value for key, value in entries.items()})
        if "/OCProperties" in root:
            writer.root_object[NameObject("/OCProperties")] = root.raw_get("/OCProperties").clone(writer)
    marked = writer.pages[0]
    forms = marked.get_inherited("/Resources").setdefault(NameObject("/XObject"), DictionaryObject())
    forms[NameObject("/Original")] = writer._add_object(form.flate_encode(1))  # pypdf has no public way.
    both = ContentStream(marked["/Contents"], writer)
    both.set_data(b"/Original Do\n" + both.get_data())
    marked.replace_contents(both)
    marked.compress_content_streams(1)
