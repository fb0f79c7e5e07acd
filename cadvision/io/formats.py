"""The names of what the commands read and write. Imports nothing heavy, so that ``--help`` can use it."""

from collections.abc import Collection, Iterable

from cadvision.errors import UsageError

DEFAULT_SPOT_MODEL = "cadtransformer_lite"

DEFAULT_BOUNDARY_MODEL = "boundary_attention_lite"
MAX_SCALE = 16
BOUNDARY_ENDINGS = {
    "png": (".boundaries.png", ".smooth.png"),
    "npz": (".npz",),
    "svg": (".boundaries.svg",),
    "dxf": (".boundaries.dxf",),
    "maps": (".distance.png", ".disagreement.png"),
    "field": (".field.png", ".interpolation.png"),
}


def chosen_formats(formats: str | Iterable[str], known: Collection[str]) -> tuple[str, ...]:
    """The distinct names in a list, or in a text such as ``json, CSV``."""
    names = formats.lower().replace(",", " ").split() if isinstance(formats, str) else list(formats)
    for name in names or [""]:
        if name not in known:
            raise UsageError(f"'{name}' is not a format. Choose from {', '.join(known)}.")
    return tuple(dict.fromkeys(names))


def check_scale(scale: int) -> None:
    if scale not in range(1, MAX_SCALE + 1):
        raise UsageError(f"The scale is {scale}. Choose a whole number from 1 to {MAX_SCALE}.")
