"""One way in for every drawing, by its content rather than its name. Imports nothing heavy until it reads."""

import re
from collections.abc import Collection
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from cadvision.errors import CadvisionError
from cadvision.io.readers.limits import UnreadableError

if TYPE_CHECKING:
    from cadvision.structures.sheet import Sheet


class Format(NamedTuple):
    """A kind of file.

    Attributes:
        signature: A pattern that matches at its start.
        reader: Names a function from a path to a ``Sheet``.
        page_counter: For a format with pages, names a function from a path to their number. The reader then
            takes a page's number too, from 1.
    """

    suffixes: tuple[str, ...]
    signature: bytes
    reader: str
    page_counter: str = ""


FORMATS = (
    Format((".dwg",), rb"AC[12]", "dwg:read_dwg"),
    Format((".pdf",), rb"(?s).{0,1019}%PDF-", "pdf:read_pdf", "pdf:count_pages"),
    Format(
        (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp"),
        rb"(?s)\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|BM.{4}\0{4}|RIFF.{4}WEBP",
        "scan:read_scan",
        "scan:count_pages",
    ),
    Format((".svg",), rb"[\xef\xbb\xbf\xff\xfe\0\s]*<", "svg:read_svg"),
    Format((".dxf",), rb"", "dxf:read_dxf"),
)
DRAWING_SUFFIXES = tuple(suffix for row in FORMATS for suffix in row.suffixes)
_NOT_DRAWINGS = {
    (b"PK\3\4", b"\x1f\x8b"): "a compressed archive. Unpack it first.",
    (b"ISO-10303",): "an IFC or STEP model. Export a floor plan from it as DXF.",
}


def page_numbers(path: str | Path, wanted: Collection[int] | None = None) -> list[int]:
    """The file's pages, or those of them that are ``wanted``. A format without pages has one, always."""
    if not (counter := _format_of(Path(path)).page_counter):
        return [1]
    return chosen_pages(path, resolve_name(f"{__name__}.{counter}")(Path(path)), wanted)


def chosen_pages(path: str | Path, count: int, wanted: Collection[int] | None) -> list[int]:
    pages = [page for page in range(1, count + 1) if wanted is None or page in wanted]
    if not pages:
        raise CadvisionError(f"{path}: has no such page. Its pages run from 1 to {count}.")
    return pages


def read_sheet(path: str | Path, page: int = 1) -> "Sheet":
    """Read one page, or raise ``CadvisionError`` with the reason."""
    kind = _format_of(Path(path))
    reader = resolve_name(f"{__name__}.{kind.reader}")
    return reader(Path(path), page) if kind.page_counter else reader(Path(path))


def _format_of(path: Path) -> Format:
    from cadvision.io.readers.reading import reading

    with reading(path), path.open("rb") as file:
        head = file.read(1024)
        if not head:
            raise UnreadableError("is empty. Save or copy it again.")
        for signatures, description in _NOT_DRAWINGS.items():
            if head.startswith(signatures):
                raise UnreadableError(f"is {description}")
    return next(row for row in FORMATS if re.match(row.signature, head))
