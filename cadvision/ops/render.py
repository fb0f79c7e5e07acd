"""A whole junction field drawn as maps, a block of patches at a time so that memory stays small."""

from collections.abc import Collection
from itertools import product

from torch import Tensor

from cadvision.ops.junctions import RenderedPatches
from cadvision.ops.patches import SLICE_EPSILON, fold, paint
from cadvision.structures.junction_field import JunctionField

BLOCK_SAMPLES = 700_000  # patch pixels in a block: more fall out of the cache, fewer cost more calls


def render(
    field: JunctionField,
    images: Tensor | None = None,
    means: Collection[str] = ("features", "distance", "boundary"),
    variances: Collection[str] = (),
    scale: int = 1,
) -> dict[str, Tensor]:
    """Gather and slice. Maps cover the field's patches at ``scale`` samples to a pixel.

    Args:
        means: Any of ``features`` (B×C×H×W, needs ``images``), ``distance`` and ``boundary`` (B×H×W).
        variances: Those among ``means`` whose variance is wanted too, under the key ``NAME_variance``.
    """
    batch, height, width, _ = field.junctions.shape
    grid, stride = field.grid, field.stride * scale
    shape = (grid.span(height) * scale, grid.span(width) * scale)
    block = max(BLOCK_SAMPLES // (batch * (grid.size * scale) ** 2), 1)
    columns = -(-width // -(-width // block))
    rows = max(block // columns, 1)

    sums: dict[str, Tensor] = {}
    for top, left in product(range(0, height, rows), range(0, width, columns)):
        part = field.select(slice(top, top + rows), slice(left, left + columns))
        for name, values in _weighted(RenderedPatches(part, images, scale), means, variances).items():
            folded = fold(values, stride)
            if name not in sums:
                sums[name] = folded.new_zeros(*folded.shape[:-2], *shape)
            y, x = top * stride, left * stride
            sums[name][..., y : y + folded.shape[-2], x : x + folded.shape[-1]].add_(folded)

    total = sums.pop("windows") + SLICE_EPSILON
    maps = {name: values.div_(total if values.ndim == 3 else total[:, None]) for name, values in sums.items()}
    for name in variances:
        # The last factor makes this the slice of the squared deviations, ε included.
        excess = 1 + SLICE_EPSILON / (total if maps[name].ndim == 3 else total[:, None])
        maps[f"{name}_variance"] = (maps[f"{name}_variance"] - maps[name].square() * excess).relu()
    return maps


def _weighted(
    patches: RenderedPatches, means: Collection[str], variances: Collection[str]
) -> dict[str, Tensor]:
    terms = {"windows": patches.windows}
    for name in means:
        if name == "features":
            terms[name] = paint(patches.weights, patches.wedge_colors)
        else:
            terms[name] = getattr(patches, name) * patches.windows
    return terms | {f"{name}_variance": terms[name] * getattr(patches, name) for name in variances}
