"""Where a model runs."""

import torch

from cadvision.errors import UsageError


def usable_device(name: str | torch.device | None) -> torch.device:
    """The named device, if it is there. None is CUDA if there is any, and otherwise the CPU."""
    if name is None:
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        torch.zeros(1, device=name).cpu()
    except (AssertionError, ImportError, RuntimeError) as error:
        raise UsageError(f"The device {str(name)!r} is not available here. Use cpu.") from error
    return torch.device(name)
