import math
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cadvision.errors import CadvisionError
from cadvision.evaluation.spotting import BoxAPMetric, PanopticMetric, SemanticF1Metric, SymPointMetric
from cadvision.structures.classes import IGNORE, ClassTable
from cadvision.structures.drawing import Drawing

DOOR, WINDOW, WALL = 1, 7, 33
METRICS = [PanopticMetric, SymPointMetric, SemanticF1Metric, BoxAPMetric]


def strokes(label, symbol, lengths=10.0, **fields):
    """Level lines, one above the other, in FloorPlanCAD's unit."""
    lines = np.zeros((len(label), 2, 2))
    lines[:, :, 1] = np.arange(len(label))[:, None]
    lines[:, 1, 0] = lengths
    return Drawing.from_lines(lines, label=label, symbol=symbol, **{"metres_per_unit": 0.1, **fields})


def score(metric, *pairs):
    metric = metric()
    metric.process(None, [{"gt_drawing": truth, "pred_drawing": found} for truth, found in pairs])
    return metric.compute_metrics(metric.results)


def direct_counts(truth, found, lenient):
    """TP, summed IoU, FP and FN by comparing every pair of sets."""

    def segments(drawing):
        members = defaultdict(set)
        for row, (label, symbol) in enumerate(zip(drawing.label, drawing.symbol)):
            if label > 0 and truth.label[row] != IGNORE:
                members[label, symbol if label <= 30 else -1].add(row)
        return members

    def weight(rows):
        return math.fsum(math.log(1 + truth.lengths[row]) for row in rows)

    true, claimed = segments(truth), segments(found)
    pairs = [
        (t, c, round(weight(a & b) / weight(a | b), 9)) for t, a in true.items() for c, b in claimed.items()
    ]
    near = [(t, c, iou) for t, c, iou in pairs if iou > 0.5 or (lenient and iou == 0.5)]
    hits = [iou for t, c, iou in near if t[0] == c[0]]
    if lenient:
        return len(hits), sum(hits), len(near) - len(hits), len(true) - len({t for t, _, _ in near})
    return len(hits), sum(hits), len(claimed) - len(hits), len(true) - len(hits)


labels, symbols = st.sampled_from([0, DOOR, WINDOW, WALL]), st.integers(-1, 2)
rows = st.tuples(labels | st.just(IGNORE), symbols, labels, symbols, st.booleans(), st.integers(1, 4))


@pytest.mark.parametrize("metric", [PanopticMetric, SymPointMetric])
@given(st.lists(rows, min_size=1, max_size=30))
def test_panoptic_quality_agrees_with_the_direct_form(metric, rows):
    label, symbol, other_label, other_symbol, right, lengths = np.array(rows).T
    truth = strokes(label, symbol, lengths)
    found = strokes(
        np.where(right, label.clip(0), other_label), np.where(right, symbol, other_symbol), lengths
    )
    tp, iou, fp, fn = direct_counts(truth, found, lenient=metric is SymPointMetric)
    scores = score(metric, (truth, found))
    assert scores["PQ"] == pytest.approx(iou / (tp + fp / 2 + fn / 2) if tp else 0)
    assert [sum(row[key] for row in scores["PQ_by_class"].values()) for key in ("TP", "FP", "FN")] == [
        tp,
        fp,
        fn,
    ]


def test_an_invented_door_costs_nothing_by_the_sympoint_protocol():
    pair = strokes([DOOR, 0], [0, -1]), strokes([DOOR, DOOR], [0, 1])
    assert score(PanopticMetric, pair)["RQ"] == pytest.approx(2 / 3)
    assert score(SymPointMetric, pair)["RQ"] == 1


def test_only_the_sympoint_protocol_drops_faint_predictions_and_accepts_half():
    truth = strokes([DOOR, DOOR], [0, 0])
    faint, half = strokes([DOOR, DOOR], [0, 0], score=0.09), strokes([DOOR, 0], [0, -1])
    assert [score(PanopticMetric, (truth, found))["PQ"] for found in (faint, half)] == [1, 0]
    assert [score(SymPointMetric, (truth, found))["PQ"] for found in (faint, half)] == [0, 0.5]


def test_counts_are_pooled_over_drawings_and_split_into_things_and_stuff():
    doors, wall = strokes([DOOR] * 3, [0, 1, 2]), strokes([WALL, WALL], [-1, -1])
    scores = score(PanopticMetric, (doors, doors), (wall, strokes([0, 0], [-1, -1])))
    assert (scores["PQ"], scores["PQ_things"], scores["PQ_stuff"]) == pytest.approx((3 / 3.5, 1, 0))


@pytest.mark.parametrize("unit", [0.001, 0.1, 1.0])
def test_weights_are_the_log_of_true_length_in_decimetres(unit):
    lengths = np.array([5.0, 0.2]) / unit
    truth = strokes([WALL, WALL], [-1, -1], lengths, metres_per_unit=unit)
    pair = truth, truth.replace(label=np.array([WALL, 0]))
    long, short = math.log(51), math.log(3)
    assert score(PanopticMetric, pair)["SQ"] == pytest.approx(long / (long + short))
    assert score(SemanticF1Metric, pair)["wF1"] == pytest.approx(2 * long / (2 * long + short))


def test_f1_gives_no_credit_for_background():
    truth, found = (
        strokes([0, 0, 0, DOOR, DOOR, WALL], [-1] * 6),
        strokes([0, 0, WALL, DOOR, WINDOW, WALL], [-1] * 6),
    )
    assert score(SemanticF1Metric, (truth, found))["F1"] == pytest.approx(2 * 2 / (3 + 4))


def test_box_ap_follows_overlap_and_rank():
    truth = strokes([DOOR] * 9 + [0, 0], [0] * 9 + [-1, -1])
    short = strokes([DOOR] * 6 + [0] * 5, [0] * 6 + [-1] * 5)  # 5 of 8 units high
    scores = score(BoxAPMetric, (truth, short))
    assert (scores["AP50"], scores["AP75"], scores["mAP"]) == pytest.approx((1, 0, 0.3))
    surer_of_the_wrong_one = strokes([DOOR] * 11, [0] * 9 + [1, 1], score=[0.6] * 9 + [0.9] * 2)
    assert score(BoxAPMetric, (truth, surer_of_the_wrong_one))["AP50"] == pytest.approx(0.5)


@pytest.mark.parametrize("metric", METRICS)
def test_the_truth_scores_one_whatever_is_claimed_for_ignored_primitives(metric):
    # 120 flat symbols, one of them a point: more than COCO's cap, with no area.
    lengths = [0] + [10] * 121
    truth = strokes([DOOR] * 120 + [WALL, IGNORE], [*range(120), -1, -1], lengths)
    found = strokes([DOOR] * 120 + [WALL, DOOR], [*range(120), -1, 5], lengths)
    assert next(iter(score(metric, (truth, found)).values())) == pytest.approx(1)


@pytest.mark.parametrize("metric", METRICS)
def test_nothing_found_scores_zero(metric):
    empty, blank = strokes([], []), strokes([0], [-1])
    for pair in [(empty, empty), (blank, blank), (strokes([DOOR], [0]), blank)]:
        assert next(iter(score(metric, pair).values())) == 0


def test_another_class_table_is_refused():
    own = ClassTable.from_plain([dict(name="valve", thing=True, colour="#000000", radius=0.3)])
    with pytest.raises(CadvisionError, match="class table"):
        score(PanopticMetric, (strokes([1], [0], classes=own), strokes([1], [0])))
