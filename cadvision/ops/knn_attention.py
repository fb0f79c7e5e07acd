"""Attention over each primitive's neighbours, with the graphic-entity position encoding."""

import torch
import torch.nn.functional as F
from torch import Tensor

from cadvision.ops.linear import grouped_linear, linear


def knn_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    neighbours: Tensor,
    offsets: Tensor,
    encoding: tuple[Tensor, Tensor, Tensor, Tensor] | None = None,
) -> Tensor:
    """Per head, ``out_i = Σ_j softmax_j(q_i·k_j / √d) · (v_j + P(p_i − p_j))``.

    Args:
        query: n×heads×d. It takes memory for n×k keys, so give a large set's queries a run at a time.
        key, value: N×heads×d.
        neighbours: n×k indices into the N; -1 is no neighbour.
        offsets: n×k×2, each p_i − p_j.
        encoding: Weight and bias of P's two linear layers, which have a ReLU between them. None leaves P out.

    Returns:
        n×(heads·d).

    >>> flat, value = torch.zeros(2, 1, 1), torch.tensor([[[2.0]], [[4.0]]])
    >>> knn_attention(flat, flat, value, torch.tensor([[0, 1], [1, -1]]), torch.zeros(2, 2, 2)).tolist()
    [[3.0], [4.0]]
    """
    (count, heads, width), k = query.shape, neighbours.shape[1]
    with torch.autocast(query.device.type, enabled=False):  # products this small are slower in bf16
        query, key, value = (part.to(offsets.dtype) for part in (query, key, value))
        absent, near = neighbours < 0, neighbours.clamp(min=0)
        near_keys = key.index_select(0, near.flatten()).view(count, k, heads, width)
        scores = near_keys.mul_(query[:, None]).sum(-1) * width**-0.5
        weights = scores.masked_fill(absent[..., None], -torch.inf).softmax(1).transpose(1, 2).contiguous()
        own_head = torch.arange(heads, device=near.device)[:, None]
        out = _weighted_sums(value.reshape(-1, width), near[:, None] * heads + own_head, weights)
        if encoding:
            hidden = linear(offsets.reshape(-1, 2), *encoding[:2]).relu_()
            # P's second layer is linear and the weights sum to 1, so it can follow the sum.
            pairs = torch.arange(count * k, device=near.device).view(count, 1, k).expand_as(weights)
            out = out + grouped_linear(_weighted_sums(hidden, pairs, weights), *encoding[2:])
        return out.flatten(1)


def _weighted_sums(table: Tensor, rows: Tensor, weights: Tensor) -> Tensor:
    """``Σ_j weights[…, j] · table[rows[…, j]]``, with no copy of the rows."""
    sums = F.embedding_bag(rows.flatten(0, 1), table, mode="sum", per_sample_weights=weights.flatten(0, 1))
    return sums.view(*rows.shape[:2], -1)
