"""The authors' Flax checkpoint as a state dict, read without JAX."""

import re
from collections.abc import Iterator
from pathlib import Path

import msgpack
import numpy as np
import torch
from torch import Tensor

from cadvision.errors import CadvisionError

_RENAMES = {
    r"PatchInitializer/Hidden2OutputsBlock/": "",
    r"PatchInitializer/PatchMixer_0": "encoder",
    r"pre_head_layer_norm": "norm",
    r"MixerBlock_(\d)/LayerNorm_0": r"blocks/\1/token_mixing/0",
    r"MixerBlock_(\d)/LayerNorm_1": r"blocks/\1/channel_mixing/0",
    r"MixerBlock_(\d)/(\w+)/\w+_0": r"blocks/\1/\2/1",
    r"MixerBlock_(\d)/(\w+)/\w+_1": r"blocks/\1/\2/3",
    r"PatchRefinement_": "blocks/",
    r"EstMaxPatchsize": "window_head",
    r"PatchsizeToken": "window_token",
    r"ResidualBlock/Residual": "skip",
    r"ResidualBlock/LayerNorm_0": "norm",
    r"PositionalEmbedding": "position",
    r"EncoderBlock_": "layers/",
    r"Dense_0": "mlp/0",
    r"Dense_1": "mlp/3",
    r"LayerNorm_0": "attention_norm",
    r"LayerNorm_1": "mlp_norm",
    r"(Hidden2OutputsBlock|TransformerBlock|MultiHeadDotProductAttention_0)/": "",
    r"(kernel|scale)$": "weight",
    r"/": ".",
}


def read_flax_checkpoint(path: str | Path) -> dict[str, Tensor]:
    """Weights for the model of ``configs/boundary_attention.py``. The format holds data only."""
    try:
        tree = msgpack.unpackb(Path(path).read_bytes(), ext_hook=_array, strict_map_key=False)
        return dict(_convert(name, array) for name, array in _leaves(tree["params"]))
    except (OSError, ValueError, TypeError, LookupError, AttributeError, msgpack.UnpackException) as error:
        raise CadvisionError(
            f"{path}: cannot be read as a Flax checkpoint of Boundary Attention. Download it again."
        ) from error


def _array(code: int, payload: bytes) -> np.ndarray | None:
    if code != 1:  # scalars, such as the step
        return None
    shape, dtype, data = msgpack.unpackb(payload)
    return np.frombuffer(data, dtype).reshape(shape)


def _leaves(tree: dict, prefix: str = "") -> Iterator[tuple[str, np.ndarray]]:
    for key, node in tree.items():
        yield from _leaves(node, f"{prefix}{key}/") if isinstance(node, dict) else [(prefix + key, node)]


def _convert(name: str, array: np.ndarray) -> tuple[str, Tensor]:
    if name.endswith("kernel"):  # inputs come first, and heads have an axis of their own
        split_outputs = re.search("/(query|key|value)/", name)
        array = (array.reshape(len(array), -1) if split_outputs else array.reshape(-1, array.shape[-1])).T
    elif not name.endswith("PositionalEmbedding"):
        array = array.ravel()
    for pattern, replacement in _RENAMES.items():
        name = re.sub(pattern, replacement, name)
    return name, torch.from_numpy(array.astype(np.float32, order="C"))
