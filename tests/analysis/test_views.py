"""Views, on generated sheets that the surveyor has not been trained on."""

import json
from dataclasses import replace

import numpy as np
import pytest
import shapely

import cadvision
from cadvision.analysis.views.titles import titles_of
from cadvision.cli.main import main
from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.plan import generate_building
from cadvision.datasets.sheets import diagrams, facades
from cadvision.datasets.sheets.compose import generate_sheet
from cadvision.evaluation.sheets import ScaleMetric, ViewMetric
from cadvision.geometry.pose import rotation
from cadvision.structures.drawing import Drawing
from cadvision.structures.sheet import Sheet, Text
from cadvision.structures.view import OTHER, PLAN, View


@pytest.fixture(scope="module")
def spotter():
    return cadvision.SpottingInferencer()


@pytest.fixture(scope="module")
def floor():
    return generate_building(3, 0, surroundings=False).drawing


def side_by_side(*drawings, gap=6):
    lefts = np.cumsum([0, *(np.ptp(drawing.bounds[::2]) + gap for drawing in drawings)])
    moved = [d.transform(np.eye(2), (left, 0) - d.bounds[:2]) for d, left in zip(drawings, lefts)]
    return Drawing.concatenate(moved).numbered(), np.repeat(range(len(moved)), list(map(len, moved)))


def test_only_the_plans_are_counted_and_each_has_its_totals(spotter, floor, tmp_path):
    section, legend = facades.section(Dice(1)).drawing, diagrams.legend(Dice(2), floor).drawing
    drawing, part = side_by_side(floor, section, floor.transform(rotation(np.pi / 2)), legend)
    result = spotter(drawing)
    assert not result.drawing.label[part % 2 == 1].any()
    (path,) = result.save(tmp_path, "json")
    found = json.loads(path.read_bytes())
    plans = [view for view in found["views"] if view["kind"] == "plan"]
    assert len(plans) == 2 and {symbol["view"] for symbol in found["symbols"]} == {
        view["id"] for view in plans
    }
    assert sum(sum(view["counts"].values()) for view in plans) == len(found["symbols"])
    assert len(found["symbols"]) == pytest.approx(2 * len(spotter(floor).symbols), rel=0.1)


def test_a_sheet_with_no_plan_says_so_and_can_be_overruled(spotter):
    drawing, _ = side_by_side(*(facades.elevation(Dice(seed)).drawing for seed in range(3)))
    result = spotter(drawing)
    assert (result.symbols, result.plan.plans) == ([], [])
    assert "No floor plan" in result.warnings[0] and "--all-views" in result.warnings[0]
    assert [view.kind for view in spotter(drawing, all_views=True, phases=["survey"]).views] == [PLAN]


def test_far_apart_plans_cost_no_more_than_near_ones(spotter, floor):
    drawing, part = side_by_side(floor, floor, gap=1e6)
    plan = spotter(Sheet(drawing), phases=["survey"]).plan
    assert len(plan.plans) == 2 and (plan.view_of == part)[drawing.label > 0].all()


@pytest.mark.parametrize("y_down", [False, True])
def test_a_title_belongs_to_the_view_above_it(y_down):
    sign = -1 if y_down else 1
    views = [
        View(i, PLAN, (0, min(sign * a, sign * b), 10, max(sign * a, sign * b)))
        for i, (a, b) in enumerate([(14, 24), (0, 10)])
    ]
    texts = [
        Text(words, (5, sign * y), height)
        for words, y, height in [("First floor", 12, 0.5), ("Ground floor", -2, 0.5), ("Tiled floor", 5, 0.6)]
    ]
    assert titles_of(views, [*texts, *[Text("Hall", (1, sign), 0.2)] * 4], y_down) == [
        "First floor",
        "Ground floor",
    ]


def test_a_generated_sheet_is_true_to_itself():
    truth = next(sheet for sheet in (generate_sheet(13, index) for index in range(9)) if len(sheet.plans) > 1)
    assert not truth.sheet.drawing.label.any() and truth.sheet.drawing.metres_per_unit is None
    assert not truth.drawing.label[~truth.counted].any()
    for room in truth.rooms:
        view, shape = truth.views[room.view], shapely.Polygon(room.polygon, room.holes)
        assert shape.area * truth.scale_of(view).metres_per_unit ** 2 == pytest.approx(room.area_m2, rel=1e-3)
        assert shapely.box(*view.box).contains(shape.centroid)
    assert {opening.symbol for opening in truth.openings} <= {symbol["id"] for symbol in truth.symbols}

    lost = truth.replace(
        views=[replace(view, kind=OTHER) if view is truth.plans[0] else view for view in truth.views]
    )
    count, doubled = len(truth.plans), replace(truth.scale, metres_per_unit=2 * truth.metres_per_unit)
    figures = ViewMetric().count(dict(gt_plan=truth, pred_plan=lost))
    assert figures["views"] == (2 * count - 2, 2 * count - 1)
    assert figures["kept"][0] == sum(symbol["view"] != truth.plans[0].id for symbol in truth.symbols)
    assert ScaleMetric().count(dict(gt_plan=truth, pred_plan=truth.replace(scale=doubled)))["honest"] == (
        0,
        1,
    )


def test_every_stage_meets_its_score_on_generated_sheets(tmp_path):
    options = ["--work-dir", str(tmp_path), "--cfg-options", "test_dataloader.dataset.length=10"]
    assert main(["test", "sheet_stages", "cadtransformer_lite", *options]) == 0
    scores = json.loads((tmp_path / "metrics.json").read_text())
    least = dict(scale=0.85, honest=1, views=0.9, clean=0.98, kept=0.98, widths=0.85, room_F1=0.8)
    assert {name: scores[name] for name in least if scores[name] < least[name]} == {}
