"""Backbones from timm and from Hugging Face Transformers. Each library is imported when it is used."""

import inspect
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from cadvision.errors import CadvisionError
from cadvision.models.backbones.base import Backbone, pad_to_multiple
from cadvision.registry import MODELS

_TRIAL_SIDE = 64
_VIT_MAPS = 4


class _LibraryBackbone(Backbone):
    """Libraries do not name stages alike, so stage n is here whatever the nth map depends on."""

    def freeze_by_maps(self, frozen_stages: int, in_channels: int) -> None:
        """Also freezes what no map depends on, such as a mask token, on which DDP would wait for ever."""
        self.eval()
        with torch.enable_grad():
            stages = [_weights_behind(x) for x in self(torch.zeros(1, in_channels, _TRIAL_SIDE, _TRIAL_SIDE))]
        for weight in set(self.parameters()).difference(*stages):
            weight.requires_grad_(False)
        stem = next((layer for layer in self.modules() if isinstance(layer, torch.nn.Conv2d)), None)
        self.train().freeze([stem.parameters() if stem else [], *stages], frozen_stages)


@MODELS.register_module()
class TIMMBackbone(_LibraryBackbone):
    """``timm.create_model(model_name, features_only=True, **options)``.

    Args:
        pretrained: True for timm's weights, a file of them, or False.
        options: Such as ``out_indices``, ``in_chans`` and ``drop_path_rate``.
    """

    def __init__(
        self,
        model_name: str,
        pretrained: bool | str | None = True,
        frozen_stages: int = -1,
        init_cfg: dict | None = None,
        **options: Any,
    ) -> None:
        super().__init__(init_cfg)
        self.model_name, self.pretrained = model_name, pretrained
        self.options = options | {"features_only": True}
        with _fetching(model_name):
            self.timm_model = self._create()
            if self.timm_model.pretrained_cfg.get(
                "fixed_input_size"
            ):  # ViTs and their kin can be freed of it
                self.options.setdefault("dynamic_img_size", True)
                self.timm_model = self._create()
        self.multiple = math.lcm(*self.timm_model.feature_info.reduction())
        self.freeze_by_maps(frozen_stages, options.get("in_chans", 3))

    def _create(self, **loading: Any) -> Any:
        return _library("timm").create_model(self.model_name, **self.options, **loading)

    def init_weights(self) -> None:
        super().init_weights()
        if self.pretrained and not self.starts_from_file:
            source = {"file": self.pretrained} if isinstance(self.pretrained, str) else None
            with _fetching(self.model_name):
                trained = self._create(pretrained=True, pretrained_cfg_overlay=source)
            self.timm_model.load_state_dict(trained.state_dict())

    def forward(self, images: Tensor) -> list[Tensor]:
        maps = self.timm_model(pad_to_multiple(images, self.multiple, "replicate"))
        channels_last = getattr(self.timm_model, "output_fmt", None) == "NHWC"
        return [x.movedim(-1, 1) if channels_last else x for x in maps]


@MODELS.register_module()
class HuggingFaceBackbone(_LibraryBackbone):
    """The hidden states of a Transformers vision model. Code from the repository is never run.

    Args:
        model_name: A repository such as ``facebook/dinov2-small``, or a folder.
        out_indices: Which hidden states, where 0 is the embedding. By default every stage of a pyramid, and
            four evenly spaced layers of a ViT.
        options: Changes to the model's configuration.
    """

    def __init__(
        self,
        model_name: str,
        pretrained: bool | None = True,
        out_indices: Sequence[int] | None = None,
        frozen_stages: int = -1,
        init_cfg: dict | None = None,
        **options: Any,
    ) -> None:
        super().__init__(init_cfg)
        self.model_name, self.pretrained, self.out_indices = model_name, pretrained, out_indices
        library = _library("transformers")
        with _fetching(model_name):
            config = library.AutoConfig.from_pretrained(model_name, trust_remote_code=False, **options)
            self.model = library.AutoModel.from_config(config, trust_remote_code=False)
        self.patch = getattr(config, "patch_size", 1)
        resizable = "interpolate_pos_encoding" in inspect.signature(self.model.forward).parameters
        self.call_options = {"interpolate_pos_encoding": True} if resizable else {}
        self.freeze_by_maps(frozen_stages, getattr(config, "num_channels", 3))

    def init_weights(self) -> None:
        super().init_weights()
        if self.pretrained and not self.starts_from_file:
            with _fetching(self.model_name):
                trained = type(self.model).from_pretrained(
                    self.model_name, config=self.model.config, use_safetensors=True
                )
            self.model.load_state_dict(trained.state_dict())

    def forward(self, images: Tensor) -> list[Tensor]:
        images = pad_to_multiple(images, self.patch, "replicate")
        output = self.model(pixel_values=images, output_hidden_states=True, **self.call_options)
        states = output.get("reshaped_hidden_states") or output.hidden_states
        if states[0].ndim == 4:
            return [states[index] for index in self.out_indices or range(1, len(states))]
        layers = sorted({math.ceil((len(states) - 1) * n / _VIT_MAPS) for n in range(1, _VIT_MAPS + 1)})
        rows, columns = (side // self.patch for side in images.shape[-2:])
        # Class and register tokens come first. A pre-norm ViT's states grow from layer to layer.
        tokens = (states[index][:, -rows * columns :] for index in self.out_indices or layers)
        return [F.layer_norm(x, x.shape[-1:]).unflatten(1, (rows, columns)).movedim(-1, 1) for x in tokens]


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except (ImportError, RuntimeError) as error:
        raise CadvisionError(
            f"This backbone needs {name}, which cannot be imported ({error}). Run `pip install {name}`, and "
            "see that any torchvision is the build that goes with your torch."
        ) from error


@contextmanager
def _fetching(name: str) -> Iterator[None]:
    try:
        yield
    except (CadvisionError, TypeError):
        raise
    except Exception as error:  # The libraries raise their own errors, the hub's and its HTTP client's.
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise CadvisionError(
            f"{name}: cannot be loaded ({cause}). Check the name and the connection, or pass --from-scratch."
        ) from error


def _weights_behind(output: Tensor) -> set[Tensor]:
    seen, waiting = set(), [output.grad_fn]
    while waiting:
        if (node := waiting.pop()) is not None and node not in seen:
            seen.add(node)
            waiting += [before for before, _ in node.next_functions]
    return {node.variable for node in seen if hasattr(node, "variable")}
