"""Attention over each primitive's neighbours, with the graphic-entity position encoding."""

import torch
import torch.nn.functional as F

_CACHE_ELEMENTS = 1 << 19


def knn_attention(
    qkv: torch.Tensor,
    neighbours: torch.Tensor,
    positions: torch.Tensor,
    encoding: tuple[torch.Tensor, torch.Tensor, torch.Tensor, torch.Tensor] | None = None,
) -> torch.Tensor:
    """Per head, ``out_i = Σ_j softmax_j(q_i·k_j / √d) · (v_j + P(p_i − p_j))``.

    Args:
        qkv: N×3×heads×d.
        neighbours: N×k indices; -1 is no neighbour.
        positions: N×2.
        encoding: Weight and bias of P's two linear layers, which have a ReLU between them. None leaves P out.

    Returns:
        N×(heads·d).

    >>> qkv = torch.tensor([[0.0, 0, 2], [0, 0, 4]]).view(2, 3, 1, 1)
    >>> knn_attention(qkv, torch.tensor([[0, 1], [1, -1]]), torch.zeros(2, 2)).tolist()
    [[3.0], [4.0]]
    """
    count, _, heads, width = qkv.shape
    k = neighbours.shape[1]
    with torch.autocast(qkv.device.type, enabled=False):
        # Products this small are slower in bf16.
        qkv = qkv.to(positions.dtype)
        query, keys, values = qkv[:, 0] * width**-0.5, qkv[:, 1].flatten(1), qkv[:, 2].reshape(-1, width)
        absent, neighbours = neighbours < 0, neighbours.clamp(min=0)
        head = torch.arange(heads, device=qkv.device)[:, None]
        # Rows go in runs that stay in cache, unless each run's backward pass would touch every key.
        run = max(
            1, _CACHE_ELEMENTS // (k * heads * width) if qkv.is_cpu and not qkv.requires_grad else count
        )
        mixed, hidden = [], []
        for start in range(0, count, run):
            rows = slice(start, start + run)
            near = neighbours[rows]
            near_keys = keys.index_select(0, near.flatten()).view(-1, k, heads, width)
            scores = (near_keys * query[rows, None]).sum(-1).masked_fill(absent[rows, :, None], -torch.inf)
            weights = scores.softmax(1).transpose(1, 2).contiguous()
            bags = (near[:, None] * heads + head).view(-1, k)
            mixed.append(F.embedding_bag(bags, values, mode="sum", per_sample_weights=weights.view(-1, k)))
            if encoding:
                apart = positions[rows, None] - positions[near]
                hidden.append(weights @ F.linear(apart, *encoding[:2]).relu_())
        out = torch.cat(mixed).view(count, heads, width)
        if encoding:
            # P's second layer is linear and the weights sum to 1, so it can follow the sum.
            weight, bias = encoding[2].view(heads, width, -1), encoding[3].view(heads, 1, width)
            out = out + torch.baddbmm(bias, torch.cat(hidden).transpose(0, 1), weight.mT).transpose(0, 1)
        return out.flatten(1)
