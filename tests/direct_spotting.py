"""The textbook forms of the spotting ops, as oracles for the fast ones."""

import numpy as np
import torch
import torch.nn.functional as F


def endpoint_distances(ends):
    return np.linalg.norm(ends[:, None, :, None] - ends[None, :, None, :], axis=-1).min((2, 3))


def endpoint_knn(ends, k):
    """One primitive at a time against all others."""
    rows = []
    for own in ends:
        distances = np.linalg.norm(ends[:, :, None] - own, axis=-1).min((1, 2))
        rows.append(np.argpartition(distances, k)[:k])
    return np.array(rows)


def knn_attention(query, key, value, neighbours, offsets, encoding):
    keys, values = key[neighbours], value[neighbours]
    if encoding:
        hidden = F.linear(offsets, *encoding[:2]).relu()
        values = values + F.linear(hidden, *encoding[2:]).view(values.shape)
    scores = torch.einsum("nhd,nkhd->nkh", query, keys) / query.shape[-1] ** 0.5
    weights = scores.masked_fill(neighbours[..., None] < 0, -torch.inf).softmax(1)
    return torch.einsum("nkh,nkhd->nhd", weights, values).flatten(1)
