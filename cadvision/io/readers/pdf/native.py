"""PDFium's functions over many objects at once. Handles are plain addresses.

A page has up to millions of points, and pypdfium2's typed pointers cost several times the call itself.
"""

import ctypes
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium

from cadvision.structures.ragged import expand


@cache
def function(name: str) -> Any:
    """The function ``FPDF<name>``, with integers in place of pointers."""
    typed = getattr(pdfium, f"FPDF{name}")
    result, *arguments = (
        ctypes.c_void_p if issubclass(kind, ctypes._Pointer) else kind
        for kind in (typed.restype, *typed.argtypes)
    )
    return ctypes.PYFUNCTYPE(result, *arguments)(address(typed))


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


def each(name: str, *arguments: Iterable[int]) -> np.ndarray:
    """What the function returns for each set of arguments, with 0 for a null pointer."""
    return np.array([result or 0 for result in map(function(name), *arguments)], np.int64)


def outputs(name: str, handles: Sequence[int], kind: type, count: int, pointers: int = 0) -> np.ndarray:
    """N×count values that the function writes, through a pointer each or through fewer ``pointers``."""
    values: np.ndarray = np.zeros((len(handles), count), kind)
    start, size = values.ctypes.data, values.itemsize
    places = (range(start + size * k, start + values.nbytes, size * count) for k in range(pointers or count))
    sum(map(function(name), handles, *places))
    return values


def members(name: str, handles: np.ndarray, counts: np.ndarray) -> list[int]:
    """The members of all the objects, which the function gives by an object and an index."""
    row, place = expand(counts)
    return list(map(function(name), handles[row].tolist(), place.tolist()))


def matrices(objects: Sequence[int]) -> np.ndarray:
    """N×3×3 maps from each object's coordinates to those of its page or form."""
    maps = np.tile(np.eye(3), (len(objects), 1, 1))
    maps[:, :2] = outputs("PageObj_GetMatrix", objects, np.float32, 6, 1).reshape(-1, 3, 2).transpose(0, 2, 1)
    return maps


def blob(name: str, *arguments: Any) -> bytes:
    """From a function that fills a buffer, and writes how many bytes that takes."""
    size = ctypes.c_ulong()
    function(name)(*arguments, None, 0, ctypes.addressof(size))
    buffer = ctypes.create_string_buffer(size.value)
    function(name)(*arguments, buffer, size.value, ctypes.addressof(size))
    return buffer.raw
