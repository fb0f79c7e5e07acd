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
        query, keys, parts = qkv[:, 0], qkv[:, 1].flatten(1), qkv.reshape(-1, width)
        absent, neighbours = neighbours < 0, neighbours.clamp(min=0)
        value_of_head = torch.arange(2 * heads, 3 * heads, device=qkv.device)[:, None]  # rows of `parts`
        # Rows go in runs that stay in cache, unless each run's backward pass would touch every key.
        run = max(
            1, _CACHE_ELEMENTS // (k * heads * width) if qkv.is_cpu and not qkv.requires_grad else count
        )
        outputs = []
        for start in range(0, count, run):
            rows = slice(start, start + run)
            near = neighbours[rows]
            near_keys = keys.index_select(0, near.flatten()).view(-1, k, heads, width)
            scores = (near_keys * query[rows, None]).sum(-1) * width**-0.5
            weights = (
                scores.masked_fill(absent[rows, :, None], -torch.inf).softmax(1).transpose(1, 2).contiguous()
            )
            bags = (near[:, None] * (3 * heads) + value_of_head).view(-1, k)
            out = F.embedding_bag(bags, parts, mode="sum", per_sample_weights=weights.view(-1, k))
            out = out.view(-1, heads, width)
            if encoding:
                hidden = weights @ F.linear(positions[rows, None] - positions[near], *encoding[:2]).relu_()
                # P's second layer is linear and the weights sum to 1, so it can follow the sum.
                weight, bias = encoding[2].view(heads, width, -1), encoding[3].view(heads, 1, width)
                out = out + torch.baddbmm(bias, hidden.transpose(0, 1), weight.mT).transpose(0, 1)
            outputs.append(out.flatten(1))
        return torch.cat(outputs)
