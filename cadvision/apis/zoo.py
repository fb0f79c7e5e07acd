"""Models by name."""

import copy
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import torch
from mmengine.config import Config
from mmengine.model import BaseModel

from cadvision.engine.catalog import CONFIGS, bundled_weights, config_names, read_metafile
from cadvision.engine.checkpoints import adopt_classes, load_weights, read_checkpoint
from cadvision.engine.config import building, load_config, require
from cadvision.engine.device import usable_device
from cadvision.errors import CadvisionError
from cadvision.registry import MODELS

__all__ = ["build_model", "get_model", "inferencer_for", "list_models", "load_config"]

Inferencer = TypeVar("Inferencer")


def list_models() -> list[str]:
    """The names that ``get_model``, ``--model`` and ``cadvision train`` take."""
    return list(read_metafile())


def build_model(name_or_config: str | Path | Config) -> BaseModel:
    """An untrained model, with its config as ``cfg``."""
    cfg = _config(name_or_config)
    with building(cfg):
        model = MODELS.build(cfg.model)
    model.cfg = cfg
    return model


def get_model(
    name_or_config: str | Path | Config, weights: str | Path | None = None, device: str | torch.device = "cpu"
) -> BaseModel:
    """A trained model in eval mode: with the bundled weights, or else with those of a file."""
    device = usable_device(device)
    cfg = _config(name_or_config)
    weights = weights or _own_weights(cfg)
    checkpoint = read_checkpoint(weights)
    adopt_classes(cfg, checkpoint["meta"])
    model = build_model(cfg)
    load_weights(model, checkpoint, weights)
    return model.to(device).eval()


def inferencer_for(
    kind: Callable[..., Inferencer], model: str | Path, weights: str | Path | None, device: str
) -> Inferencer:
    """A bundled model is loaded once. A user's files are read each time, since they may have changed."""
    bundled = weights is None and model in config_names()
    return _bundled(kind, model, device) if bundled else kind(model, weights, device)


@lru_cache(maxsize=4)
def _bundled(kind: Callable, model: str, device: str) -> Any:
    return kind(model, None, device)


def _config(name_or_config: str | Path | Config) -> Config:
    cfg = copy.deepcopy(name_or_config) if isinstance(name_or_config, Config) else load_config(name_or_config)
    require(cfg, "model")
    return cfg


def _own_weights(cfg: Config) -> Path:
    """Bundled weights go with the package's config only, not with a namesake such as a work folder's copy."""
    path = Path(cfg.filename or "config")
    weights = bundled_weights(path.stem)
    if weights is None or path.read_bytes() != (CONFIGS / f"{path.stem}.py").read_bytes():
        raise CadvisionError(
            f"{path}: no weights ship for this config. Train it with `cadvision train`, then pass the "
            "checkpoint as --weights. `cadvision models` shows which models come with weights."
        )
    return weights
