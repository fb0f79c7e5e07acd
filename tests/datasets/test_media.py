import numpy as np
import pytest

from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.media import plotted, scanned, with_nearest_labels
from cadvision.datasets.plans.plan import generate_plan
from cadvision.datasets.spotting.generated import GeneratedPlans
from cadvision.errors import UsageError
from cadvision.structures.drawing import Drawing

DOOR, WALL = 1, 33


@pytest.fixture(scope="module")
def room():
    """A solid wall of 4 m by 0.4 m, a door's leaf and swing, and lines enough to show the usual pen."""
    corners = [[0, 0], [4, 0], [4, 0.4], [0, 0.4], [0, 0]]
    wall = Drawing.from_lines(
        np.stack([corners[:-1], corners[1:]], 1), label=WALL, filled=True, metres_per_unit=1.0
    )
    door = Drawing.from_arrays(
        [[1, 2], [1, 3], [1, 2], [2, 2], [1, 3]], [2, 3], [0, np.pi / 2], label=DOOR, symbol=5
    )
    grid = Drawing.from_lines([[[-1.5, y], [5.5, y]] for y in (-1.5, -1, 3.6, 4.2)])
    return Drawing.concatenate([wall, door, grid]).numbered()


@pytest.mark.parametrize("medium", [plotted, scanned])
def test_labels_sizes_and_fills_come_back_from_paper(room, medium):
    found = [medium(Dice(seed), room) for seed in range(5)]
    metres = [np.bincount(each.label, each.lengths, WALL + 1)[[DOOR, WALL]] for each in found]
    assert np.median(metres, axis=0) == pytest.approx([1 + np.pi / 2, 8.8], rel=0.1)
    for each in found:
        assert set(each.symbol[each.label == DOOR]) == {5}
        assert np.average(each.filled, weights=each.lengths * (each.label == WALL)) > 0.9


def test_a_traced_line_takes_the_label_along_it_and_a_wall_outranks_its_axis():
    lines = [[[-50, 0], [150, 0]], [[0, 0.5], [100, 0.5]], [[50, -9], [50, 9]]]
    truth = Drawing.from_lines(lines, label=[0, WALL, DOOR], symbol=[-1, -1, 3])
    traced = Drawing.from_lines([[[0, 0], [100, 0]], [[50.5, -2], [50.5, 2]], [[0, 40], [100, 40]]])
    found = with_nearest_labels(traced, truth)
    assert (found.label.tolist(), found.symbol.tolist()) == ([WALL, DOOR, 0], [-1, 3, -1])


def test_a_bar_traced_along_its_middle_takes_the_label_of_its_edges():
    truth = Drawing.from_lines([[[0, -15], [100, -15]], [[0, 15], [100, 15]]], label=WALL)
    traced = Drawing.from_lines([[[0, 0], [100, 0]]] * 2, width=[30, 2])
    assert with_nearest_labels(traced, truth).label.tolist() == [WALL, 0]


def test_the_data_set_gives_the_media_that_it_is_asked_for():
    drawn, plot = generate_plan(7, 0), GeneratedPlans(1, seed=7, media=dict(plotted=1))[0]["drawing"]
    assert drawn.insert.max() >= 0 and plot.insert.max() == -1 and plot.width.max() > 0
    with pytest.raises(UsageError, match="'faxed' is not a medium"):
        GeneratedPlans(1, media=dict(faxed=1))
