"""bf16 in inference."""

from contextlib import AbstractContextManager, nullcontext

import torch


def has_native_bf16(device: torch.device) -> bool:
    """Emulated bf16 is slower than fp32. A PyTorch too old to list a CPU's features counts as no."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features: dict = getattr(torch.cpu, "get_capabilities", dict)() if device.type == "cpu" else {}
    return bool(features.get("avx512_bf16") or features.get("amx_bf16"))


def bf16_if_native(device: torch.device, wanted: bool) -> AbstractContextManager:
    return (
        torch.autocast(device.type, torch.bfloat16) if wanted and has_native_bf16(device) else nullcontext()
    )
