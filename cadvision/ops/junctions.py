"""Junction rendering: wedge supports, distance, boundary and window over each patch, at any resolution."""

import math
from dataclasses import replace
from functools import cached_property

import torch
from torch import Tensor

from cadvision.ops.patches import gather, paint, unfold
from cadvision.structures.junction_field import JunctionField

WEDGE_SOFTNESS = 1e-4
RELEASE_BOUNDARY_WIDTH = 1e-3


def boundary_from_distance(distance: Tensor, width: float) -> Tensor:
    """The paper's 1 / (1 + (d/η)²)."""
    return (distance.square() / width**2 + 1).reciprocal()


def ray_angles(junctions: Tensor) -> Tensor:
    """…×(M+4) → …×M: each ray lies at θ plus the wedges before it."""
    wedges = junctions[..., 2:-2]
    return torch.atan2(junctions[..., 1:2], junctions[..., :1]) + wedges.cumsum(-1) - wedges


def turn_around(field: JunctionField) -> JunctionField:
    """The field of the image turned by 180°, in which θ gains π and the vertex changes sides."""
    signs = field.junctions.new_ones(field.junctions.shape[-1])
    signs[:2] = signs[-2:] = -1
    windows = None if field.windows is None else field.windows.flip(1, 2)
    return replace(field, junctions=field.junctions.flip(1, 2).mul_(signs), windows=windows)


def mirror(field: JunctionField) -> JunctionField:
    """The field of the image mirrored left to right: θ becomes π − θ, and the wedges follow in reverse."""
    direction, wedges, vertex = field.junctions.flip(2).tensor_split((2, -2), -1)
    signs = direction.new_tensor([-1, 1])
    junctions = torch.cat([direction * signs, wedges.flip(-1), vertex * signs], -1)
    return replace(
        field, junctions=junctions, windows=None if field.windows is None else field.windows.flip(2)
    )


def interpolate_junctions(start: Tensor, end: Tensor, share: Tensor) -> Tensor:
    """Junctions part of the way from ``start`` to ``end``. θ turns the short way round."""
    first, last = (torch.atan2(x[..., 1:2], x[..., :1]) for x in (start, end))
    theta = first + share * ((last - first + math.pi) % math.tau - math.pi)
    return torch.cat([theta.cos(), theta.sin(), torch.lerp(start[..., 2:], end[..., 2:], share)], -1)


class RenderedPatches:
    """What each junction of a field says about its patch. Every map is computed on first use.

    Maps are B×…×P×P×h×w, where P is the patch size times ``scale``. Only colours need ``images``: B×C×H×W, in
    the pixel coordinates of the field's origin.
    """

    def __init__(self, field: JunctionField, images: Tensor | None = None, scale: int = 1) -> None:
        self.field, self.images, self.scale = field, images, scale
        grid, junctions = field.grid, field.junctions
        self.offsets = (torch.arange(grid.size * scale).to(junctions) + 0.5) / scale - grid.size / 2  # pixels
        steps = self.offsets[:, None, None] / grid.radius
        u, v = junctions[..., -2:].movedim(-1, 0).contiguous()[:, :, None]
        self._dx, self._dy = (steps - u)[:, None], (steps - v)[:, :, None]  # B×1×P×h×w and B×P×1×h×w
        self._rays = ray_angles(junctions).movedim(-1, 1).contiguous()[:, :, None, None]

    def unfold(self, maps: Tensor) -> Tensor:
        """The part of …×H×W maps that lies under each patch."""
        grid, (height, width) = self.field.grid, self.field.junctions.shape[1:3]
        left, top = (place - grid.radius for place in self.field.origin)
        covered = maps[..., top : top + grid.span(height), left : left + grid.span(width)]
        return unfold(covered, grid.size, grid.stride)

    @cached_property
    def windows(self) -> Tensor:
        """B×P×P×h×w."""
        reach = torch.maximum(self.offsets.abs(), self.offsets.abs()[:, None])
        if self.field.windows is None:
            batch, height, width, _ = self.field.junctions.shape
            return reach.new_ones(batch, *reach.shape, height, width)
        sizes = reach.new_tensor(self.field.grid.window_sizes)
        boxes = (reach[..., None] < sizes / 2).to(reach) / len(sizes)
        shares = self.field.windows.flatten(1, 2).mT
        with torch.autocast(shares.device.type, enabled=False):
            windows = boxes.flatten(0, 1).expand(len(shares), -1, -1) @ shares
        return windows.view(-1, *reach.shape, *self.field.windows.shape[1:3])

    @cached_property
    def supports(self) -> Tensor:
        """B×M×P×P×h×w, summing to 1 over the wedges."""
        return self._steps / self._steps.sum(1, keepdim=True)

    @cached_property
    def weights(self) -> Tensor:
        """Window times support."""
        return self._steps * (self.windows / self._steps.sum(1))[:, None]

    @cached_property
    def wedge_colors(self) -> Tensor:
        """B×C×M×h×w, gathered at the image's own resolution."""
        if self.images is None:
            raise ValueError("Colours need an image to gather from.")
        coarse = self if self.scale == 1 else RenderedPatches(self.field)
        return gather(coarse.weights, self.unfold(self.images))

    @cached_property
    def features(self) -> Tensor:
        """B×C×P×P×h×w: every wedge filled with its colour."""
        return paint(self.supports, self.wedge_colors)

    @cached_property
    def distance(self) -> Tensor:
        """B×P×P×h×w pixels to the nearest ray."""
        # across² = r² − along², so the nearest ray is the one that a point lies farthest along.
        squared = self._squared_radius - self._farthest_along.relu().square()
        return (squared.relu() + 1e-10).sqrt() * self.field.grid.distance_unit

    @cached_property
    def boundary(self) -> Tensor:
        """B×P×P×h×w: 1 on a ray, falling to 0 away from it."""
        if (width := self.field.grid.boundary_width) is not None:
            return boundary_from_distance(self.distance, width)
        gap = (self._farthest_along - self._radius) * self._radius
        return boundary_from_distance(gap, RELEASE_BOUNDARY_WIDTH)

    @cached_property
    def _squared_radius(self) -> Tensor:
        return (self._dx.square() + 1e-20) + self._dy.square()  # the root has no gradient at 0

    @cached_property
    def _radius(self) -> Tensor:
        return self._squared_radius.sqrt()

    def _along(self, angles: Tensor, sign: int = 1) -> Tensor:
        """Each point's projection on M directions from the vertex."""
        return self._dx[:, None] * (sign * angles.cos()) + self._dy[:, None] * (sign * angles.sin())

    @cached_property
    def _farthest_along(self) -> Tensor:
        farthest, *others = self._along(self._rays).unbind(1)
        for along in others:
            farthest = (
                farthest + (along - farthest).relu_()
            )  # a maximum whose gradient is three times as fast
        return farthest

    @cached_property
    def _steps(self) -> Tensor:
        """π times the wedge supports before they are normalised."""
        halves = self.field.junctions[..., 2:-2].movedim(-1, 1).contiguous()[:, :, None, None] / 2
        outside = self._along(self._rays + halves, -1).addcmul_(self._radius[:, None], halves.cos())
        # π/2 + atan(−outside / softness), in a form that is twice as fast.
        softness = outside.new_full(outside.shape[-2:], WEDGE_SOFTNESS)
        return torch.atan2(softness, outside, out=None if outside.requires_grad else outside)
