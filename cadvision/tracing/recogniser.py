"""Reading one line of lettering, with the PP-OCR network that RapidOCR's wheel holds.

Only that file is used. RapidOCR's own code installs a logger, and downloads what it misses.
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
_NETWORK = "models/PP-OCRv6_rec_small.onnx"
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
    session, characters = _network()
    pixels = np.repeat(strip[None, None].astype(np.float32) / 127.5 - 1, 3, 1)
    chances = session.run(None, {"x": pixels})[0][0]
    best = chances.argmax(1)
    steps = np.flatnonzero((best > 0) & (np.diff(best, prepend=0) != 0))  # 0 is CTC's blank
    confidence = float(chances[steps, best[steps]].mean()) if len(steps) else 0.0
    return Reading("".join(characters[k] for k in best[steps]), confidence, (steps + 0.5) / len(best))


@cache
def _network() -> tuple[Any, list[str]]:
    package = find_spec("rapidocr")
    path = Path(package.origin).parent / _NETWORK if package and package.origin else None
    if path is None or not path.is_file():
        raise CadvisionError(
            "The network that reads lettering is missing. Run: pip install 'rapidocr~=3.10.1'"
        )
    with _without_telemetry():
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = _threads()
        options.log_severity_level = 3
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    return session, ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


@contextmanager
def _without_telemetry() -> Iterator[None]:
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
