"""A labelled plan as the readers would give it back from a PDF plot or from a scan."""

import cv2
import numpy as np
from scipy.spatial import cKDTree

from cadvision.datasets.plans import odds
from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.printing import building_box, printed
from cadvision.geometry.plots import unplot
from cadvision.geometry.pose import rotation
from cadvision.structures.classes import BACKGROUND
from cadvision.structures.drawing import Drawing
from cadvision.structures.ragged import expand, groups
from cadvision.tracing.page import trace_page

_POINT_METRES = 0.0254 / 72
_DRIVER_STEP_POINTS = 0.12
_SCAN_METRES = np.array([22.0, 17.0])
"""Of a larger plan, a part of this size is scanned."""
_SUBPIXEL_BITS = 4
_GRAIN_PIXELS = 256
_PROBES = np.linspace(0.08, 0.92, 7)
_REACH_PIXELS = 9.0
_CROSSING_PIXELS = 2.0
"""A true line at right angles counts as twice this much further away."""
_BACKGROUND_PIXELS = 1.5
"""Background counts as this much further away, so that an axis does not claim the wall that it lies on."""


def plotted(d: Dice, plan: Drawing) -> Drawing:
    """Plotted at 1:50 to 1:200, and then un-plotted."""
    metres = d.pick(50, 100, 100, 200, d(50, 200)) * _POINT_METRES
    plot = printed(d, plan, metres * d(0.3, 0.9)).transform(np.eye(2) / metres)
    if d.chance(odds.DRIVER_PLOT):
        plot = plot.flatten(_DRIVER_STEP_POINTS / 2)
        plot = plot.replace(vertices=np.round(plot.vertices / _DRIVER_STEP_POINTS) * _DRIVER_STEP_POINTS)
    return unplot(plot).drawing.transform(np.eye(2) * metres).replace(metres_per_unit=1.0)


def scanned(d: Dice, plan: Drawing) -> Drawing:
    """Printed, spoilt and traced. Each traced primitive has the label of the true one that it lies on."""
    pixel = d.pick(d(0.008, 0.013), d(0.011, 0.018), d(0.011, 0.018), d(0.015, 0.028))
    low, high = np.reshape(building_box(plan), (2, 2)) + np.array([[-2], [2]])
    size = np.minimum(high - low, _SCAN_METRES * min(1, pixel / 0.012))
    low = low + (high - low - size) * [d(0, 1), d(0, 1)]
    page = printed(d, plan, pixel * d.pick(d(0.9, 1.6), d(1.2, 2.4), d(1.5, 3.2)))
    turn = rotation(d.maybe(0.6, -0.025, 0.025)) @ np.diag([1, -1]) / pixel
    page = page.transform(turn, size / pixel / 2 - turn @ (low + size / 2)).flatten(0.15)
    traced = trace_page(_spoilt(d, _painted(d, page, (size / pixel).astype(int)))).drawing
    if not len(traced):
        return plan
    labelled = with_nearest_labels(traced, page).transform(np.linalg.inv(turn))
    return labelled.replace(metres_per_unit=1.0, y_down=False)


def with_nearest_labels(traced: Drawing, truth: Drawing) -> Drawing:
    """Each primitive takes the label and symbol that most of it lies on. Both drawings are in pixels."""
    segments, owner = truth.segments(0.15)
    steps = np.diff(segments, axis=1)[:, 0]
    counts = np.ceil(np.hypot(*steps.T) / 3).astype(np.int64).clip(1)
    segment, step = expand(counts)
    points = segments[segment, 0] + steps[segment] * ((step + 0.5) / counts[segment])[:, None]
    handicap = _BACKGROUND_PIXELS * (truth.label[owner[segment]] == BACKGROUND)
    known = np.column_stack([points, _headings(steps)[segment], handicap])

    probes = traced.points_at(_PROBES)
    asked = np.dstack([probes, _headings(traced.points_at(_PROBES + 0.02) - probes), 0 * probes[..., 0]])
    tree = cKDTree(known, balanced_tree=False, compact_nodes=False)
    reach = _REACH_PIXELS + traced.width[:, None] / 2  # a solid bar may be traced along its middle
    distance, nearest = tree.query(asked, distance_upper_bound=reach.max())
    nearest[distance > reach] = len(known)
    row = np.append(owner[segment], len(truth))[nearest]
    label, symbol = np.append(truth.label, BACKGROUND)[row], np.append(truth.symbol, -1)[row]
    agreeing = ((label[:, None] == label[..., None]) & (symbol[:, None] == symbol[..., None])).sum(2)
    winner = np.arange(len(traced)), agreeing.argmax(1)
    return traced.replace(label=label[winner], symbol=symbol[winner], classes=truth.classes)


def _headings(steps: np.ndarray) -> np.ndarray:
    double = 2 * np.arctan2(steps[..., 1], steps[..., 0])
    return _CROSSING_PIXELS * np.stack([np.cos(double), np.sin(double)], -1)


def _painted(d: Dice, page: Drawing, size: np.ndarray) -> np.ndarray:
    """Grey bytes, from chains in pixels."""
    pixels = np.full(size[::-1], 255, np.uint8)
    fixed = np.round((page.vertices - 0.5) * 2**_SUBPIXEL_BITS).astype(np.int32)
    chains = np.split(fixed, page.offsets[1:-1])
    tone, faint = d.maybe(odds.GREY_FILLS, 40, 170), d.maybe(0.4, 20, 110)
    rings, strokes = np.flatnonzero(page.filled), np.flatnonzero(~page.filled)
    for members in groups(page.source[rings]):
        grey = tone * (page.source[rings[members[0]]] < len(page.classes))  # lettering stays black
        cv2.fillPoly(pixels, [chains[row] for row in rings[members]], (grey,), cv2.LINE_AA, _SUBPIXEL_BITS)
    # OpenCV's smooth lines are nearly a pixel wider than they are asked to be.
    pens = np.round(page.width[strokes] - 0.6).astype(np.int64).clip(1)
    for members in groups(pens):
        pen, lines = int(pens[members[0]]), [chains[row] for row in strokes[members]]
        cv2.polylines(pixels, lines, False, (faint * (pen == 1),), pen, cv2.LINE_AA, _SUBPIXEL_BITS)
    return pixels


def _spoilt(d: Dice, pixels: np.ndarray) -> np.ndarray:
    """Clean as an export, one bit deep as a fax, or soft, grey and grainy as a scan."""
    manner = d.weighted(odds.SCANNERS)
    if manner == "clean":
        return pixels
    if manner == "one bit":
        return cv2.threshold(pixels, d(150, 200), 255, cv2.THRESH_BINARY)[1]
    height, width = pixels.shape
    grain = np.random.default_rng(d.getrandbits(32)).normal(d(10, 60), d(1.5, 6), (_GRAIN_PIXELS,) * 2)
    grain = np.tile(grain.clip(0).astype(np.uint8), (height // _GRAIN_PIXELS + 1, width // _GRAIN_PIXELS + 1))
    soft = cv2.GaussianBlur(pixels, (5, 5), d(0.4, 1.0))
    grey = cv2.addWeighted(soft, contrast := d(0.55, 0.75), grain[:height, :width], 1, 190 - 255 * contrast)
    packed = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, d.randint(45, 90)])[1]
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE))
