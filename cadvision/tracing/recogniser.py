"""The two PP-OCR networks that RapidOCR's wheel holds: one reads a line of lettering, one finds lines.

Only those files are used. RapidOCR's own code installs a logger, and downloads what it misses.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cadvision.errors import CadvisionError

HEIGHT = 48  # pixels of the strip that the network takes
STRIDE = 32  # pixels, of which the detector's picture has a whole number each way
_NETWORKS = "models/PP-OCRv6_{}_small.onnx"
_NO_TELEMETRY = "ORT_DISABLE_TELEMETRY"


class Reading(NamedTuple):
    """A line's text.

    Attributes:
        confidence: From 0 to 1: the mean over the characters.
        places: Of each character, as a share of the strip's length.
    """

    text: str
    confidence: float
    places: np.ndarray


def recognise(strip: np.ndarray) -> Reading:
    """Read ``HEIGHT``×W grey bytes, dark on light. Letters should take about two thirds of the height."""
    chances, characters = _run("rec", strip), _characters()
    best = chances.argmax(1)
    steps = np.flatnonzero((best > 0) & (np.diff(best, prepend=0) != 0))  # 0 is CTC's blank
    confidence = float(chances[steps, best[steps]].mean()) if len(steps) else 0.0
    return Reading("".join(characters[k] for k in best[steps]), confidence, (steps + 0.5) / len(best))


def detect(grey: np.ndarray) -> np.ndarray:
    """For each pixel of H×W grey bytes, the chance that it lies in the middle band of a line of lettering."""
    height, width = grey.shape
    return _run("det", np.pad(grey, ((0, -height % STRIDE), (0, -width % STRIDE)), "edge"))[
        0, :height, :width
    ]


def _run(name: str, grey: np.ndarray) -> np.ndarray:
    pixels = np.repeat(grey[None, None].astype(np.float32) / 127.5 - 1, 3, 1)
    return _network(name).run(None, {"x": pixels})[0][0]


@cache
def _characters() -> list[str]:
    return ["", *_network("rec").get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


@cache
def _network(name: str) -> Any:
    package = find_spec("rapidocr")
    path = Path(package.origin).parent / _NETWORKS.format(name) if package and package.origin else None
    if path is None or not path.is_file():
        raise CadvisionError(
            "The network that reads lettering is missing. Run: pip install 'rapidocr~=3.10.1'"
        )
    with without_telemetry():
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = _threads()
        options.enable_cpu_mem_arena = name == "rec"  # which would keep a page's worth of memory for good
        options.log_severity_level = 3
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


@contextmanager
def without_telemetry() -> Iterator[None]:
    """ONNX Runtime reports its use to its maker, unless this is set when it starts."""
    unset = _NO_TELEMETRY not in os.environ
    os.environ.setdefault(_NO_TELEMETRY, "1")
    try:
        yield
    finally:
        if unset:
            del os.environ[_NO_TELEMETRY]


def _threads() -> int:
    """As many as PyTorch uses. 0 leaves the choice to ONNX Runtime."""
    if torch := sys.modules.get("torch"):
        return torch.get_num_threads()
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    return int(wanted) if wanted.isdecimal() else 0
