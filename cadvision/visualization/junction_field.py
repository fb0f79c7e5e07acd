"""Pictures of how a Boundary Attention model sees the middle of an image."""

from pathlib import Path

import numpy as np
import torch
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from torch import Tensor

from cadvision.io.files import whole_file
from cadvision.models.boundaries.boundary_attention import BoundaryAttention, Iteration
from cadvision.ops.junctions import RenderedPatches, boundary_from_distance, interpolate_junctions
from cadvision.ops.render import render
from cadvision.structures.junction_field import JunctionField
from cadvision.tracing.ridges import BOUNDARY_WIDTH

SHOWN = 48  # patches along a side
ZOOM = 6
WEDGE_COLORS = torch.tensor(
    [[0.9, 0.6, 0], [0.35, 0.7, 0.9], [0, 0.6, 0.5], [0.8, 0.6, 0.7], [0.95, 0.9, 0.25]]
)


@torch.no_grad()
def draw_field(model: BoundaryAttention, padded: Tensor, path: Path) -> None:
    """The last iteration's wedges and windows, and every iteration's distance and smoothed image."""
    images, iterations = _run(model, padded)
    field, grid = iterations[-1].field, model.grid
    heights = (3.4, 2 * min(12 / len(iterations), 3) + 0.3)  # inches
    figure = Figure(figsize=(12, sum(heights)), layout="constrained")
    layout = figure.add_gridspec(2, height_ratios=heights)
    upper, lower = figure.add_subfigure(layout[0]), figure.add_subfigure(layout[1])

    apart = RenderedPatches(field.select(step=-(-grid.size // grid.stride)), images, ZOOM)
    lines = boundary_from_distance(apart.distance, 0.25)
    axes = upper.subplots(1, 4)
    _show(axes[0], images[0], "Input")
    _show(axes[1], _mosaic(apart.features[0] * (1 - lines)), "Patches with their gathered colours")
    _show(axes[2], _mosaic(_tinted(apart)), "Their wedges")
    if field.windows is not None:
        sizes = field.windows[0].cpu() @ torch.tensor(grid.window_sizes, dtype=torch.float32)
        _show(axes[3], sizes, "Window size in pixels", vmin=min(grid.window_sizes), vmax=grid.size)
        upper.colorbar(axes[3].images[0], ax=axes[3], shrink=0.7)

    for number, (iteration, (above, below)) in enumerate(
        zip(iterations, lower.subplots(2, len(iterations)).T)
    ):
        maps = render(iteration.field, images, ["features", "distance"])
        title = f"Iteration {number}" if number else "Encoder"
        _show(above, maps["distance"][0], title, vmin=0, vmax=grid.radius, cmap="gray")
        _show(below, maps["features"][0], "")
    _save(figure, path)


@torch.no_grad()
def draw_interpolation(model: BoundaryAttention, padded: Tensor, path: Path, steps: int = 9) -> None:
    """From the patch with the most boundary to one with some, in junction space and in hidden space."""
    _, (*_, last) = _run(model, padded)
    amount = (
        boundary_from_distance(RenderedPatches(last.field).distance, BOUNDARY_WIDTH).sum((1, 2)).flatten()
    )
    ends = [int(amount.argmax()), int((amount - amount.max() / 2).abs().argmin())]
    share = torch.linspace(0, 1, steps).to(amount)[:, None]
    junctions, hidden = last.field.junctions.flatten(0, 2)[ends], last.hidden.flatten(0, 2)[ends]
    rows = {
        "Between two junctions": interpolate_junctions(junctions[0], junctions[1], share),
        "Between their hidden states": model.blocks[-1].get_submodule("head")(
            torch.lerp(hidden[0], hidden[1], share)
        ),
    }
    figure = Figure(figsize=(12, 3.6), layout="constrained")
    for axes, (title, between) in zip(figure.subplots(2), rows.items()):
        field = JunctionField(between[None, None], None, model.grid, last.field.origin)
        _show(axes, _mosaic(_tinted(RenderedPatches(field, scale=2 * ZOOM))), title)
    _save(figure, path)


def _run(model: BoundaryAttention, padded: Tensor) -> tuple[Tensor, list[Iteration]]:
    side = model.grid.span(SHOWN)
    top, left = (max(length - side, 0) // 2 for length in padded.shape[-2:])
    images = padded[..., top : top + side, left : left + side]
    return images, list(model.iterate(images, model.value_range(padded)))


def _tinted(patches: RenderedPatches) -> Tensor:
    supports = patches.supports[0].cpu()
    return torch.tensordot(WEDGE_COLORS[torch.arange(len(supports)) % len(WEDGE_COLORS)].T, supports, 1)


def _mosaic(patches: Tensor) -> Tensor:
    """3×P×P×h×w patches side by side, with white between them."""
    framed = torch.nn.functional.pad(patches.permute(0, 3, 4, 1, 2), (2, 2, 2, 2), value=1)
    return framed.transpose(2, 3).flatten(3).flatten(1, 2)


def _show(axes: Axes, image: Tensor, title: str, **style: float | str) -> None:
    pixels = image.cpu().numpy()
    axes.imshow(np.moveaxis(pixels, 0, -1).clip(0, 1) if image.ndim == 3 else pixels, **style)  # type: ignore[arg-type]
    axes.set_title(title, fontsize=10)
    axes.set_axis_off()


def _save(figure: Figure, path: Path) -> None:
    with whole_file(path) as scratch:
        figure.savefig(scratch, dpi=110)
