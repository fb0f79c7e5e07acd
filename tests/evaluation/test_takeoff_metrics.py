from dataclasses import replace

import pytest
from houses import AREAS, house, measured
from mmengine.evaluator import Evaluator

from cadvision.datasets.plans.plan import generate_building
from cadvision.evaluation.takeoff import OpeningWidthMetric, RoomMetric, WallLengthMetric
from cadvision.structures.samples import SheetSample


def scores(pairs):
    evaluator = Evaluator([OpeningWidthMetric(), WallLengthMetric(), RoomMetric()])
    evaluator.process([SheetSample(gt_plan=truth, pred_plan=found) for truth, found in pairs])
    return evaluator.evaluate(len(pairs))


def test_each_mistake_costs_what_it_should():
    truth = measured(house())
    found = truth.replace(
        openings=[replace(truth.openings[0], width_m=0.97), *truth.openings[1:]],
        walls=[wall if wall.outer else replace(wall, thickness_m=0.2) for wall in truth.walls],
        rooms=truth.rooms[1:],
    )
    expected = dict(widths=2 / 3, wall_error=0, wall_error_by_thickness=10 / 31, room_F1=2 / 3)
    assert scores([(truth, found)]) == pytest.approx(expected | dict(floor_area_error=AREAS[0] / sum(AREAS)))


def test_nothing_found_and_nothing_true():
    truth = measured(house())
    empty = truth.replace(openings=(), walls=(), rooms=())
    assert list(scores([(truth, empty)]).values()) == pytest.approx([0, 1, 1, 0, 1])
    assert list(scores([(empty, empty)]).values()) == [0] * 5


def test_generated_buildings_are_measured_from_their_true_labels():
    truths = [generate_building(3, index, surroundings=False) for index in range(6)]
    found = scores([(truth, measured(truth.replace(openings=(), walls=(), rooms=()))) for truth in truths])
    assert found["widths"] > 0.88 and found["room_F1"] > 0.92
    assert found["wall_error"] < 0.04 and found["floor_area_error"] < 0.04
