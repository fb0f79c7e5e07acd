"""What ``cadvision boundaries`` can write. The command line reads this without loading PyTorch."""

from collections.abc import Collection

from cadvision.errors import UsageError

DEFAULT_MODEL = "boundary_attention_lite"
MAX_SCALE = 16
ENDINGS = {
    "png": (".boundaries.png", ".smooth.png"),
    "npz": (".npz",),
    "svg": (".boundaries.svg",),
    "dxf": (".boundaries.dxf",),
    "maps": (".distance.png", ".disagreement.png"),
    "field": (".field.png", ".interpolation.png"),
}


def endings(formats: Collection[str]) -> list[str]:
    """What these formats add to an input's name."""
    if unknown := set(formats) - ENDINGS.keys():
        raise UsageError(f"Unknown format {', '.join(sorted(unknown))}: choose from {', '.join(ENDINGS)}.")
    return [ending for name in formats for ending in ENDINGS[name]]


def check_scale(scale: int) -> None:
    if scale not in range(1, MAX_SCALE + 1):
        raise UsageError(f"The scale is {scale}. Choose a whole number from 1 to {MAX_SCALE}.")
