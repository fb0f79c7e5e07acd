"""Starting from pretrained weights, which are read as safetensors and so cannot run code."""

import re
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import nn

from cadvision.errors import CadvisionError

_VIT_PARTS = ("norm1", "attn.qkv", "attn.proj", "norm2", "mlp.fc1", "mlp.fc2")
_TRANSFORMERS_NAMES = (
    (r"^(\w+\.)?encoder\.layer\.", "blocks."),
    (r"^(\w+\.)?layernorm\.", "norm."),
    (r"attention\.attention", "attn"),
    (r"attention\.output\.dense", "attn.proj"),
    (r"intermediate\.dense", "mlp.fc1"),
    (r"output\.dense", "mlp.fc2"),
    ("layernorm_before", "norm1"),
    ("layernorm_after", "norm2"),
    (r"layer_scale(\d)\.lambda1", r"ls\1.gamma"),
)


def read_pretrained(source: str) -> dict[str, torch.Tensor]:
    """Read a safetensors file, or a Hugging Face repository such as ``timm/resnet18.a1_in1k``."""
    path = source
    if not Path(source).is_file():
        from huggingface_hub import hf_hub_download

        try:
            path = hf_hub_download(source, "model.safetensors")
        except Exception as error:  # The hub raises its own errors, its HTTP client's and the system's.
            raise CadvisionError(
                f"{source}: the weights cannot be fetched ({type(error).__name__}). Check the name "
                "and the connection, set `pretrained` to a local .safetensors file, or pass --from-scratch."
            ) from error
    try:
        return load_file(path)
    except SafetensorError as error:
        raise CadvisionError(
            f"{source}: is not a safetensors file. Give timm's model.safetensors."
        ) from error


def describe_mismatch(module: nn.Module, weights: dict[str, torch.Tensor]) -> str:
    """Why ``weights`` are not exactly the module's state; empty if they are."""
    own = module.state_dict()
    faults = {
        "missing": [key for key in own if key not in weights],
        "unexpected": [key for key in weights if key not in own],
        "of another shape": [key for key in own if key in weights and own[key].shape != weights[key].shape],
    }
    return "; ".join(f"{len(keys)} {fault}, such as {keys[0]}" for fault, keys in faults.items() if keys)


def load_backbone(backbone: nn.Module, source: str) -> None:
    """Fill the whole backbone, leaving the source's classification head behind."""
    parts = dict(backbone.named_children())
    weights = {key: value for key, value in read_pretrained(source).items() if key.split(".")[0] in parts}
    _load(backbone, weights, source)


def load_vit(blocks: nn.Module, norm: nn.Module | None, source: str) -> None:
    """Fill a list of blocks from a ViT's first blocks, and ``norm`` from its last norm.

    What a ViT lacks keeps its values.
    """
    weights = {key: value for key, value in blocks.state_dict().items() if not _in_vit(key)}
    vit = _without_layer_scale(_under_timms_names(read_pretrained(source)))
    for key, value in vit.items():
        name, *place = key.split(".")
        if name == "blocks" and place[0] in dict(blocks.named_children()):
            weights[".".join(place)] = value
    _load(blocks, weights, source)
    if norm is not None:
        _load(norm, {key.removeprefix("norm."): vit[key] for key in vit if key.startswith("norm.")}, source)


def _under_timms_names(weights: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """From those of a ViT or DINOv2 of Hugging Face Transformers."""
    renamed = {}
    for key, value in weights.items():
        for theirs, timms in _TRANSFORMERS_NAMES:
            key = re.sub(theirs, timms, key)
        renamed[key] = value
    for key in [key for key in renamed if ".attn.query." in key]:
        parts = [renamed.pop(key.replace("query", part)) for part in ("query", "key", "value")]
        renamed[key.replace("query", "qkv")] = torch.cat(parts)
    return renamed


def _without_layer_scale(weights: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """DINOv2 scales each branch by channel, which is the same as scaling the rows of its last layer."""
    for scale, layer in (("ls1.gamma", "attn.proj"), ("ls2.gamma", "mlp.fc2")):
        for key in [key for key in weights if key.endswith(scale)]:
            gamma, name = weights.pop(key), key.replace(scale, layer)
            weights[f"{name}.weight"] = weights[f"{name}.weight"] * gamma[:, None]
            weights[f"{name}.bias"] = weights[f"{name}.bias"] * gamma
    return weights


def _in_vit(key: str) -> bool:
    return ".".join(key.split(".")[1:-1]) in _VIT_PARTS


def _load(module: nn.Module, weights: dict[str, torch.Tensor], source: str) -> None:
    if mismatch := describe_mismatch(module, weights):
        raise CadvisionError(
            f"{source}: the pretrained weights do not fit ({mismatch}). Set the config's sizes to match them."
        )
    module.load_state_dict(weights)
