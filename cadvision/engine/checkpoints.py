"""Weights files. They hold tensors and plain data only, and nothing in them is ever imported or built."""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np
import torch
from mmengine.config import Config
from safetensors import safe_open
from safetensors.torch import save
from torch import nn

from cadvision.engine.catalog import bundled_weights
from cadvision.engine.config import class_of
from cadvision.errors import CadvisionError
from cadvision.io.files import whole_file
from cadvision.models.pretrained import describe_mismatch
from cadvision.registry import MODELS
from cadvision.structures.classes import ClassTable

FORMAT = 1
_ACCEPTED = "Give a .pth checkpoint from training, or a .safetensors file from tools/publish.py."


class DamagedError(CadvisionError):
    """A weights file cannot be read."""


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


def write_safetensors(weights: dict[str, torch.Tensor], meta: dict, path: Path) -> None:
    tensors = {key: value.clone(memory_format=torch.contiguous_format) for key, value in weights.items()}
    with whole_file(path) as scratch:
        scratch.write_bytes(save(tensors, {"cadvision": json.dumps({**meta, "format": FORMAT})}))


def read_checkpoint(name_or_path: str | Path) -> dict:
    """A dict with at least ``state_dict`` and ``meta``, from a weights file or a bundled model's name."""
    path = bundled_weights(str(name_or_path)) or Path(name_or_path)
    if not path.is_file():
        raise CadvisionError(f"{name_or_path}: no such weights file. {_ACCEPTED}")
    try:
        checkpoint = _read(path)
        if checkpoint["meta"].get("format", FORMAT) == FORMAT:
            _class_names(checkpoint)
    except CadvisionError:
        raise
    except Exception as error:  # Each decoder has its own ways to fail on bytes that are not its format.
        raise DamagedError(
            f"{path}: is damaged, is not a weights file, or holds objects other than tensors and plain data, "
            f"which could run code. {_ACCEPTED}"
        ) from error
    if checkpoint["meta"].get("format", FORMAT) != FORMAT:
        raise CadvisionError(f"{path}: was written by a newer cadvision. Upgrade to read it.")
    return checkpoint


def _read(path: Path) -> dict:
    if path.suffix == ".safetensors":
        with safe_open(path, framework="pt") as file:
            meta = json.loads((file.metadata() or {}).get("cadvision", "{}"))
            return {
                "state_dict": {key: file.get_tensor(key) for key in file.offset_keys()},
                "meta": dict(meta),
            }
    with path.open("rb") as raw:
        is_msgpack_map = b"\x81" <= raw.read(1) <= b"\x8f"
    if is_msgpack_map:
        from cadvision.models.boundaries.flax import read_flax_checkpoint

        return {"state_dict": read_flax_checkpoint(path), "meta": {}}
    checkpoint = torch.load(path, map_location="cpu", weights_only=True)
    if "state_dict" not in checkpoint:
        checkpoint = {"state_dict": checkpoint}
    if not all(isinstance(value, torch.Tensor) for value in checkpoint["state_dict"].values()):
        raise ValueError("not a state dict")
    return {**checkpoint, "meta": dict(checkpoint.get("meta", {}))}


def load_weights(model: nn.Module, checkpoint: dict, source: str | Path) -> None:
    """Load every tensor, or none. A module's ``upgrade_weights`` edits those of an earlier release."""
    weights = dict(checkpoint["state_dict"])
    for name, module in model.named_modules():
        if upgrade := getattr(module, "upgrade_weights", None):
            upgrade(weights, f"{name}." if name else "")
    if mismatch := describe_mismatch(model, weights):
        raise CadvisionError(
            f"{source}: the weights do not fit this model ({mismatch}). Use the config that made them."
        )
    if _class_names(checkpoint) not in (None, getattr(getattr(model, "classes", None), "names", None)):
        raise CadvisionError(
            f"{source}: the weights are for other classes. To adapt them, start a new run with load_from."
        )
    if key := first_not_finite(weights):
        raise CadvisionError(f"{source}: {key} is not finite. Use an earlier checkpoint.")
    model.load_state_dict(weights)


def load_optimizer(optimizer: torch.optim.Optimizer, model: nn.Module, checkpoint: dict) -> None:
    """Restore the state but not the settings. Where an upgrade widened a weight, its state gains zeros."""
    stored: dict = {weight: checkpoint["state_dict"].get(name) for name, weight in model.named_parameters()}
    optimizer.load_state_dict({**optimizer.state_dict(), "state": checkpoint["optimizer"]["state"]})
    for weight, state in optimizer.state.items():
        if (old := stored.get(weight)) is not None and old.shape != weight.shape:
            for key, value in state.items():
                if isinstance(value, torch.Tensor) and value.shape == old.shape:
                    state[key] = torch.zeros_like(weight)
                    state[key][tuple(map(slice, old.shape))] = value


def first_not_finite(weights: dict[str, torch.Tensor]) -> str | None:
    return next((key for key, value in weights.items() if not value.isfinite().all()), None)


def adopt_classes(cfg: Config, meta: dict) -> None:
    """Size the config's model for the class table that a data set or a weights file carries, if any."""
    if (rows := meta.get("classes")) and hasattr(class_of(cfg.model, MODELS), "class_tensors"):
        cfg.model.classes = rows


def carry_over_classes(model: Any, checkpoint: dict) -> dict:
    """Fit a checkpoint to the model's class table. A class keeps the weights of its namesake, if any."""
    old = _class_names(checkpoint)
    if old is None or not hasattr(model, "classes") or old == model.classes.names:
        return checkpoint
    weights, fresh = dict(checkpoint["state_dict"]), model.state_dict()
    for key in model.class_tensors:
        if key in weights and weights[key].shape == (len(old), *fresh[key].shape[1:]):
            rows = dict(zip(old, weights[key].to(fresh[key])))
            weights[key] = torch.stack(
                [rows.get(name, row) for name, row in zip(model.classes.names, fresh[key])]
            )
    return {"state_dict": weights, "meta": {**checkpoint["meta"], "classes": model.classes.to_plain()}}


def _class_names(checkpoint: dict) -> tuple[str, ...] | None:
    rows = checkpoint["meta"].get("classes")
    return ClassTable.from_plain(rows).names if rows else None
