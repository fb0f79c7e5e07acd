import numpy as np
import pytest
import torch
import torch.nn.functional as F

from cadvision.apis.zoo import build_model
from cadvision.models.spotting import (
    BoxHead,
    MeanShiftGrouper,
    OffsetHead,
    SemanticHead,
    Tiler,
    VotingGrouper,
)
from cadvision.structures.classes import IGNORE
from cadvision.structures.crop import Crop
from cadvision.structures.drawing import Drawing
from cadvision.structures.tile import TileBatch

DOOR, DOUBLE_DOOR, CHAIR, WALL = 1, 2, 13, 33


def only_tile(tiler, drawing):
    (window,) = tiler.windows(drawing)
    return tiler.tile(drawing, *window)


def test_a_tile_sees_the_clipped_piece_of_a_long_line():
    drawing = Crop.from_lines([[[-30, 1.01], [6, 1.01]], [[2, 2], [2, 3]]], frame=(0, 0, 14, 14))
    tile = only_tile(Tiler(), drawing)
    assert tile.image.shape == (700, 700, 1)
    assert tile.positions == pytest.approx(np.array([[3, 1.01], [2, 2.5]]))
    assert tile.image[50, :, 0] == pytest.approx([1] * 300 + [0] * 400, abs=1e-3)


def test_a_primitive_outside_the_frame_is_still_seen():
    drawing = Crop.from_lines([[[1, 1], [2, 1]], [[15, 1], [15, 2]]], frame=(0, 0, 14, 14))
    assert only_tile(Tiler(), drawing).rows.tolist() == [0, 1]


def test_specks_and_duplicates_share_tokens_within_a_layer():
    lines = [
        [[1, 1], [3, 1]],
        [[3, 1], [1, 1]],
        [[1, 1], [3, 1]],
        [[5.01, 5.01], [5.02, 5.01]],
        [[5.05, 5.01], [5.05, 5.04]],
    ]
    tile = only_tile(Tiler(merge=0.1), Crop.from_lines(lines, layer=[0, 0, 1, 0, 0], frame=(0, 0, 8, 8)))
    assert tile.leader[tile.token].tolist() == [0, 0, 2, 4, 4]


def test_tokens_are_bilinear_samples_of_the_maps():
    tokeniser = build_model("cadtransformer_lite").tokeniser
    drawing = Crop.from_lines(np.random.default_rng(0).uniform(0, 4, (9, 2, 2)), frame=(0, 0, 4, 4))
    batch = TileBatch.stack([only_tile(Tiler(pixel=tokeniser.pixel), drawing)], torch.device("cpu"))
    level = torch.randn(1, 5, 25, 25)
    direct = F.grid_sample(
        level, (batch.positions / 2 - 1)[None, None], padding_mode="border", align_corners=False
    )
    torch.testing.assert_close(tokeniser._read(level, 4, batch), direct[0, :, 0].T, atol=1e-4, rtol=0)


def test_targets_point_to_the_symbols_centre():
    lines = [[[0, 0], [2, 0]], [[0, 0], [0, 4]], [[5, 5], [6, 5]]]
    drawing = Crop.from_lines(lines, label=[DOOR, DOOR, WALL], symbol=[7, 7, -1], frame=(-1, -1, 9, 9))
    tile = only_tile(Tiler(), drawing)
    np.testing.assert_allclose(OffsetHead(8).targets(drawing, [tile]), [[-0.5, 1], [0.5, -1], [np.nan] * 2])
    np.testing.assert_allclose(BoxHead(8).targets(drawing, [tile])[:2], [[0, 2, 1, 2], [1, 0, 1, 2]])


def test_losses_leave_out_what_has_no_truth():
    true = torch.tensor([[7.0, -7.0], [torch.nan, torch.nan]])
    assert OffsetHead(8).loss(torch.zeros(2, 2), true, torch.ones(2)) == pytest.approx(0.3 * 2)
    logits, labels = torch.tensor([[0.0, 0.0], [9.0, -9.0]]), torch.tensor([1, IGNORE])
    assert SemanticHead(8, 2).loss(logits, labels, torch.ones(2)) == pytest.approx(np.log(2))


def scores_of(*rows):
    scores = np.zeros((len(rows), 36), np.float32)
    for index, row in enumerate(rows):
        scores[index, list(row)] = list(row.values())
    return scores


def test_the_papers_grouping_keeps_a_lone_door_and_parts_classes():
    drawing = Drawing.from_lines([[[0, 0], [1, 0]]] * 4)
    scores = scores_of({DOOR: 0.9}, {DOOR: 0.7}, {CHAIR: 1}, {WALL: 1})
    found = MeanShiftGrouper()(drawing, scores, np.zeros((4, 2)))
    assert found.symbol.tolist() == [0, 0, 1, -1]
    assert found.score == pytest.approx([0.8, 0.8, 1, 1])


def test_a_door_in_two_minds_becomes_one_door():
    drawing = Drawing.from_lines([[[0, 0], [0, 1]], [[2, 0], [2, 1]]])
    scores = scores_of({DOOR: 0.6, DOUBLE_DOOR: 0.4}, {DOOR: 0.1, DOUBLE_DOOR: 0.9})
    found = VotingGrouper(layer_prior=0)(drawing, scores, np.array([[1, 0.5, 1, 0.5]] * 2))
    assert (found.label.tolist(), found.symbol.tolist()) == ([DOUBLE_DOOR] * 2, [0, 0])
    assert found.score == pytest.approx([0.65, 0.65])


def test_a_fragment_joins_the_symbol_around_it_and_a_stray_one_is_dropped():
    drawing = Drawing.from_lines([[[0, 0], [1, 1]], [[0.9, 0], [1, 0]], [[9, 9], [9.02, 9]]])
    boxes = np.array([[0.5, 0.5, 0.5, 0.5], [1.2, 0.3, 0.5, 0.5], [9.5, 9.5, 0.5, 0.5]])
    found = VotingGrouper()(drawing, scores_of({DOOR: 1}, {DOOR: 1}, {DOOR: 0.7, WALL: 0.3}), boxes)
    assert (found.label.tolist(), found.symbol.tolist()) == ([DOOR, DOOR, WALL], [0, 0, -1])


def test_a_layer_and_the_copies_of_a_block_settle_doubts_but_not_certainties():
    lines = [[[0, y], [3, y]] for y in range(8)]
    scores = scores_of(
        *[{WALL: 1}] * 4, {WALL: 0.4, 0: 0.6}, {0: 0.99, WALL: 0.01}, {0: 0.6, 35: 0.4}, {35: 1}
    )
    drawing = Drawing.from_lines(lines, layer=[0] * 6 + [1, 2], original=[-1] * 6 + [5, 5])
    assert VotingGrouper()(drawing, scores, np.zeros((8, 4))).label.tolist() == [WALL] * 5 + [0, 35, 35]


def test_an_empty_drawing_has_no_tokens():
    empty = Drawing.from_lines(np.zeros((0, 2, 2)), metres_per_unit=1.0)
    logits, offsets = build_model("cadtransformer_lite")([empty])
    assert (logits.shape, offsets.shape) == ((0, 36), (0, 4))
