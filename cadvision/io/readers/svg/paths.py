"""SVG path data, drawn into a block with one primitive a segment. Points are complex numbers."""

import cmath
import math
import re
from collections.abc import Iterator
from functools import cache

import numpy as np
import orjson

from cadvision.io.readers.blocks import Block

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
BEZIER_FLATNESS = 1e-4
"""How far a curve's chain may stray, as a share of its size: 2 mm in 20 m."""
ROUNDNESS = 4e-4
"""How near a cubic must be to a circle, as a share of its chord. The usual quarter circle is at 2e-4."""

_COMMAND = re.compile(r"([MLHVCSQTAZ])([^MLHVCSQTAZ]*)", re.IGNORECASE | re.ASCII)
_NUMBER = re.compile(NUMBER)
# An arc's two flags may touch each other and the next number, as in "a1 1 0 011 1".
_ARC = re.compile(
    r"[\s,]*".join(["", *[f"((?>{NUMBER}))"] * 3, "([01])", "([01])", *[f"((?>{NUMBER}))"] * 2])
)
_PAIR = r"([-.0-9]++,[-.0-9]++)"
_ONE_LINE = re.compile(f"M {_PAIR} L {_PAIR}").fullmatch
_ONE_ARC = re.compile(f"M {_PAIR} A {_PAIR} ([-.0-9]++) ([01],[01]) {_PAIR}").fullmatch
_ARGUMENTS = dict(M=2, L=2, H=1, V=1, C=6, S=4, Q=4, T=2, A=7, Z=0)


def numbers_in(text: str) -> list[float]:
    try:
        return list(map(float, text.replace(",", " ").split()))
    except ValueError:
        return list(map(float, _NUMBER.findall(text)))


def draw_path(block: Block, data: str) -> None:
    """Draw up to the first fault, as browsers do, and then raise ``ValueError``."""
    try:  # FloorPlanCAD's two spellings are nearly JSON, which orjson parses several times faster than float.
        if found := _ONE_LINE(data):
            return block.line(orjson.loads(f"[{found[1]},0.0,{found[2]},0.0]"))
        if found := _ONE_ARC(data):
            x0, y0, *shape, x1, y1 = orjson.loads(f"[{','.join(found.groups())}]")
            return _arc(block, complex(x0, y0), complex(x1, y1), *shape)
    except orjson.JSONDecodeError:
        pass
    return _draw_commands(block, data)


def _draw_commands(block: Block, data: str) -> None:
    here = start = control = 0j
    previous = ""
    for letter, values in _steps(data):
        command = letter.upper()
        origin = 0j if letter == command else here
        if command == "H":
            end = complex(origin.real + values[0], here.imag)
        elif command == "V":
            end = complex(here.real, origin.imag + values[0])
        else:
            end = start if command == "Z" else origin + complex(values[-2], values[-1])

        if command == "M":
            start = end
        elif command == "A":
            _arc(block, here, end, *values[:5])
        elif command in "CSQT":
            controls = [origin + complex(x, y) for x, y in zip(values[:-2:2], values[1:-2:2])]
            if command in "ST":
                smooth = previous in (("C", "S") if command == "S" else ("Q", "T"))
                controls.insert(0, 2 * here - control if smooth else here)
            control = controls[-1]
            _bezier(block, [here, *controls, end])
        elif command != "Z" or not cmath.isclose(here, end, rel_tol=1e-12):
            _line(block, here, end)
        here, previous = end, command


def _steps(data: str) -> Iterator[tuple[str, list[float]]]:
    """Each command with one set of arguments."""
    for letter, text in _COMMAND.findall(data):
        size = _ARGUMENTS[letter.upper()]
        if not size:
            yield letter, []
            continue
        values = _arc_arguments(text) if size == 7 else numbers_in(text)
        for first in range(0, len(values) - size + 1, size):
            yield letter, values[first : first + size]
            letter = letter.replace("M", "L").replace("m", "l")
        if len(values) % size or not values:
            raise ValueError(f"'{letter}' lacks arguments")


def _arc_arguments(text: str) -> list[float]:
    values: list[float] = []
    position = 0
    while found := _ARC.match(text, position):
        values += map(float, found.groups())
        position = found.end()
    return values


def _line(block: Block, start: complex, end: complex) -> None:
    block.line([start.real, start.imag, 0, end.real, end.imag, 0])


def _arc(
    block: Block,
    start: complex,
    end: complex,
    rx: float,
    ry: float,
    degrees: float,
    large: float,
    onward: float,
) -> None:
    """Find the centre in the frame where the ellipse is the unit circle."""
    if not (rx and ry) or start == end:
        _line(block, start, end)
        return
    rx, ry, axis = abs(rx), abs(ry), cmath.rect(1, math.radians(degrees))
    half = (start - end) / 2 / axis
    half = complex(half.real / rx, half.imag / ry)
    if (stretch := abs(half)) > 1 - 1e-12:
        rx, ry, half, rise = rx * stretch, ry * stretch, half / stretch, 0.0
    else:
        rise = math.sqrt(1 / stretch**2 - 1)
    offset = half * rise * (1j if large == onward else -1j)
    ahead = (half - offset) * (1j if onward else -1j)
    centre = (start + end) / 2 + complex(offset.real * rx, offset.imag * ry) * axis
    side = centre + complex(ahead.real * rx, ahead.imag * ry) * axis
    vertices = [centre.real, centre.imag, 0.0, start.real, start.imag, 0.0, side.real, side.imag, 0.0]
    block.arc_through(vertices, 2 * math.atan2(1, -rise if large else rise))


def _bezier(block: Block, controls: list[complex]) -> None:
    degree, start, end = len(controls) - 1, controls[0], controls[-1]
    tolerance = BEZIER_FLATNESS * max(abs(point - start) for point in controls)
    sideways = (abs(((point - start) * (end - start).conjugate()).imag) for point in controls)
    if not tolerance or max(sideways) < tolerance * abs(end - start):
        _line(block, start, end)
        return
    if degree == 3 and (circle := _circle_under(controls)):
        _arc(block, start, end, abs(circle), abs(circle), 0, False, circle > 0)
        return
    bend = max(abs(a - 2 * b + c) for a, b, c in zip(controls, controls[1:], controls[2:]))
    chords = math.ceil(math.sqrt(degree * (degree - 1) * bend / (8 * tolerance)))
    block.chain(_bernstein(degree, max(chords, 1)) @ np.array([(p.real, p.imag, 0) for p in controls]))


def _circle_under(controls: list[complex]) -> float:
    """The radius of the arc that a cubic stands for, negative if it turns towards -y, or else 0.

    PDF has no arcs, so every door swing that has been through it is such a cubic.
    """
    start, end = controls[0], controls[-1]
    points = (_bernstein(3, 8) @ np.array(controls)).tolist()
    half = cmath.phase((end - points[4]) * (points[4] - start).conjugate())
    if not 0.05 < abs(half) < 1:
        return 0.0
    centre = (start + end) / 2 + 0.5j * (end - start) / math.tan(half)
    radius = abs(start - centre)
    stray = max(abs(abs(point - centre) - radius) for point in points)
    return math.copysign(radius, half) if stray < ROUNDNESS * abs(end - start) else 0.0


@cache
def _bernstein(degree: int, chords: int) -> np.ndarray:
    t = np.linspace(0, 1, chords + 1)
    return np.stack([math.comb(degree, i) * t**i * (1 - t) ** (degree - i) for i in range(degree + 1)], 1)
