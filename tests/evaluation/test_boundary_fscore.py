import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from cadvision.datasets.boundaries import BoundaryFolder
from cadvision.evaluation.boundaries import BoundaryMetric
from cadvision.evaluation.boundaries.fscore import count_matches, match_pixels, summarize
from cadvision.io.readers.image import read_image


def score(pairs, **options):
    metric = BoundaryMetric(**options)
    for found, truth in pairs:
        metric.process(None, [{"pred_boundaries": torch.tensor(found), "gt_boundaries": torch.tensor(truth)}])
    return metric.compute_metrics(metric.results)


def test_berkeleys_own_check(external_data, tmp_path):
    root = external_data / "bsds500-sample"
    pairs = [
        (read_image(root / f"png/{s['name']}.png")[..., 0], s["gt_boundaries"]) for s in BoundaryFolder(root)
    ]
    *_, ods, _, _, ois, ap = np.loadtxt(root / "expected/eval_bdry.txt")
    scores = score(pairs, thresholds=5, plot=str(tmp_path / "curve.png"))
    assert scores == pytest.approx({"ODS": ods, "OIS": ois, "AP": ap}, abs=0.002)
    assert read_image(tmp_path / "curve.png").std() > 0.05


@given(st.integers(0, 1000), st.integers(0, 30), st.integers(0, 30))
def test_as_many_pixels_as_possible_are_matched(seed, found, true):
    rng = np.random.default_rng(seed)
    found, true = rng.integers(0, 10, (found, 2)), rng.integers(0, 10, (true, 2))
    most = (maximum_bipartite_matching(csr_array(cdist(found, true) <= 2)) >= 0).sum()
    assert len(match_pixels(KDTree(found), KDTree(true), 2)) == most


def test_recall_counts_every_annotator_and_precision_any():
    truths, found = np.zeros((2, 10, 20), bool), np.zeros((10, 20))
    truths[:, :, 3] = truths[1, :, 10] = True
    found[:, 4], found[:, 11], found[:, 17] = 0.9, 0.6, 0.3
    counts = count_matches(found, truths, np.array([0.2, 0.5, 0.8, 0.95]), 1)
    assert counts.tolist() == [[30, 30, 20, 30], [30, 30, 20, 20], [20, 30, 10, 10], [0, 30, 0, 0]]


def test_ois_takes_each_images_own_threshold():
    counts = np.array([[[10, 10, 10, 10], [0, 10, 0, 0]], [[10, 10, 10, 30], [10, 10, 10, 10]]])
    scores = summarize(counts)
    assert scores["OIS"] == 1
    assert scores["ODS"] == pytest.approx(0.75, abs=1e-3)  # halfway between the two thresholds


def test_an_empty_prediction_scores_nothing():
    assert score([(np.zeros((5, 5)), np.eye(5, dtype=bool)[None])]) == {"ODS": 0, "OIS": 0, "AP": 0}
