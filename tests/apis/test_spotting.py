"""The bundled spotter, on plans that it has not been trained on."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import cadvision
from cadvision.datasets.plans.plan import generate_plan
from cadvision.errors import CadvisionError, UsageError
from cadvision.evaluation.spotting.panoptic import PanopticMetric, quality
from cadvision.geometry.pose import rotation
from cadvision.structures.drawing import Drawing
from cadvision.structures.sheet import Sheet
from cadvision.structures.units import METRES


@pytest.fixture(scope="module")
def spotter():
    return cadvision.SpottingInferencer()


@pytest.fixture(scope="module")
def plan():
    return generate_plan(3, 0)


@pytest.fixture(scope="module")
def found(spotter, plan):
    return spotter(plan).drawing


def in_unit(plan, metres, **fields):
    return Sheet(plan.transform(np.eye(2) / metres).replace(metres_per_unit=None), **fields)


def panoptic_quality(truth, found):
    return quality(*PanopticMetric().compare(truth, found).sum(1))["PQ"]


def test_an_unseen_plan_is_spotted_well(plan, found):
    assert panoptic_quality(plan, found) > 0.85


@pytest.mark.parametrize("unit", METRES)
def test_any_unit_under_a_wrong_header_gives_the_same_labels(spotter, plan, found, unit):
    result = spotter(in_unit(plan, METRES[unit], header_unit=0.001)).drawing
    assert result.metres_per_unit == METRES[unit]
    assert (result.label == found.label).mean() > 0.995


def test_an_absurd_unit_is_doubted_and_too_many_tiles_are_refused(spotter):
    assert "3e+03 m" in spotter(Drawing.from_lines([[[0, 0], [3000, 0]]]), units="m").warnings[0]
    specks = np.indices((150, 150)).reshape(2, -1).T[:, None] * 100.0 + [[0, 0], [1, 0]]
    with pytest.raises(CadvisionError, match="22,500 tiles"):
        spotter(Drawing.from_lines(specks), units="m")


def test_a_layer_for_each_line_is_like_no_layers(spotter, plan):
    layers = (np.arange(len(plan)), np.zeros(len(plan), int))
    each, none = (spotter.model.spot(plan.replace(layer=layer)).label for layer in layers)
    assert (each == none).all()


def test_given_units_overrule_and_must_make_sense(spotter):
    line = Drawing.from_lines([[[0, 0], [3000, 0]]])
    assert spotter(line, units="cm").drawing.metres_per_unit == 0.01
    for units in ("yards", 0, "nan"):
        with pytest.raises(UsageError, match="is not a unit"):
            spotter(line, units=units)


def test_place_order_names_and_a_stray_line_change_nothing(spotter, plan, found):
    order = np.random.default_rng(0).permutation(len(plan))
    moved = plan.take(order).transform(np.eye(2), (1e6, -2e6))
    moved = moved.replace(layer=moved.layer.max() - moved.layer, layer_names=["x"] * len(plan.layer_names))
    stray = Drawing.from_lines([[[1.1e6, -2e6], [1.1e6 + 1, -2e6]]])
    labels = spotter(Drawing.concatenate([moved, stray])).drawing.label[:-1]
    assert (labels == found.label[order]).mean() > 0.995


@pytest.mark.parametrize("matrix", [rotation(0.6), np.diag([-1, 1])])
def test_turning_and_mirroring_change_little(spotter, plan, found, matrix):
    assert (
        np.average(spotter(plan.transform(matrix)).drawing.label == found.label, weights=plan.lengths) > 0.96
    )


def test_symbols_across_tile_borders_stay_whole(spotter, plan, monkeypatch):
    monkeypatch.setattr(
        spotter.model, "tiler", type(spotter.model.tiler)(**vars(spotter.model.tiler) | dict(size=11.52))
    )
    steps = []
    result = spotter(plan, progress=lambda done, total: steps.append(total))
    assert len(steps) == steps[0] > 6
    assert panoptic_quality(plan, result.drawing) > 0.85


@pytest.mark.parametrize("count", [0, 1, 3, 10_000])
def test_few_lines_or_copies_of_one_make_no_symbol(spotter, count):
    result = spotter(Drawing.from_lines([[[0, 0], [4000, 0]]] * count))
    assert len(result.drawing) == count and result.symbols == []
    assert len(set(result.drawing.label)) == min(count, 1)


def test_single_line_partitions_that_end_inside_walls_part_the_sample_plans_rooms(spotter):
    rooms = spotter(Path(__file__).parents[2] / "demo" / "plan.dxf").plan.rooms
    expected = [10.9, 13.0, 18.1, 18.6, 19.1, 21.6, 24.8, 26.1, 30.8]
    assert sorted(room.area_m2 for room in rooms) == pytest.approx(expected, rel=0.03)


def test_a_boundary_model_is_refused():
    with pytest.raises(UsageError, match="not a spotting model"):
        cadvision.SpottingInferencer("boundary_attention_lite")


@pytest.fixture(scope="module")
def score(spotter, external_data, tmp_path_factory):
    """Pooled figures for the real DXFs, from one of the scorers that come with them."""
    results = tmp_path_factory.mktemp("real")
    for path in [*(external_data / "plans").glob("*.dxf"), *(external_data / "sheets").glob("*.dxf")]:
        spotter(path, ignore_names=True).save(results, ["json"])

    def score(scorer, *folders):
        command = [
            external_data.parent / "tools" / scorer,
            *(external_data / name for name in folders),
            results,
        ]
        return json.loads(subprocess.check_output([sys.executable, *command]).splitlines()[-1])

    return score


def test_real_plans_and_sheets_meet_their_scores(score):
    least = dict.fromkeys(["door", "window", "wall", "stairs", "sanitary", "furniture"], 0.8)
    least |= dict(read=0.99, unit=1, groups=0.9, doors=0.92, windows=0.85)
    scores = score("score_plans.py", "plans")
    assert {name: scores[name] for name in least if scores[name] < least[name]} == {}
    least = dict(scale=1, honest=1, sure=0.85, views=0.92, clean=0.98)
    scores = score("score_sheets.py", "plans", "sheets")
    assert {name: scores[name] for name in least if scores[name] < least[name]} == {}
