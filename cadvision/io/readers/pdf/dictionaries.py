"""What PDFium keeps to itself: a page's unit and viewports, its layers' states, and damage to its streams."""

import io
import logging
import math
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pypdf
import pypdfium2 as pdfium
from pypdf.generic import BooleanObject, DictionaryObject, NameObject, StreamObject

from cadvision.io.readers.limits import UnreadableError, check_size
from cadvision.io.readers.pdf.document import DAMAGED, opened
from cadvision.io.readers.pdf.limits import MAX_CONTENT_BYTES
from cadvision.io.readers.pdf.objects import HIDDEN_KEY
from cadvision.structures.sheet import Viewport

_CHUNK = 1 << 16
_DRAWN = re.compile(rb"(/[^\s/]+)\s+Do\b")
_FORM_BYTES = 500  # of drawing that cost PDFium as much as opening a form does
_INCOMPLETE = "Part of this page is damaged, so lines may be missing or wrong. Download or export it again."


class Extras(NamedTuple):
    """Of one page.

    Attributes:
        unit: The points in one of the page's own units.
        viewports: In those units.
        layered: The page as a PDF by itself, with its layers marked for PDFium, where it needs that.
    """

    unit: float
    viewports: list[Viewport]
    layered: bytes | None
    warnings: list[str]


def extras_of(path: Path, number: int) -> Extras:
    with page_dictionary(path, number) as (page, root):
        holders = list(_holders(page))
        warnings = _check_streams([*_listed(_entry(page, "/Contents")), *holders[1:]])
        if len(holders) > 1:
            check_size(_expanded_bytes(page, page, {}), MAX_CONTENT_BYTES, "bytes of drawing on a page")
        viewports, layered = _viewports(page), None
        if _mark_layers(holders, _hidden_groups(root)):
            writer, copy = pypdf.PdfWriter(), io.BytesIO()
            writer.add_page(page, excluded_keys=["/Annots"])
            writer.write(copy)
            layered = copy.getvalue()
        return Extras(unit_of(page), viewports, layered, warnings)


def unit_of(page: pypdf.PageObject) -> float:
    unit = _entry(page, "/UserUnit")
    return float(unit) if isinstance(unit, int | float) and 0 < unit < math.inf else 1.0


@contextmanager
def page_dictionary(path: Path, number: int) -> Iterator[tuple[pypdf.PageObject, DictionaryObject]]:
    """The page of this number, from 1, and the file's catalogue."""
    logger = logging.getLogger("pypdf")
    level = logger.level
    logger.setLevel(logging.CRITICAL)  # It would print every fault that it mends.
    try:
        status = path.stat()
        reader, in_memory = _index(path.resolve(), status.st_mtime_ns, status.st_size)
        with path.open("rb") as file:
            if not in_memory:
                reader.stream = file
            try:
                yield reader.pages[number - 1], reader.root_object
            finally:
                reader.resolved_objects.clear()
    except (UnreadableError, OSError):
        raise
    except Exception as error:  # On a damaged file pypdf raises errors of every kind.
        raise UnreadableError(DAMAGED) from error
    finally:
        logger.setLevel(level)


@lru_cache(maxsize=1)
def _index(path: Path, *version: int) -> tuple[pypdf.PdfReader, bool]:
    """The file's table of objects, which all its pages share, and whether it is that of a copy in memory.

    PDFium makes the copy, of a file that needs mending or that is encrypted under an empty password.
    """
    with opened(path) as document:
        with suppress(Exception), path.open("rb") as file:
            if pdfium.raw.FPDF_GetSecurityHandlerRevision(document) < 0:
                reader = pypdf.PdfReader(file)
                if len(reader.pages) == len(document):
                    return reader, False
        copy = io.BytesIO()
        document.save(copy, flags=pdfium.raw.FPDF_REMOVE_SECURITY)
    return pypdf.PdfReader(copy), True


def _entry(dictionary: Any, key: str, default: Any = None) -> Any:
    return dictionary[key] if isinstance(dictionary, dict) and key in dictionary else default


def _listed(value: Any) -> list[Any]:
    """The objects in an array, or the one that stands in place of an array."""
    return [item.get_object() for item in (value if isinstance(value, list) else [value]) if item is not None]


def _resources(holder: Any, kind: str) -> list[Any]:
    named = _entry(_entry(holder, "/Resources"), kind)
    return [named[name] for name in named] if isinstance(named, dict) else []


def _holders(page: pypdf.PageObject) -> Iterator[Any]:
    """The page, and then each of its forms once."""
    waiting, seen = [page], set()
    while waiting:
        yield (holder := waiting.pop())
        for form in _resources(holder, "/XObject"):
            if _entry(form, "/Subtype") == "/Form" and id(form) not in seen:
                seen.add(id(form))
                waiting.append(form)


def _check_streams(streams: list[Any]) -> list[str]:
    """Unpack them before PDFium does, which knows no limit and stops at a fault without a word."""
    size, whole = 0, True
    for stream in streams:
        if not isinstance(stream, StreamObject):
            whole = False
            continue
        packed, inflater = StreamObject.get_data(stream), zlib.decompressobj()
        if not packed or _listed(_entry(stream, "/Filter"))[:1] != ["/FlateDecode"]:
            size += len(packed)
            continue
        try:
            for start in range(0, len(packed), _CHUNK):
                size += len(inflater.decompress(packed[start : start + _CHUNK]))
                check_size(size, MAX_CONTENT_BYTES, "bytes of drawing on a page")
        except zlib.error as error:
            if "data check" not in str(error):  # Some programs write a wrong checksum on sound data.
                raise UnreadableError(DAMAGED) from error
        whole &= inflater.eof
    check_size(size, MAX_CONTENT_BYTES, "bytes of drawing on a page")
    return [] if whole else [_INCOMPLETE]


def _expanded_bytes(holder: Any, outer: Any, known: dict[int, int]) -> int:
    """With each form as often as it is drawn, since PDFium parses it every time."""
    if id(holder) not in known:
        known[id(holder)] = 0  # A form that draws itself is not followed.
        streams = [holder] if isinstance(holder, StreamObject) else _listed(_entry(holder, "/Contents"))
        content = b" ".join(stream.get_data() for stream in streams if isinstance(stream, StreamObject))
        owner = holder if _entry(_entry(holder, "/Resources"), "/XObject") else outer
        named, size = _entry(_entry(owner, "/Resources"), "/XObject"), len(content) + _FORM_BYTES
        for name, uses in Counter(_DRAWN.findall(content)).items():
            if _entry(form := _entry(named, name.decode("latin-1")), "/Subtype") == "/Form":
                size += uses * _expanded_bytes(form, owner, known)
        known[id(holder)] = size
    return known[id(holder)]


def _viewports(page: pypdf.PageObject) -> list[Viewport]:
    found = []
    for viewport in _listed(_entry(page, "/VP")):
        with suppress(TypeError, ValueError, IndexError):  # A map's viewport has no such measure.
            factor = float(_entry(_listed(_entry(_entry(viewport, "/Measure"), "/X"))[0], "/C"))
            box = np.array(_listed(_entry(viewport, "/BBox")), float).reshape(4)
            if 0 < factor < math.inf and np.isfinite(box).all():
                found.append(Viewport(tuple(box.tolist()), factor))
    return found


def _hidden_groups(root: DictionaryObject) -> set[int]:
    """The identities of the layers that are off when the file is opened."""
    properties = _entry(root, "/OCProperties")
    states = _entry(properties, "/D")
    groups = _listed(_entry(properties, "/OCGs"))
    hidden = set(map(id, groups)) if _entry(states, "/BaseState") == "/OFF" else set()
    hidden -= set(map(id, _listed(_entry(states, "/ON"))))
    unseen = (g for g in groups if _entry(_entry(_entry(g, "/Usage"), "/View"), "/ViewState") == "/OFF")
    return hidden | set(map(id, [*_listed(_entry(states, "/OFF")), *unseen]))


def _shows(group: Any, hidden: set[int]) -> bool:
    """Of a layer, of a dictionary that joins several, or of a logical expression over them."""
    if isinstance(group, list):
        operator, *terms = _listed(group)
        states = [_shows(term, hidden) for term in terms]
        return all(states) if operator == "/And" else any(states) == (operator == "/Or")
    if _entry(group, "/Type") != "/OCMD":
        return id(group) not in hidden
    if expression := _entry(group, "/VE"):
        return _shows(expression, hidden)
    states = [id(member) not in hidden for member in _listed(_entry(group, "/OCGs"))]
    policies = {"/AllOn": all(states), "/AnyOff": not all(states), "/AllOff": not any(states)}
    return not states or policies.get(_entry(group, "/P"), any(states))


def _mark_layers(holders: list[Any], hidden: set[int]) -> bool:
    """Put the layers' states, and the layers of whole forms, where PDFium shows them. Whether any was."""
    changed = False
    for holder in holders:
        for group in _resources(holder, "/Properties"):
            if isinstance(group, dict) and not _shows(group, hidden):
                group[NameObject(f"/{HIDDEN_KEY}")], changed = BooleanObject(True), True
        if (group := _entry(holder, "/OC")) is not None and isinstance(holder, StreamObject):
            name = str(_entry(group, "/Name", "")).encode("utf-16-be", "replace").hex()
            mark = f"/Name <feff{name}>" if _shows(group, hidden) else f"/{HIDDEN_KEY} true"
            content = b"/OC <<%b>> BDC\n%b\nEMC" % (mark.encode(), holder.get_data())
            holder.pop("/DecodeParms", None)
            holder[NameObject("/Filter")] = NameObject("/FlateDecode")
            StreamObject.set_data(holder, zlib.compress(content, 1))
            changed = True
    return changed
