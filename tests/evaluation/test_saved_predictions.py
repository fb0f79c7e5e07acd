import json

import numpy as np
import pytest
from experiments import run

from cadvision.io.writers.labels import write_labels
from cadvision.structures.crop import Crop

DOOR, WALL = 1, 33
# Two doors of one line each, a wall, and the wall's unlabelled duplicate.
LINES = [[[10, 10], [20, 10]], [[50, 10], [60, 10]], [[0, 30], [90, 30]], [[0, 30], [90, 30]]]
TRUTH = Crop.from_lines(
    LINES,
    id=[7, 2, 5, 0],
    label=[DOOR, DOOR, WALL, 0],
    symbol=[0, 1, -1, -1],
    metres_per_unit=0.1,
    frame=(0, 0, 140, 140),
    y_down=True,
)


@pytest.fixture
def folder(tmp_path):
    for name in "ab":
        write_labels(TRUTH, tmp_path / "data" / "test" / f"{name}.svg")
    write_labels(TRUTH, tmp_path / "found" / "a.svg")
    return tmp_path


def score(folder):
    assert run("score", folder / "found", "--data-root", folder / "data", "--out", folder) == 0
    return json.loads((folder / "metrics.json").read_text())


def test_an_svg_may_reorder_and_omit_primitives(folder):
    write_labels(TRUTH.take(np.array([2, 1])), folder / "found" / "b.labels.svg")
    scores = score(folder)
    assert scores["RQ"] == pytest.approx(5 / 5.5)
    assert [(name, own["RQ"]) for name, own in scores["by_drawing"].items()] == [("b", 0.8), ("a", 1)]
    assert scores["confusion"] == {
        "background": {"background": 2},
        "single door": {"background": 1, "single door": 3},
        "wall": {"wall": 2},
    }
    assert (folder / "confusion.png").exists()


@pytest.mark.parametrize(("invented", "precision"), [(0.1, 1), (2, 0.8)])
def test_the_scores_of_symbols_rank_them(folder, invented, precision):
    classes = ["single door", "single door", "wall", "single door"]
    primitives = [
        dict(zip(("id", "class", "symbol"), row)) for row in zip([7, 2, 5, 0], classes, [0, 1, None, 2])
    ]
    symbols = [{"score": value} for value in (0.9, 0.9, invented)]
    (folder / "found" / "b.json").write_text(json.dumps({"symbols": symbols, "primitives": primitives}))
    assert score(folder)["AP50"] == pytest.approx(precision)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "no prediction for b"),
        ("[1]", "is not a prediction"),
        ('{"primitives": [{"class": "wall"}]}', "has 1 primitives, and the truth 4"),
        (json.dumps({"primitives": [{"class": "wall", "id": n} for n in (0, 2, 5, 7)]}), "ids are not"),
        ('{"primitives": [{"class": "moat"}]}', "no class 'moat'"),
        (TRUTH.transform(np.eye(2), (1, 0)), "4 of its primitives are not in the truth"),
    ],
)
def test_what_cannot_be_scored_is_named(folder, capsys, content, message):
    if isinstance(content, str):
        (folder / "found" / "b.json").write_text(content)
    elif content:
        write_labels(content, folder / "found" / "b.svg")
    assert run("score", folder / "found", "--data-root", folder / "data") == 1
    assert message in capsys.readouterr().err
