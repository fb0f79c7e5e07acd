"""Weights files. They hold tensors and plain data only, and nothing in them is ever imported or built."""

import json
import os
import re
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import safe_open
from torch import nn

from cadvision.errors import CadvisionError
from cadvision.io.files import whole_file

FORMAT = 1


def plain(value: Any) -> Any:
    """``value`` with NumPy values and paths turned into the built-in types that ``weights_only`` admits."""
    return json.loads(
        json.dumps(value, default=lambda v: v.tolist() if isinstance(v, np.ndarray | np.generic) else str(v))
    )


def write_checkpoint(checkpoint: dict, path: Path) -> None:
    with whole_file(path) as scratch, scratch.open("wb") as file:
        torch.save(checkpoint, file)
        file.flush()
        os.fsync(file.fileno())


def read_checkpoint(path: str | Path) -> dict:
    """A dict with at least ``state_dict`` and ``meta``, from a training checkpoint or published weights."""
    path = Path(path)
    if not path.is_file():
        raise CadvisionError(f"{path}: no such weights file. Give the path of a .pth or .safetensors file.")
    if path.suffix == ".safetensors":
        with safe_open(path, framework="pt") as file:
            meta = json.loads((file.metadata() or {}).get("cadvision", "{}"))
            return {"state_dict": {key: file.get_tensor(key) for key in file.keys()}, "meta": meta}  # noqa: SIM118
    return torch.load(path, map_location="cpu", weights_only=True)


def load_weights(model: nn.Module, checkpoint: dict, source: str | Path) -> None:
    model.load_state_dict(checkpoint["state_dict"], strict=True)


def step_checkpoints(work_dir: Path) -> dict[int, Path]:
    """The ``iter_N.pth`` files of a folder, in order of N."""
    matches = (re.fullmatch(r"iter_(\d+)\.pth", path.name) for path in work_dir.iterdir())
    return dict(sorted((int(match[1]), work_dir / match[0]) for match in matches if match))


def last_checkpoint(work_dir: Path) -> Path | None:
    """The checkpoint that was saved last, also in a folder that was moved or still holds an older run."""
    pointer = work_dir / "last_checkpoint"
    if pointer.is_file() and (named := work_dir / Path(pointer.read_text().strip()).name).is_file():
        return named
    return next(reversed(step_checkpoints(work_dir).values()), None)
