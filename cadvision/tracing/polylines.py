"""Ridge pixels linked into sub-pixel polylines. Edges of the graph are E×2 indices into its points."""

from itertools import pairwise

import numpy as np
import shapely
from scipy.spatial import KDTree
from skimage.morphology import skeletonize

from cadvision.geometry.groups import components
from cadvision.structures.curves import Curves
from cadvision.tracing.corners import sharpen_corners, sharpen_junctions
from cadvision.tracing.ridges import Ridges
from cadvision.tracing.skeleton import link_pixels

WEAK, STRONG = 0.2, 0.5  # a curve is followed down to the first, if it reaches the second somewhere
GAP = 4.0  # pixels that a free end may be extended by
SHORTEST = 6  # points of a branch that ends freely
TOLERANCE = 0.05  # pixels that leaving out points may move a polyline by


def trace(ridges: Ridges) -> Curves:
    """Follow the ridges from junction to junction."""
    points, confidence, edges = _link_pixels(ridges)
    edges = _bridge_gaps(points, edges)
    component = components(len(points), *edges.T)
    edges = edges[np.isin(component[edges[:, 0]], component[confidence >= STRONG])]
    edges = _prune(_prune(edges, len(points)), len(points))  # an opened loop can leave a branch

    degree = np.bincount(edges.ravel(), minlength=len(points))
    around = np.zeros_like(points)
    np.add.at(around, edges.ravel(), points[edges[:, ::-1].ravel()])
    points = np.where((degree == 2)[:, None], points / 2 + around / 4, points)
    chains = _chains(edges, len(points))
    points = sharpen_junctions(points, chains, degree > 2)

    polylines, corners = [], [np.zeros((0, 2))]
    for chain in chains:
        line, turns = sharpen_corners(points[chain], loop=degree[chain[0]] == 2)
        polylines.append(shapely.get_coordinates(shapely.linestrings(line).simplify(TOLERANCE)))
        corners.append(turns)
    return Curves(polylines, np.concatenate(corners), points[degree > 2])


def _link_pixels(ridges: Ridges) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Points, confidence and edges of the thinned ridges."""
    skeleton = np.pad(skeletonize(ridges.image() >= WEAK), 1)
    kept = skeleton[ridges.rows + 1, ridges.columns + 1]
    rows, columns = ridges.rows[kept] + 1, ridges.columns[kept] + 1
    return ridges.points[kept], ridges.confidence[kept], link_pixels(skeleton, rows, columns)


def _bridge_gaps(points: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Join each free end to the nearest point ahead of it. A ridge often stops just short of another."""
    directed = np.r_[edges, edges[:, ::-1]]
    ends, behind = directed[np.bincount(edges.ravel(), minlength=len(points))[directed[:, 0]] == 1].T
    pairs = KDTree(points[ends]).sparse_distance_matrix(KDTree(points), GAP, output_type="ndarray")
    pairs = pairs[np.argsort(pairs["v"], kind="stable")]
    heading = (points[ends] - points[behind])[pairs["i"]]
    step = points[pairs["j"]] - points[ends[pairs["i"]]]
    least_cosine = np.where(np.isin(pairs["j"], ends), -0.5, 0.5)  # two ends may also meet round a corner
    pairs = pairs[(heading * step).sum(1) > least_cosine * np.hypot(*heading.T) * pairs["v"]]
    nearest = pairs[np.unique(pairs["i"], return_index=True)[1]]
    return np.unique(np.sort(np.r_[edges, np.c_[ends[nearest["i"]], nearest["j"]]]), axis=0)


def _prune(edges: np.ndarray, count: int) -> np.ndarray:
    """Drop short branches that end freely, and open up short loops."""
    degree = np.bincount(edges.ravel(), minlength=count)
    kept: list[tuple[int, int]] = []
    joined = set()
    for chain in sorted(_chains(edges, count), key=len):
        ends = frozenset((chain[0], chain[-1]))
        if len(chain) >= SHORTEST or (len(ends) == 2 and ends not in joined and degree[list(ends)].min() > 1):
            kept.extend(pairwise(chain))
            joined.add(ends)
    return np.array(kept, np.intp).reshape(-1, 2)


def _chains(edges: np.ndarray, count: int) -> list[list[int]]:
    """Paths between the points that do not have two neighbours, and then the loops that remain."""
    neighbors: list[list[int]] = [[] for _ in range(count)]
    for a, b in edges.tolist():
        neighbors[a].append(b)
        neighbors[b].append(a)
    inner = [len(others) == 2 for others in neighbors]
    chains = []
    for start in sorted(range(count), key=inner.__getitem__):
        while neighbors[start]:
            chain = [start]
            while neighbors[chain[-1]] and (len(chain) == 1 or inner[chain[-1]]):
                following = neighbors[chain[-1]].pop()
                neighbors[following].remove(chain[-1])
                chain.append(following)
            chains.append(chain)
    return chains
