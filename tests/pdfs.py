"""PDFs written by hand, so that a test shows what is in its file."""

import zlib

WIDTH, HEIGHT = 600, 400
HELVETICA = "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >> >>"


def stream(content, entries="", packed=False):
    data = content.encode("latin-1") if isinstance(content, str) else content
    if packed:
        data, entries = zlib.compress(data), f"{entries} /Filter /FlateDecode"
    return b"<< %b /Length %d >>\nstream\n%b\nendstream" % (entries.encode(), len(data), data)


def form(content, entries=""):
    return stream(
        content, f"/Type /XObject /Subtype /Form /BBox [0 0 {WIDTH} {HEIGHT}] {entries}", packed=True
    )


def image(grey):
    size = f"/Width {grey.shape[1]} /Height {grey.shape[0]}"
    return stream(grey.tobytes(), f"/Subtype /Image {size} /ColorSpace /DeviceGray /BitsPerComponent 8", True)


def pdf(*contents, page="", resources="", catalogue="", objects=(), packed=False):
    """A page for each content stream. ``objects`` are numbered from 3."""
    first = 3 + len(objects)
    kids = " ".join(f"{first + 2 * k} 0 R" for k in range(len(contents)))
    bodies = [
        f"<< /Type /Catalog /Pages 2 0 R {catalogue} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(contents)} /MediaBox [0 0 {WIDTH} {HEIGHT}] >>",
        *objects,
    ]
    for k, content in enumerate(contents):
        own = f"/Contents {first + 2 * k + 1} 0 R /Resources << {HELVETICA} {resources} >> {page}"
        bodies += [f"<< /Type /Page /Parent 2 0 R {own} >>", stream(content, packed=packed)]
    data, table = b"%PDF-1.7\n", b"0000000000 65535 f \n"
    for number, body in enumerate(bodies, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%b\nendobj\n" % (number, body.encode() if isinstance(body, str) else body)
    size = len(bodies) + 1
    trailer = b"trailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n" % (size, len(data))
    return data + b"xref\n0 %d\n" % size + table + trailer
