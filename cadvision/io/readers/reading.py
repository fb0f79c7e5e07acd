"""What the DXF and SVG readers do alike."""

import gc
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from cadvision.errors import CadvisionError
from cadvision.io.readers.limits import MAX_FILE_BYTES, UnreadableError, check_size
from cadvision.structures.sheet import Sheet

_WAYS_OUT = {"clipped": "Fit the page and the clips to the plan", "hidden": "Turn its layers on"}


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Check the file's size, and put its name on every fault.

    The garbage collector rests meanwhile: it would walk a parser's millions of live objects again and again.
    NumPy is quiet too, because numbers that are not finite are counted and dropped at the end.
    """
    collecting = gc.isenabled()
    gc.disable()
    try:
        check_size(path.stat().st_size, MAX_FILE_BYTES, "bytes")
        with np.errstate(all="ignore"):
            yield
    except UnreadableError as error:
        raise CadvisionError(f"{path}: {error}") from error
    except OSError as error:
        raise CadvisionError(
            f"{path}: cannot be read ({error.strerror or error}). Check the path."
        ) from error
    finally:
        if collecting:
            gc.enable()


def refuse_if_all_skipped(sheet: Sheet) -> None:
    """A blank file is an empty drawing, but a full one must never pass for blank."""
    others = Counter(sheet.skipped) + Counter(text=len(sheet.texts), DIMENSION=len(sheet.dimensions))
    if others and not len(sheet.drawing):
        found = ", ".join(f"{count:,} {kind}" for kind, count in others.items())
        way_out = next(
            (way for kind, way in _WAYS_OUT.items() if kind in others), "Export the plan as 2D lines"
        )
        raise UnreadableError(f"shows no lines or curves, only: {found}. {way_out} and save it again.")
