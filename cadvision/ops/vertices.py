"""Corners and junctions, where the vertices of neighbouring patches agree."""

import math

import numpy as np
import torch
from scipy.sparse import coo_array
from scipy.spatial import KDTree

from cadvision.ops.junctions import ray_angles
from cadvision.structures.junction_field import JunctionField

VOTING_RADIUS = 3.0  # pixels from a patch's centre within which its vertex counts
AGREEMENT = 1.5  # pixels between votes for one point
QUORUM = 0.3  # share of the patches around a point that must vote for it
LEAST_TURN = math.radians(30)


def find_vertices(field: JunctionField) -> np.ndarray:
    """N×2 points (x, y) of the field's first image."""
    offsets = field.junctions[0, ..., -2:] * field.grid.radius
    rows, columns = torch.nonzero(offsets.square().sum(-1) < VOTING_RADIUS**2, as_tuple=True)
    rays = ray_angles(field.junctions[0, rows, columns])
    # An edge has all its rays on one line. A corner or a junction has two that are not.
    bent = (rays[:, :, None] - rays[:, None]).sin().abs().flatten(1).amax(1) > math.sin(LEAST_TURN)
    votes = (torch.stack([columns, rows], 1) * field.stride + offsets[rows, columns])[bent].cpu().numpy()
    votes = votes.astype(float) + field.origin

    tree = KDTree(votes)
    pairs = tree.sparse_distance_matrix(tree, AGREEMENT, output_type="ndarray")
    agree = coo_array((np.ones(len(pairs)), (pairs["i"], pairs["j"])), (len(votes),) * 2).tocsr()
    support = agree.sum(1)
    order = np.argsort(-support, kind="stable")
    order = order[support[order] >= QUORUM * math.pi * (VOTING_RADIUS / field.stride) ** 2]
    points = (agree @ votes)[order] / support[order, None]
    keep = np.ones(len(points), bool)
    keep[KDTree(points).query_pairs(2 * AGREEMENT, output_type="ndarray").max(1)] = False
    return points[keep]
