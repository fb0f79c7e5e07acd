"""PDF's path segments as chains."""

import numpy as np
import pypdfium2.raw as pdfium

from cadvision.geometry.plots.chains import as_complex, as_pairs, turn
from cadvision.io.readers.limits import MAX_VERTICES, check_size
from cadvision.io.readers.pdf import native
from cadvision.structures.drawing import Drawing
from cadvision.structures.ragged import expand

_CHORD_TURN = np.radians(11.5)  # eight chords to a quarter circle
_SAG = 0.1  # points between a chord and its curve
_MOST_CHORDS = 64


def chains_of(segments: list[int], counts: np.ndarray, matrices: np.ndarray) -> Drawing:
    """A chain for each subpath, with chords for its curves. ``source`` is its path's index.

    Args:
        segments: PDFium's handles, path after path.
        counts, matrices: For each path, its number of segments and its 3×3 map to the page.
    """
    kind = np.fromiter(map(native.function("PathSegment_GetType"), segments), np.int8, len(segments))
    x, y = native.outputs("PathSegment_GetPoint", segments, np.float32, 2).T
    path, place = expand(counts)
    across, down, shift = as_complex(matrices[:, :2].transpose(2, 0, 1))
    points = np.nan_to_num(across[path] * x + down[path] * y + shift[path], posinf=0, neginf=0)

    opens = (kind == pdfium.FPDF_SEGMENT_MOVETO) | (place == 0)
    curved = np.flatnonzero((kind == pdfium.FPDF_SEGMENT_BEZIERTO) & ~opens)
    ends = curved[2::3]
    controls = points[ends[:, None] + np.arange(-3, 1)]
    chords = _chords(controls)
    yields = np.ones(len(points), np.int64)
    yields[curved], yields[ends] = 0, chords
    check_size(int(yields.sum()), MAX_VERTICES, "vertices")
    vertices = np.repeat(points, yields)
    curve, step = expand(chords)
    t = (step + 1) / chords[curve]
    a, b, c, d = controls[curve].T
    on_curves = np.repeat(np.isin(np.arange(len(points)), ends), yields)
    vertices[on_curves] = (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d

    lengths = np.bincount(np.cumsum(opens) - 1, yields).astype(np.int64)
    drawn = lengths > 1
    vertices = as_pairs(vertices[np.repeat(drawn, lengths)])
    return Drawing.from_arrays(vertices, lengths[drawn], source=path[opens][drawn])


def _chords(controls: np.ndarray) -> np.ndarray:
    """How many each cubic needs. Three at least, because it takes four points to show a circle."""
    legs = np.diff(controls, axis=1)
    bend = np.abs(turn(legs[:, :-1], legs[:, 1:])).sum(1)
    bend = np.maximum(
        bend, 2 * np.abs(turn(controls[:, 2] - controls[:, 0], controls[:, 3] - controls[:, 1]))
    )
    needed = np.maximum(bend / _CHORD_TURN, np.sqrt(bend * np.abs(legs).sum(1) / (8 * _SAG)))
    return np.ceil(needed).clip(3, _MOST_CHORDS).astype(np.int64)


def closed(chains: Drawing) -> Drawing:
    """The rings that filling or clipping makes of chains. Those with no area are left out."""
    is_open = (chains.ends[:, 0] != chains.ends[:, 1]).any(1)
    vertices = np.insert(chains.vertices, chains.offsets[1:][is_open], chains.ends[is_open, 0], axis=0)
    rings = chains.replace(
        vertices=vertices,
        offsets=chains.offsets + np.append(0, np.cumsum(is_open)),
        filled=np.ones(len(chains), bool),
    )
    return rings.take(rings.counts > 3)
