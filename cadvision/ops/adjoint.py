"""Autograd for a linear map whose transpose is known, where PyTorch's generic one would be slow."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

LinearMap = Callable[[Tensor], Tensor]


class _WithAdjoint(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, apply: LinearMap, adjoint: LinearMap) -> Tensor:
        ctx.adjoint = adjoint
        return apply(x)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:  # type: ignore[override]
        return ctx.adjoint(gradient), None, None


def with_adjoint(x: Tensor, apply: LinearMap, adjoint: LinearMap) -> Tensor:
    """``apply(x)``, whose gradient flows back through ``adjoint``."""
    return _WithAdjoint.apply(x, apply, adjoint) if x.requires_grad else apply(x)
