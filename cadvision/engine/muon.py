"""Muon (Jordan et al., 2024), which trains small networks in about half the steps of AdamW."""

from collections.abc import Iterable

import torch
from torch import Tensor

from cadvision.registry import OPTIMIZERS

SMALLEST_SIDE = 16  # thinner matrices are input layers and heads, which do better under AdamW


@OPTIMIZERS.register_module()
class MuonAdamW(torch.optim.Optimizer):
    """Muon for matrices and convolution kernels, and AdamW for the rest, under one learning rate.

    PyTorch's own Muon takes neither kernels nor vectors. Steps are scaled to the size of AdamW's.
    """

    def __init__(
        self,
        params: Iterable,
        lr: float,
        weight_decay: float = 0.01,
        betas: tuple[float, float] = (0.9, 0.99),
    ) -> None:
        super().__init__(params, {"lr": lr, "weight_decay": weight_decay, "betas": betas})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            rate, (first, second) = group["lr"], group["betas"]
            for weight in group["params"]:
                if (gradient := weight.grad) is None:
                    continue
                state = self.state[weight]
                if not state:
                    state["mean"] = torch.zeros_like(weight)
                mean = state["mean"].lerp_(gradient, 1 - first)
                weight.mul_(1 - rate * group["weight_decay"])
                if weight.ndim in (2, 4) and min(len(weight), weight[0].numel()) >= SMALLEST_SIDE:
                    update = orthogonalize(gradient.lerp(mean, first).flatten(1))
                    weight.add_(update.reshape(weight.shape), alpha=-0.2 * rate * max(update.shape) ** 0.5)
                else:
                    if "square" not in state:
                        state.update(square=torch.zeros_like(weight), count=0)
                    state["count"] += 1
                    square = state["square"].lerp_(gradient.square(), 1 - second)
                    unbias = (1 - second ** state["count"]) ** 0.5 / (1 - first ** state["count"])
                    weight.addcdiv_(mean, square.sqrt().add_(1e-9), value=-rate * unbias)


def orthogonalize(matrix: Tensor) -> Tensor:
    """Bring all singular values close to 1 by five Newton-Schulz steps."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalize(matrix.T).T
    x = (matrix / (matrix.norm() + 1e-12)).bfloat16()
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.to(matrix.dtype)
