"""One way in for every drawing, by its content rather than its name."""

from pathlib import Path

from cadvision.io.limits import UnreadableError
from cadvision.io.reading import reading
from cadvision.structures.drawing import Drawing

_FROM_CAD = "Symbols are found in lines, not in pixels: export the plan as DXF from the CAD program."
_OTHER_FORMATS = {
    (b"AC1", b"AC2"): "a DWG file. Save it as DXF in the CAD program, or convert it with ODA File Converter.",
    (b"%PDF",): "a PDF file. Get a DXF from the CAD program, or convert a vector PDF: pdftocairo -svg FILE.",
    (b"\x89PNG",): f"a PNG image. {_FROM_CAD}",
    (b"\xff\xd8\xff",): f"a JPEG image. {_FROM_CAD}",
    (b"II*\0", b"MM\0*"): f"a TIFF image. {_FROM_CAD}",
    (b"PK\3\4", b"\x1f\x8b"): "a compressed archive. Unpack it first.",
    (b"ISO-10303",): "an IFC or STEP model. Export a floor plan from it as DXF.",
}


def read_drawing(path: str | Path) -> Drawing:
    """Read a DXF or SVG file, or raise ``CadvisionError`` with the reason."""
    path = Path(path)
    with reading(path), path.open("rb") as file:
        head = file.read(256)
        if not head:
            raise UnreadableError("is empty. Save or copy it again.")
        for signatures, description in _OTHER_FORMATS.items():
            if head.startswith(signatures):
                raise UnreadableError(f"is {description}")
    if head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
        from cadvision.io.svg import read_svg

        return read_svg(path)
    from cadvision.io.dxf import read_dxf

    return read_dxf(path)
