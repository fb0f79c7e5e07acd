"""Opening a DXF file with ezdxf, and the names in it."""

import codecs
import io
import logging
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import ezdxf
from ezdxf import recover
from ezdxf.document import Drawing as Document
from ezdxf.lldxf import validator
from ezdxf.lldxf.encoding import decode_dxf_unicode, decode_mif_to_unicode

from cadvision.io.readers.limits import UnreadableError, check_unparsed

# Without a handler, ezdxf's notes on every oddity would go to stderr.
logging.getLogger("ezdxf").addHandler(logging.NullHandler())

_WAY_OUT = "Save it again from the CAD program, or copy it again."
_REPAIRED = "The file breaks the rules of DXF and was repaired on reading. Check the picture."


@contextmanager
def any_names() -> Iterator[None]:
    """Have ezdxf accept names that AutoCAD forbids and other programs write, such as ``Doors/Windows``."""
    forbidden, validator.INVALID_LAYER_NAME_CHARACTERS = validator.INVALID_LAYER_NAME_CHARACTERS, set()
    try:
        yield
    finally:
        validator.INVALID_LAYER_NAME_CHARACTERS = forbidden


def is_damage(error: Exception) -> bool:
    """Whether an entity's data is to blame, and not our code or a lack of memory.

    ezdxf raises almost any type for numbers that make no sense.
    """
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__))
    in_ezdxf = any(module.startswith("ezdxf.") for module in modules)
    return isinstance(error, ValueError | ArithmeticError) or (
        in_ezdxf and not isinstance(error, MemoryError)
    )


def open_document(path: Path) -> tuple[Document, list[str]]:
    """The document, and a warning if it had to be repaired.

    On damaged input ezdxf raises almost any type of exception, so all are caught.
    """
    content = path.read_bytes()
    check_unparsed(content, _primitive_counts)
    try:
        document, warnings = ezdxf.readfile(path), []
    except MemoryError:
        raise
    except Exception:
        document, warnings = _recover(content), [_REPAIRED]
    if b"$INSUNITS" not in content:
        document.units = 0  # For a file with no header, ezdxf makes up one that says metres.
    return document, warnings


def _primitive_counts(content: bytes) -> Iterator[int]:
    yield from map(content.count, (b"\nLINE", b"\nARC", b"\nCIRCLE", b"\nVERTEX", b"\nINSERT"))
    yield sum(int(corners) - 1 for corners in re.findall(rb"AcDbPolyline\s+90\s+(\d{1,9})", content))


def _recover(content: bytes) -> Document:
    """ezdxf drops a section that has no end without a word, so truncation is looked for first."""
    if b"SECTION" not in content:
        raise UnreadableError("is not a DXF file. Save the drawing as DXF from the CAD program.")
    if b"EOF" not in content[-1024:] and b"ENDSEC" not in content.partition(b"ENTITIES")[2]:
        raise UnreadableError(f"is truncated: it ends before the drawing does. {_WAY_OUT}")
    # A text editor may have added a byte order mark, or space around lines.
    lines = content.removeprefix(codecs.BOM_UTF8).lstrip().splitlines()
    try:
        document, _ = recover.read(io.BytesIO(b"\n".join(line.rstrip() for line in lines)))
    except MemoryError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:120].rstrip(".")
        raise UnreadableError(f"is damaged ({cause!a}). {_WAY_OUT}") from error
    if not any(len(block) for block in document.blocks if block.is_any_layout):
        raise UnreadableError(f"is damaged, and no entity could be recovered. {_WAY_OUT}")
    return document


def plain_name(name: str) -> str:
    """Undo ``\\U+`` and ``\\M+`` escapes, and replace bytes that the file's code page does not have."""
    return decode_mif_to_unicode(decode_dxf_unicode(name)).encode(errors="replace").decode()
