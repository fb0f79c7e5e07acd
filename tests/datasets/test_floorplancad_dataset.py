from collections import Counter

import numpy as np
import pytest

from cadvision.datasets.spotting.floorplancad import FloorPlanCADDataset
from cadvision.datasets.spotting.random_layer import RandomLayer
from cadvision.errors import CadvisionError
from cadvision.structures.classes import IGNORE
from cadvision.structures.drawing import Drawing

TILE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 140 140"><g><path d="M 1,1 L 9,1" {}/></g></svg>'
V1, V2 = 'semanticId="1" instanceId="1"', 'semantic-id="1" instance-id="-1"'


def fill(root, names, marks=V1):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(TILE.format(marks))


def splits(root):
    return [[sample["name"] for sample in samples(root, split)] for split in ("train", "val", "test")]


def samples(root, split):
    dataset = FloorPlanCADDataset(root, split)
    return [dataset[index] for index in range(len(dataset))]


def test_the_first_release_has_three_splits(tmp_path):
    fill(tmp_path, ["train/svg_gt/a.svg", "train/svg_gt/b.SVG", "val/svg_gt/c.svg", "test/svg_gt/d.svg"])
    fill(tmp_path, ["__MACOSX/train/._a.svg", "test/d.spotted.svg"])
    assert splits(tmp_path) == [["a", "b"], ["c"], ["d"]]
    assert samples(tmp_path, "val")[0]["drawing"].label.tolist() == [1]


def test_the_second_release_repeats_names_and_numbers_classes_differently(tmp_path):
    fill(tmp_path, [f"train-0{part}/{n}.svg" for part in range(2) for n in range(5)] + ["test-00/0.svg"], V2)
    train, val, test = splits(tmp_path)
    assert (len(set(train)), train[0], val, test) == (9, "train-00-0", ["4"], ["0"])
    drawing = samples(tmp_path, "test")[0]["drawing"]
    assert drawing.classes.names[drawing.label[0]] == "wall"


def test_a_folder_without_splits_holds_out_a_tenth_and_is_tested_whole(tmp_path):
    names = [f"{n:02d}" for n in range(20)]
    fill(tmp_path, [f"{name}.svg" for name in names])
    train, val, test = splits(tmp_path)
    assert (val, sorted(train + val), test) == (["09", "19"], names, names)


def test_a_few_files_serve_every_split(tmp_path):
    fill(tmp_path, ["a.svg", "b.svg"])
    assert splits(tmp_path) == [["a", "b"]] * 3


def test_without_a_test_folder_the_validation_files_are_tested(tmp_path):
    fill(tmp_path / "elsewhere", ["b.svg"])
    fill(tmp_path / "data", ["train/a.svg"])
    (tmp_path / "data" / "val").symlink_to(tmp_path / "elsewhere")
    assert splits(tmp_path / "data") == [["a"], ["b"], ["b"]]


@pytest.mark.parametrize("names", [[], ["unlabelled.svg"]])
def test_missing_data_names_both_ways_on(tmp_path, names):
    fill(tmp_path / "data", names, marks="")
    with pytest.raises(
        CadvisionError, match=r"cadvision download floorplancad.*cadvision generate plans.*--data-root"
    ):
        FloorPlanCADDataset(tmp_path / "data")


@pytest.mark.parametrize(
    ("name", "primitives", "background", "walls", "wall_metres", "symbols"),
    [
        (
            "v1-stair-core",
            484,
            138,
            175,
            209.34,
            {"single door": 3, "double door": 3, "window": 1, "cabinet": 2, "stairs": 1, "elevator": 3},
        ),
        ("v1-sparse", 176, 146, 19, 36.455, {"single door": 2}),
        (
            "v2-lounge",
            489,
            155,
            70,
            59.22,
            {"single door": 2, "double door": 1, "window": 4, "chair": 12, "sink": 1, "toilet": 1},
        ),
    ],
)
def test_real_tiles_of_both_releases(
    external_data, name, primitives, background, walls, wall_metres, symbols
):
    by_name = {
        sample["name"]: sample["drawing"] for sample in samples(external_data / "floorplancad", "test")
    }
    drawing = by_name[name].in_metres()
    names = np.array(drawing.classes.names)[drawing.label]
    assert (len(drawing), sum(names == "background"), sum(names == "wall")) == (primitives, background, walls)
    assert drawing.lengths[names == "wall"].sum() == pytest.approx(wall_metres, abs=0.005)
    assert Counter(name for name, symbol in set(zip(names, drawing.symbol)) if symbol >= 0) == symbols


def test_random_layer_draws_every_mix_of_whole_layers_with_one_of_each_kind():
    # Layers 0 and 1 hold things, 2 and 3 stuff, 4 and 7 background.
    layer, label = np.repeat([0, 1, 2, 3, 4, 7], 2), [1, 33, 7, 0, 33, 0, 35, 35, 0, 0, 0, IGNORE]
    drawing = Drawing.from_lines(np.arange(48).reshape(12, 2, 2), layer=layer, label=label)
    np.random.seed(0)
    mixes = {tuple(RandomLayer(prob=1)({"drawing": drawing})["drawing"].layer) for _ in range(600)}
    choices = [[(a, a), (b, b), (a, a, b, b)] for a, b in [(0, 1), (2, 3), (4, 7)]]
    assert mixes == {
        things + stuff + rest for things in choices[0] for stuff in choices[1] for rest in choices[2]
    }
    assert RandomLayer(prob=0)({"drawing": drawing})["drawing"] is drawing
