"""A loss that trains junctions from scratch in one stage, in far fewer steps than the paper's."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from cadvision.models.boundaries.boundary_attention import Iteration
from cadvision.ops.junctions import RenderedPatches, boundary_from_distance
from cadvision.ops.patches import slice_mean
from cadvision.registry import MODELS


@MODELS.register_module()
class JunctionFitLoss(nn.Module):
    """Fits every iteration's junctions to the true distance, and the last one's slice to the true boundary.

    The first channels of each hidden state are also asked for the boundary and the clean colour directly.
    Nothing reads them at inference, but they teach the encoder long before junctions give a useful gradient.

    Args:
        first_helped: The first iteration that is asked so. 0 is the encoder.
        focus: σ in pixels of the Gaussian that weighs the error within a patch.
        width: η in pixels of the boundary that is compared.
        earlier: Weight of all earlier iterations together, against 1 for the last.
        window: Weight of the preference for the largest window, which smooths best.
    """

    def __init__(
        self,
        first_helped: int = 0,
        focus: float = 2.5,
        width: float = 0.7,
        earlier: float = 0.5,
        sliced: float = 3,
        dense: float = 2,
        color: float = 1,
        window: float = 0.005,
    ) -> None:
        super().__init__()
        self.first_helped = first_helped
        self.focus, self.width, self.earlier = focus, width, earlier
        self.weights = {"patch": 1, "sliced": sliced, "dense": dense, "color": color, "window": window}

    def forward(
        self,
        iterations: list[Iteration],
        images: Tensor,
        clean: Tensor,
        distance: Tensor,
        corners: list[Tensor],
    ) -> dict[str, Tensor]:
        *earlier, last = iterations
        boundary, nearness = boundary_from_distance(distance, self.width), 3 / (distance + 3)
        patches = RenderedPatches(last.field)
        patch_loss = self._patch_loss(patches, nearness)
        for iteration in earlier:  # neighbours say much the same, so a quarter of them will do
            some = RenderedPatches(iteration.field.select(step=2))
            patch_loss = patch_loss + self._patch_loss(some, nearness) * (self.earlier / len(earlier))

        grid = last.field.grid
        sliced = slice_mean(
            boundary_from_distance(patches.distance, self.width), patches.windows, grid.stride
        )
        inner = (..., slice(grid.radius, -grid.radius), slice(grid.radius, -grid.radius))
        helped = [iteration.hidden for iteration in iterations[self.first_helped :] or [last]]
        dense_loss, color_loss = self._helper_losses(helped, grid.radius, grid.stride, boundary, clean)
        terms = {
            "patch": patch_loss,
            "sliced": F.binary_cross_entropy(sliced[inner] * 0.995 + 1e-4, boundary[inner]),
            "dense": dense_loss,
            "color": color_loss,
        }
        if last.field.windows is not None:
            terms["window"] = 1 - last.field.windows[..., -1].mean()
        return {
            f"loss_{name}": self.weights[name] * term for name, term in terms.items() if self.weights[name]
        }

    def _patch_loss(self, patches: RenderedPatches, nearness: Tensor) -> Tensor:
        bell = torch.softmax(patches.offsets.square() / (-2 * self.focus**2), 0)
        error = (3 * (patches.distance + 3).reciprocal() - patches.unfold(nearness)).abs()
        return (error.mean((0, 3, 4)) * bell * bell[:, None]).sum()

    @staticmethod
    def _helper_losses(
        states: list[Tensor], radius: int, stride: int, boundary: Tensor, clean: Tensor
    ) -> tuple[Tensor, Tensor]:
        said = torch.stack([hidden[..., : stride**2 + 3] for hidden in states]).float().movedim(-1, 2)
        height, width = said.shape[-2:]
        cells = (..., slice(radius, radius + height * stride), slice(radius, radius + width * stride))
        logits = F.pixel_shuffle(said[:, :, :-3], stride)[:, :, 0] * 2 - 2
        dense = F.binary_cross_entropy_with_logits(logits, boundary[cells].expand_as(logits))
        return dense, (said[:, :, -3:] / 4 + 0.5 - clean[cells][..., ::stride, ::stride]).square().mean()
