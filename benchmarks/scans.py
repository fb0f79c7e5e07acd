"""Tracing and reading scans; on real files too, if CADVISION_EXTERNAL_DATA is set."""

import os
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from files import command
from harness import Case
from pages import room, scanned
from skimage.morphology import skeletonize

from cadvision.io.readers.scan import read_scan
from cadvision.tracing.page import trace_page

REAL = ("pictures/solid-2.png", "scanned/hall-bound-xrefs.jpg", "scanned/revit-factory.jpg")


def with_lettering(path: Path) -> object:
    return read_scan(path).paper.lettering()


def cases() -> Iterator[Case]:
    tile = room().pixels()
    for megapixels in (1, 40):
        count = round((megapixels * 1e6 / tile.size) ** 0.5)
        page = scanned(np.tile(tile, (count, count)))
        yield Case(
            f"trace {page.size / 1e6:.0f} megapixels of rooms",
            partial(trace_page, page),
            partial(skeletonize, page < 128),
            "scikit-image's thinning alone",
            large=megapixels > 1,
        )
    noise = np.random.default_rng(0).integers(0, 256, (3000, 4000), np.uint8)
    yield Case("pass over 12 megapixels of noise", partial(trace_page, noise))
    if data := os.environ.get("CADVISION_EXTERNAL_DATA"):
        with tempfile.TemporaryDirectory() as folder:
            for name in REAL:
                path, large = Path(data) / name, name.startswith("scanned")
                yield Case(f"read {name} with its lettering", partial(with_lettering, path), large=large)
                yield Case(
                    f"cadvision spot {name}", partial(command, "spot", path, "--out", folder), large=large
                )
