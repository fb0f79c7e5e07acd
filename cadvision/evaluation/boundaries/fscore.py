"""The Berkeley benchmark's boundary F-score (Martin et al., 2004; Arbeláez et al., 2011).

Counts are …×4: matched true pixels, true pixels, matched predicted pixels, predicted pixels.
"""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching
from scipy.spatial import KDTree
from skimage.morphology import thin


def even_thresholds(count: int) -> np.ndarray:
    return np.arange(1, count + 1) / (count + 1)


def match_pixels(found: KDTree, true: KDTree, tolerance: float) -> np.ndarray:
    """The found points that are paired, one to one and at the least total distance, with true ones."""
    near = found.sparse_distance_matrix(true, tolerance, output_type="ndarray")
    candidates, rows = np.unique(near["i"], return_inverse=True)
    # A costly column of its own stands for no match. Costs start at 1, because 0 would be no edge.
    own = np.arange(len(candidates))
    costs = np.r_[near["v"], np.full(len(own), 100 * tolerance + 1)] + 1
    graph = coo_array(
        (costs, (np.r_[rows, own], np.r_[near["j"], true.n + own])), (len(own), true.n + len(own))
    )
    paired, partners = min_weight_full_bipartite_matching(graph.tocsr())
    return candidates[paired[partners < true.n]]


def count_matches(
    confidence: np.ndarray, truths: np.ndarray, thresholds: np.ndarray, tolerance: float
) -> np.ndarray:
    """Counts at each threshold, for an H×W map against A×H×W annotators' maps. Tolerance is in pixels."""
    annotators = [KDTree(np.argwhere(thin(truth))) for truth in truths]
    total = sum(true.n for true in annotators)
    counts = []
    for threshold in thresholds:
        found = KDTree(np.argwhere(thin(confidence >= threshold)))
        matched = np.concatenate([match_pixels(found, true, tolerance) for true in annotators])
        counts.append((len(matched), total, len(np.unique(matched)), found.n))
    return np.array(counts)


def recall_precision(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return counts[..., 0] / np.maximum(counts[..., 1], 1), counts[..., 2] / np.maximum(counts[..., 3], 1)


def f_score(recall: np.ndarray, precision: np.ndarray) -> np.ndarray:
    return 2 * recall * precision / np.maximum(recall + precision, 1e-12)


def summarize(counts: np.ndarray) -> dict[str, float]:
    """ODS, OIS and AP from images×thresholds×4 counts."""
    recall, precision = recall_precision(counts.sum(0))
    steps = np.arange(len(recall))
    between = np.linspace(0, steps[-1], 99 * steps[-1] + 1)  # Berkeley looks between thresholds too
    ods = f_score(np.interp(between, steps, recall), np.interp(between, steps, precision)).max()

    best = f_score(*recall_precision(counts)).argmax(1)
    ois = f_score(*recall_precision(counts[np.arange(len(counts)), best].sum(0)))

    distinct, first = np.unique(recall, return_index=True)
    area = np.interp(np.arange(101) / 100, distinct, precision[first], left=0, right=0).sum() / 100
    return {"ODS": float(ods), "OIS": float(ois), "AP": min(float(area), 1) if len(distinct) > 1 else 0}
