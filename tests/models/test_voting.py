import numpy as np

from cadvision.models.spotting import VotingGrouper
from cadvision.structures.drawing import Drawing

BED, CHAIR, ROW_CHAIRS, PARKING = 12, 13, 31, 32


def sure_of(labels, second=0):
    scores = 0.9 * np.eye(36, dtype=np.float32)[labels]
    scores[:, second] += 0.1
    return scores


def box(x, width, depth):
    corners = [[x, 0], [x + width, 0], [x + width, depth], [x, depth], [x, 0]]
    return np.stack([corners[:-1], corners[1:]], 1)


def test_four_cots_side_by_side_count_as_four():
    drawing = Drawing.from_lines(np.vstack([box(0.7 * index, 0.7, 1.4) for index in range(4)]))
    boxes = np.repeat([[0.35 + 0.7 * index, 0.7, 0.35, 0.7] for index in range(4)], 4, 0)
    symbol = VotingGrouper()(drawing, sure_of([BED] * 16), boxes).symbol.reshape(4, 4)
    assert (symbol == symbol[:, :1]).all() and sorted(symbol[:, 0]) == [0, 1, 2, 3]


def test_one_bed_whose_halves_disagree_about_its_centre_stays_one():
    boxes = np.repeat([[0.5, 1, 0.8, 1], [1.1, 1, 0.8, 1]], 2, 0)
    assert (
        VotingGrouper()(Drawing.from_lines(box(0, 1.6, 2)), sure_of([BED] * 4), boxes).symbol.tolist()
        == [0] * 4
    )


def test_a_whole_parking_bay_stays_and_a_lone_line_of_one_does_not():
    drawing = Drawing.from_lines([*box(0, 2.5, 5), [[20, 0], [20, 5]]])
    assert VotingGrouper()(drawing, sure_of([PARKING] * 5), np.zeros((5, 4))).label.tolist() == [
        PARKING
    ] * 4 + [0]


def test_one_seat_is_no_row_of_chairs():
    scores = 0.6 * sure_of([ROW_CHAIRS] * 4) + 0.4 * sure_of([CHAIR] * 4)
    found = VotingGrouper()(Drawing.from_lines(box(0, 0.5, 0.5)), scores, np.full((4, 4), 0.25))
    assert (found.label.tolist(), found.symbol.tolist()) == ([CHAIR] * 4, [0] * 4)
