"""Boundary Attention (Polansky et al., arXiv 2401.00935)."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import torch
import torch.nn.functional as F
from mmengine.model import BaseModel
from torch import Tensor, nn

from cadvision.models.boundaries.backbone_encoder import BackboneEncoder
from cadvision.models.boundaries.refinement import BoundaryAttentionBlock, JunctionHead
from cadvision.models.precision import bf16_if_native
from cadvision.ops.field_maps import FieldMaps
from cadvision.ops.field_tiles import tiled_field
from cadvision.ops.junctions import mirror, turn_around
from cadvision.ops.render import render
from cadvision.registry import MODELS
from cadvision.structures.boundary_sample import BoundarySample
from cadvision.structures.junction_field import JunctionField, PatchGrid

ValueRange = tuple[Tensor | float, Tensor | float]


@dataclass(frozen=True)
class Iteration:
    """The network's state after the encoder or after one iteration of a block."""

    hidden: Tensor
    field: JunctionField


def noise_level(images: Tensor) -> float:
    """σ of the noise from the median step between neighbours, which edges hardly move."""
    rows = images[..., :: max(images.shape[-2] // 256, 1), :]
    return float(rows.diff().abs().median()) / 0.954  # the median of |a − b| for two standard normals


@MODELS.register_module()
class BoundaryAttention(BaseModel):
    """An encoder proposes a junction for every patch, and blocks of neighbourhood attention refine them.

    Args:
        encoder: Maps B×3×H×W to B×h×w×C and reports ``out_channels``, ``stride``, ``reach`` (pixels that
            it sees to each side) and ``period`` (the shift in pixels under which its output only shifts).
            Any other module is taken for a backbone, and put in a :class:`BackboneEncoder` with ``neck``.
        grid: Arguments of :class:`PatchGrid`, but for the stride.
        block: Arguments of :class:`BoundaryAttentionBlock`.
        num_wedges: M.
        range_per_channel: Stretch each channel to [0, 1] by its own range, not all by their common one.
        feedback_gradient: Let gradients flow through the smoothed image into earlier iterations.
        tile_size, tile_margin: Pixels that a tile of :meth:`estimate` keeps, and that it sees around them.
        second_look: The noise, as σ over the image's range, above which :meth:`estimate` runs twice.
        tta: Let :meth:`estimate` always run four times, on the image and its mirror images.
        bf16: Let :meth:`estimate` run the network in bf16 on a device that has it. Geometry stays in fp32.
    """

    def __init__(
        self,
        encoder: dict,
        loss: dict,
        grid: dict | None = None,
        block: dict | None = None,
        num_blocks: int = 2,
        iterations: int = 4,
        num_wedges: int = 3,
        range_per_channel: bool = True,
        feedback_gradient: bool = True,
        tile_size: int = 384,
        tile_margin: int = 48,
        second_look: float | None = None,
        data_preprocessor: dict | None = None,
        neck: dict | None = None,
        tta: bool = False,
        bf16: bool = False,
        init_cfg: dict | None = None,
    ) -> None:
        super().__init__(data_preprocessor, init_cfg)
        self.encoder = MODELS.build(encoder)
        if neck or not hasattr(self.encoder, "period"):
            self.encoder = BackboneEncoder(self.encoder, neck)
        self.grid = PatchGrid(stride=self.encoder.stride, **(grid or {}))
        channels, num_windows = self.encoder.out_channels, len(self.grid.window_sizes)
        self.head = JunctionHead(channels, num_wedges)
        self.blocks = nn.ModuleList(
            BoundaryAttentionBlock(channels, num_wedges, num_windows, **(block or {}))
            for _ in range(num_blocks)
        )
        self.criterion = MODELS.build(loss)
        self.iterations = iterations
        self.depth = num_blocks * iterations  # iterations that run; a curriculum starts with fewer
        self.range_per_channel = range_per_channel
        self.feedback_gradient = feedback_gradient
        self.second_look, self.tta, self.bf16 = second_look, tta, bf16
        self.tile_size, self.tile_margin = tile_size, tile_margin

    def forward(
        self,
        inputs: Any,
        data_samples: list[BoundarySample] | None = None,
        mode: str = "tensor",
        value_range: ValueRange | None = None,
    ) -> Any:
        if mode == "loss":
            return self.loss(inputs, data_samples or [])
        if mode == "predict":
            return self.predict(inputs, data_samples or [BoundarySample() for _ in inputs])
        if mode == "tensor":
            return self._forward(inputs if isinstance(inputs, Tensor) else torch.stack(inputs), value_range)
        raise ValueError(f"Unknown mode {mode!r}: choose tensor, predict or loss.")

    def enter_stage(self, depth: int, loss_weights: dict | None = None, joining: bool = False) -> None:
        """Run ``depth`` iterations from now on. A block that joins starts as a copy of the one before."""
        for index in range(1, len(self.blocks)):
            if joining and self.depth <= index * self.iterations < depth:
                self.blocks[index].load_state_dict(self.blocks[index - 1].state_dict())
        self.depth = depth
        self.criterion.weights.update(loss_weights or {})

    def value_range(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """The lowest and highest value, which the encoder sees as 0 and 1."""
        axes = (-2, -1) if self.range_per_channel else (-3, -2, -1)
        return images.amin(axes, keepdim=True), images.amax(axes, keepdim=True)

    def _ends(self, images: Tensor, value_range: ValueRange | None) -> tuple[Tensor, Tensor]:
        """The given range or else the images' own, as tensors of four axes."""
        low, high = (torch.as_tensor(end).to(images) for end in value_range or self.value_range(images))
        return low[(None,) * (4 - low.ndim)], high[(None,) * (4 - high.ndim)]

    def pad(self, maps: Tensor) -> Tensor:
        """Mirror the borders of …×H×W maps, so that patches are centred on them too."""
        for axis in (-2, -1):
            length, radius = maps.shape[axis], self.grid.radius
            places = torch.arange(self.grid.span(self.grid.count(length + 2 * radius))) - radius
            places %= 2 * length
            maps = maps.index_select(axis, torch.minimum(places, 2 * length - 1 - places).to(maps.device))
        return maps

    def iterate(self, images: Tensor, value_range: ValueRange | None = None) -> Iterator[Iteration]:
        """The encoder's estimate, then every refinement of it."""
        low, high = self._ends(images, value_range)
        radius, stride = self.grid.radius, self.grid.stride
        height, width = (self.grid.count(length) for length in images.shape[-2:])
        unseen = max(radius - self.encoder.reach, 0)  # border pixels on which no patch's encoding depends
        seen = F.pad(images, (-unseen,) * 4)
        encoded, first = (
            self.encoder((seen - low) / (high - low).clamp_min(1e-6)),
            (radius - unseen) // stride,
        )
        hidden = skip = encoded[:, first : first + height, first : first + width].contiguous()
        field = JunctionField(self.head(hidden), None, self.grid, (radius, radius))
        yield Iteration(hidden, field)

        def at_centers(maps: Tensor) -> Tensor:
            return maps[..., radius::stride, radius::stride][..., :height, :width].movedim(1, -1)

        for step in range(self.depth):
            with (
                torch.set_grad_enabled(torch.is_grad_enabled() and self.feedback_gradient),
                torch.autocast(images.device.type, enabled=False),
            ):
                smooth = render(field, images, ["features"])["features"]
            block: Any = self.blocks[step // self.iterations]
            hidden, windows = block(hidden, skip, at_centers(smooth), at_centers(images))
            if step % self.iterations == 0:
                next_skip = hidden
            if (step + 1) % self.iterations == 0:
                skip = next_skip
            field = JunctionField(block.head(hidden), windows, self.grid, field.origin)
            yield Iteration(hidden, field)

    def last_field(self, images: Tensor, value_range: ValueRange | None = None) -> JunctionField:
        return deque(self.iterate(images, value_range), maxlen=1)[0].field

    def _forward(self, images: Tensor, value_range: ValueRange | None) -> dict[str, Any]:
        height, width = images.shape[-2:]
        if min(height, width) < self.grid.size:
            raise ValueError(
                f"{width}×{height} is smaller than a patch of {self.grid.size}: call pad() first."
            )
        # A stride may leave a last row or column over, which the last patches then reach past.
        below, right = (self.grid.span(self.grid.count(length)) - length for length in (height, width))
        images = F.pad(images, (0, right, 0, below), mode="replicate")
        field = self.last_field(images, value_range)
        maps = {name: values[..., :height, :width] for name, values in render(field, images).items()}
        return {"junctions": field.junctions, "windows": field.windows, **maps}

    @torch.no_grad()
    def estimate(
        self,
        image: Tensor,
        progress: Callable[[int, int], None] | None = None,
        value_range: ValueRange | None = None,
    ) -> FieldMaps:
        """Junctions for one 3×H×W image of any size, borders included, tile by tile."""
        padded = self.pad(image[None])
        low, high = self._ends(padded, value_range)
        noisy = self.second_look is not None and noise_level(padded) > self.second_look * float(
            (high - low).max()
        )
        looks = 4 if self.tta else 1 + noisy
        tiles = (self.grid, self.tile_size, self.tile_margin, self.encoder.period)

        def look(number: int) -> JunctionField:
            """Odd looks are upside down and in BGR order, where the network errs differently."""
            turned, mirrored = number % 2, number // 2
            axes = [axis for axis, flipped in ((1, turned), (2, turned), (3, turned ^ mirrored)) if flipped]
            ends = (low.flip(1), high.flip(1)) if turned else (low, high)

            def report(done: int, total: int) -> None:
                if progress:
                    progress(number * total + done, looks * total)

            with bf16_if_native(padded.device, self.bf16):
                images = padded.flip(axes) if axes else padded
                field = tiled_field(lambda tile: self.last_field(tile, ends), images, *tiles, report)
            field = turn_around(field) if turned else field
            return mirror(field) if mirrored else field

        fields = [look(number) for number in range(looks)]
        return FieldMaps(fields, padded, (image.shape[1], image.shape[2]))

    def predict(self, inputs: list[Tensor], data_samples: list[BoundarySample]) -> list[BoundarySample]:
        for image, sample in zip(inputs, data_samples):
            maps = self.estimate(image)
            sample.image = image
            sample.pred_boundaries = torch.from_numpy(maps.ridges().image())
            sample.pred_smooth = torch.from_numpy(maps.smooth()).movedim(-1, 0)
        return data_samples

    def loss(self, inputs: list[Tensor], data_samples: list[BoundarySample]) -> dict[str, Tensor]:
        images = self.pad(torch.stack(inputs))
        truth = {
            "clean": self.pad(torch.stack([sample.gt_clean for sample in data_samples])),
            "distance": self.pad(torch.stack([sample.gt_distance for sample in data_samples])),
            "corners": [sample.gt_corners + self.grid.radius for sample in data_samples],
        }
        # A crop stands for part of an image that uses the whole range.
        iterations = list(self.iterate(images, (0, 1)))
        with torch.autocast(images.device.type, enabled=False):
            return self.criterion(iterations, images, **truth)
