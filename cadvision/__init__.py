"""Symbol spotting in CAD floor plans and boundary finding in noisy images."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cadvision.apis.boundaries import BoundaryInferencer, find_boundaries
    from cadvision.apis.spotting import SpottingInferencer, spot
    from cadvision.apis.zoo import get_model, list_models
    from cadvision.errors import CadvisionError

__all__ = [
    "BoundaryInferencer",
    "CadvisionError",
    "SpottingInferencer",
    "find_boundaries",
    "get_model",
    "list_models",
    "spot",
]

# Imported on first use, so that `cadvision --help` does not wait for torch.
_HOMES = {
    "BoundaryInferencer": "apis.boundaries",
    "find_boundaries": "apis.boundaries",
    "SpottingInferencer": "apis.spotting",
    "spot": "apis.spotting",
    "get_model": "apis.zoo",
    "list_models": "apis.zoo",
    "CadvisionError": "errors",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'cadvision' has no attribute {name!r}")
    return getattr(import_module(f"cadvision.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
