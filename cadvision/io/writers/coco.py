"""A drawing as a raster with COCO boxes and masks, for detectors that work on pixels."""

from pathlib import Path
from typing import Any

import numpy as np
import orjson
from pycocotools import mask as masks

from cadvision.geometry.footprints import main_body
from cadvision.geometry.tiling import clip_segments
from cadvision.io.files import whole_file
from cadvision.io.writers.json import verdict_of, views_of
from cadvision.io.writers.png import write_png
from cadvision.ops.rasterise import rasterise
from cadvision.structures.plan import Plan
from cadvision.structures.ragged import groups

METRES_PER_PIXEL = 0.02
MAX_SIDE = 6000


def write_coco(plan: Plan, path: Path, image_path: Path) -> None:
    """A mask holds the pixels of a symbol's strokes. Each class of stuff is one crowd annotation."""
    drawing, (x0, y0, x1, y1) = plan.drawing, main_body(plan.drawing)
    pixel = max(METRES_PER_PIXEL / plan.metres_per_unit, max(x1 - x0, y1 - y0) / MAX_SIDE)
    width, height = (max(1, round(side / pixel)) for side in (x1 - x0, y1 - y0))
    corner, step = ((x0, y0), (pixel, pixel)) if drawing.y_down else ((x0, y1), (pixel, -pixel))
    segments, owner = drawing.segments(pixel / 8)
    segments, inside = clip_segments((segments - corner) / step, np.array([0, 0, width, height]))
    label, symbol, score = (
        column[owner[inside]] for column in (drawing.label, drawing.symbol, drawing.score)
    )

    annotations: list[dict[str, Any]] = []
    for rows in groups(np.where(symbol >= 0, symbol + len(drawing.classes), label)):
        if label[rows[0]] > 0:
            mask = _mask(segments[rows], height, width)
            annotations.append(
                dict(
                    id=len(annotations) + 1,
                    image_id=1,
                    category_id=int(label[rows[0]]),
                    iscrowd=int(symbol[rows[0]] < 0),
                    bbox=masks.toBbox(mask).tolist(),
                    area=int(masks.area(mask)),
                    segmentation=dict(size=[height, width], counts=mask["counts"].decode()),
                    score=round(float(score[rows].mean()), 3),
                )
            )
    image = dict(
        id=1, file_name=image_path.name.encode(errors="replace").decode(), width=width, height=height
    )
    content = dict(
        info=dict(description=plan.source, **verdict_of(plan), views=views_of(plan)),
        images=[dict(image, origin=list(map(float, corner)), pixel_step=list(map(float, step)))],
        categories=[
            dict(id=number, name=entry.name, supercategory="thing" if entry.thing else "stuff")
            for number, entry in enumerate(drawing.classes.entries[1:], 1)
        ],
        annotations=annotations,
    )
    with whole_file(path) as scratch:
        scratch.write_bytes(orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY))
        write_png(image_path, 1 - _ink(segments, height, width))


def _ink(segments: np.ndarray, height: int, width: int) -> np.ndarray:
    return rasterise(segments, np.full((len(segments), 1), 1.5), (height, width))[..., 0]


def _mask(segments: np.ndarray, height: int, width: int) -> Any:
    """Run-length code from a crop, so that a symbol costs its own size and not the sheet's."""
    left, top = (segments.min((0, 1)).astype(int) - 1).clip(0)
    right, bottom = np.minimum(segments.max((0, 1)).astype(int) + 2, (width, height))
    ink = _ink(segments - (left, top), int(bottom - top), int(right - left))
    x, y = np.nonzero(min(0.25, ink.max()) <= ink.T)
    pixels = (x + left) * height + y + top
    breaks = np.diff(pixels) > 1
    edges = np.stack([pixels[np.append(True, breaks)], pixels[np.append(breaks, True)] + 1], 1)
    runs = np.diff(edges.ravel(), prepend=0, append=height * width).tolist()
    code: Any = dict(size=[height, width], counts=runs if runs[-1] else runs[:-1])
    return masks.frPyObjects(code, height, width)
