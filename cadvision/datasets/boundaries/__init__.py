"""Images with boundary truth: generated shapes, folders, and the ways to degrade them."""

import mmcv.transforms  # noqa: F401  (registers RandomChoice and the other wrappers)

from cadvision.datasets.boundaries.degrade import Blur, CompressJPEG, LowerContrast, Shade
from cadvision.datasets.boundaries.folder import BoundaryFolder
from cadvision.datasets.boundaries.kaleidoshapes import CircleAndTriangle, Kaleidoshapes, SingleJunctions
from cadvision.datasets.boundaries.noise import AddNoise
from cadvision.datasets.boundaries.pack import PackBoundaryInputs

__all__ = [
    "AddNoise",
    "Blur",
    "BoundaryFolder",
    "CircleAndTriangle",
    "CompressJPEG",
    "Kaleidoshapes",
    "LowerContrast",
    "PackBoundaryInputs",
    "Shade",
    "SingleJunctions",
]
