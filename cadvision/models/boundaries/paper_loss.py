"""The paper's six losses and its two importance maps."""

import torch
from torch import Tensor, nn

from cadvision.models.boundaries.boundary_attention import Iteration
from cadvision.ops.junctions import RenderedPatches
from cadvision.ops.patches import slice_mean
from cadvision.registry import MODELS


def pixel_importance(distance: Tensor, corners: list[Tensor], sigma: float = 7) -> Tensor:
    """α, B×H×W: high near boundaries, and higher near corners and crossings."""
    y, x = (torch.arange(length).to(distance) for length in distance.shape[1:])
    near_corner = torch.zeros_like(distance)
    for nearness, points in zip(near_corner, corners):
        if len(points):
            squared = (x - points[:, :1, None]).square() + (y[:, None] - points[:, 1:, None]).square()
            nearness.copy_(torch.exp(squared.amin(0) / (-2 * sigma**2)))
    return torch.exp(-0.1 * (distance + 1)) * (near_corner + 0.3)


def patch_importance(distance_patches: Tensor) -> Tensor:
    """χ, B×1×1×h×w from B×P×P×h×w: high for patches with much boundary."""
    return 1 / (distance_patches + 1).sum((1, 2), keepdim=True)


@MODELS.register_module()
class BoundaryAttentionLoss(nn.Module):
    """Weighted squared errors, summed over an image and averaged over the batch.

    The warm-up stages set both sliced weights to 0, or junctions collapse to "no boundary".

    Args:
        iteration_weights: For the last iterations, in their order.
    """

    def __init__(
        self,
        sliced_color: float = 1,
        sliced_distance: float = 1e-3,
        patch_color: float = 1,
        patch_distance: float = 1e-3,
        boundary_consistency: float = 1e-2,
        color_consistency: float = 20,
        iteration_weights: tuple[float, ...] = (1, 3),
    ) -> None:
        super().__init__()
        self.iteration_weights = iteration_weights
        self.weights = {
            "sliced_color": sliced_color,
            "sliced_distance": sliced_distance,
            "patch_color": patch_color,
            "patch_distance": patch_distance,
            "boundary_consistency": boundary_consistency,
            "color_consistency": color_consistency,
        }

    def forward(
        self,
        iterations: list[Iteration],
        images: Tensor,
        clean: Tensor,
        distance: Tensor,
        corners: list[Tensor],
    ) -> dict[str, Tensor]:
        alpha = pixel_importance(distance, corners)
        losses: dict[str, Tensor] = {}
        for share, iteration in zip(reversed(self.iteration_weights), reversed(iterations)):
            terms = self._terms(RenderedPatches(iteration.field, images), clean, distance, alpha)
            for name, weight in self.weights.items():
                if weight:
                    loss = terms[name].sum() * (weight * share / len(images))
                    losses[f"loss_{name}"] = losses.get(f"loss_{name}", 0) + loss
        return losses

    @staticmethod
    def _terms(patches: RenderedPatches, clean: Tensor, distance: Tensor, alpha: Tensor) -> dict[str, Tensor]:
        windows, stride = patches.windows, patches.field.stride
        color = slice_mean(patches.features, windows[:, None], stride)
        boundary = slice_mean(patches.boundary.detach(), windows.detach(), stride)
        true_distance = patches.unfold(distance)
        weight = (
            patch_importance(true_distance)
            * patches.unfold(alpha)
            * windows
            / windows.sum((1, 2), keepdim=True)
        )
        return {
            "sliced_color": alpha * (color - clean).square().sum(1),
            "sliced_distance": alpha * (slice_mean(patches.distance, windows, stride) - distance).square(),
            "patch_color": weight * (patches.features - patches.unfold(clean)).square().sum(1),
            "patch_distance": weight * (patches.distance - true_distance).square(),
            "boundary_consistency": weight * (patches.boundary - patches.unfold(boundary)).square(),
            "color_consistency": weight * (patches.features - patches.unfold(color.detach())).square().sum(1),
        }
