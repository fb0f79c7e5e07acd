"""Primitives and users' names as pieces of SVG."""

import base64
import html
import re
from itertools import pairwise

import cv2
import numpy as np
import orjson

from cadvision.structures.drawing import Drawing

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def escape(text: str) -> str:
    """Safe as an element's text and as an attribute's value."""
    return html.escape(_NOT_XML.sub("\ufffd", text))


def jpeg_address(pixels: np.ndarray) -> str:
    """H×W×3 RGB bytes, to embed in a page."""
    options = [cv2.IMWRITE_JPEG_QUALITY, 75, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
    encoded = cv2.imencode(".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), options)[1]
    return f"data:image/jpeg;base64,{base64.b64encode(encoded.tobytes()).decode()}"


def rows_as_text(table: np.ndarray, decimals: int) -> list[str]:
    """Each row's numbers with commas between. orjson prints them ten times faster than Python does."""
    if not len(table):
        return []
    rounded = np.ascontiguousarray(table.round(decimals))
    return orjson.dumps(rounded, option=orjson.OPT_SERIALIZE_NUMPY).decode()[2:-2].split("],[")


def chain_data(drawing: Drawing, decimals: int) -> list[str]:
    """For each primitive, the path data of straight pieces through its vertices."""
    points = rows_as_text(drawing.vertices, decimals)
    return ["M " + " L ".join(points[first:last]) for first, last in pairwise(drawing.offsets.tolist())]
