import numpy as np
import pytest

from cadvision.cli.main import main
from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.layout import Wall
from cadvision.datasets.plans.pen import Pen
from cadvision.datasets.plans.plan import generate_plan, generate_tile
from cadvision.datasets.plans.sketch import Sketch
from cadvision.datasets.plans.walls import draw_walls
from cadvision.datasets.spotting.generated import GeneratedPlans
from cadvision.datasets.spotting.transforms import (
    CropDrawing,
    ExplodeDrawing,
    FlipDrawing,
    RotateDrawing,
    ScaleDrawing,
    SkewDrawing,
)
from cadvision.geometry.groups import dense_ids, group_boxes
from cadvision.geometry.landmarks import swing_radii
from cadvision.io.readers.svg import read_svg
from cadvision.structures.crop import Crop


@pytest.fixture(scope="module")
def plans():
    return [generate_plan(7, index) for index in range(100)]


def test_every_class_is_drawn(plans):
    assert set(np.concatenate([plan.label for plan in plans]).tolist()) == set(range(36))


def test_things_alone_have_symbols_and_a_symbol_has_one_class(plans):
    for plan in plans:
        thing = plan.classes.is_thing[plan.label]
        assert ((plan.symbol >= 0) == thing).all()
        assert len(np.unique(plan.symbol[thing] * 36 + plan.label[thing])) == len(
            np.unique(plan.symbol[thing])
        )
        assert np.isfinite(plan.vertices).all() and plan.lengths.min() > 0


def test_symbols_have_their_true_sizes(plans):
    assert 0.7 < np.median(np.concatenate([swing_radii(plan.take(plan.label == 1)) for plan in plans])) < 0.9
    beds = [plan.take(plan.label == 12) for plan in plans]
    boxes = np.vstack([group_boxes(bed.boxes, dense_ids(bed.symbol)) for bed in beds])
    lengths = (boxes[:, 2:] - boxes[:, :2]).max(1)
    assert np.median(lengths) == pytest.approx(1.95, abs=0.1)
    assert 1.0 < lengths.min() < 1.6 and lengths.max() < 2.31  # from a cot to 2.15 m, then stretched


def test_a_column_that_touches_no_wall_is_no_wall():
    for seed in range(30):
        sketch = Sketch(Dice(seed))
        draw_walls(sketch, [Wall(0j, 6 + 0j, 0.2)], [(0, 0), (3, 9)], "joined")
        far = [kind for group in sketch.groups for kind, pen in group if (pen.strokes[:, 1] > 8).any()]
        assert set(far) == {"column"}


def test_a_plan_depends_on_seed_and_index_alone(plans):
    assert np.array_equal(generate_plan(7, 3).vertices, plans[3].vertices)
    assert not np.array_equal(generate_plan(8, 3).vertices, plans[3].vertices)
    samples = GeneratedPlans(192, seed=7, reuse=2)
    assert [len(samples[index]["drawing"]) for index in (3, 51, 99)] == [len(plans[i]) for i in (3, 3, 51)]


def test_the_command_writes_tiles_that_read_back(tmp_path):
    assert main(["generate", "plans", "--count", "2", "--seed", "5", "--out", str(tmp_path)]) == 0
    read, made = read_svg(tmp_path / "plan-5-00001.svg").drawing.in_metres(), generate_tile(5, 1)
    assert np.ptp(np.reshape(read.frame, (2, 2)), axis=0) == pytest.approx([14, 14])
    assert np.bincount(read.label, read.lengths) == pytest.approx(
        np.bincount(made.label, made.lengths), rel=1e-2
    )
    assert len(np.unique(read.symbol)) == len(np.unique(made.symbol))


def test_a_rounded_rectangle_has_its_perimeter():
    strokes = Pen().rect(0, 0, 3, 2, 0.5).strokes
    reach = np.hypot(*(strokes[:, 2:4] - strokes[:, :2]).T)
    assert (reach * np.where(strokes[:, 6] > 0, strokes[:, 6], 1)).sum() == pytest.approx(6 + np.pi)


def test_transforms_move_geometry_about_the_frame():
    line = dict(drawing=Crop.from_lines([[[6, 5], [8, 5]]], frame=(0, 0, 10, 10), metres_per_unit=1.0))
    assert FlipDrawing(1.0)(line)["drawing"].vertices.tolist() == [[4, 5], [2, 5]]
    assert ScaleDrawing((2, 2))(line)["drawing"].vertices == pytest.approx(np.array([[7, 5], [11, 5]]))
    np.random.seed(0)
    for any_angle, headings in ((0.0, 4), (1.0, 30)):
        turned = np.array(
            [(RotateDrawing(any_angle)(line)["drawing"].vertices - 5) @ [1, 1j] for _ in range(30)]
        )
        assert turned[:, 1] == pytest.approx(3 * turned[:, 0]) and np.abs(turned[:, 0]) == pytest.approx(1)
        assert len(set(turned[:, 0].round(6))) == headings


def test_skewing_leans_upright_lines_and_leaves_level_ones():
    np.random.seed(0)
    corner = Crop.from_lines([[[5, 5], [8, 5]], [[5, 5], [5, 6]]], frame=(0, 0, 10, 10), metres_per_unit=1.0)
    level, upright = SkewDrawing(1.0, 0.2)(dict(drawing=corner))["drawing"].ends
    assert level.tolist() == [[5, 5], [8, 5]]
    assert 0.01 < abs(upright[1, 0] - 5) < 0.2 and 0.01 < abs(upright[1, 1] - 6) < 0.1


def test_copies_of_a_block_share_their_originals_and_labels(plans):
    shared = 0
    for plan in plans[:10]:
        inside = plan.take(plan.original >= 0)
        distinct = len(set(inside.original))
        assert len(set(zip(inside.original, inside.label))) == distinct
        shared += len(set(zip(inside.original, inside.insert))) - distinct
    assert shared > 1000


def test_a_crop_keeps_what_lies_in_its_frame_and_exploding_forgets_groups(plans):
    np.random.seed(0)
    crop = ExplodeDrawing(both=1.0)(CropDrawing(8.0)(dict(drawing=plans[0])))["drawing"]
    low, high = np.reshape(crop.frame, (2, 2))
    assert high - low == pytest.approx([8, 8])
    inside = [
        ((d.boxes[:, :2] > low + 0.02) & (d.boxes[:, 2:] < high - 0.02)).all(1).sum()
        for d in (crop, plans[0])
    ]
    assert inside[0] == inside[1] > 0 and len(crop) < len(plans[0])
    assert set(crop.layer) == {0} and set(crop.insert) == {-1}
