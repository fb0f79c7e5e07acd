"""Runs docs/own-drawings.md on drawings in a style that the bundled model has never seen."""

import json
import re
import shlex
from itertools import pairwise
from pathlib import Path

import ezdxf
import numpy as np

from cadvision.cli.main import main

GUIDE = (Path(__file__).parents[2] / "docs" / "own-drawings.md").read_text("utf-8")
STEPS = "60"
CLASS_OF_LAYER = {"A-WALL": "wall", "A-GLAZ": "window", "A-DOOR": "single door", "FIRE": "fire hydrant"}


def strange_plan(seed):
    """Walls are zigzags, doors bow ties, windows chains of rings and hydrants stars. In millimetres."""
    rng, document = np.random.default_rng(seed), ezdxf.new(units=4)
    document.blocks.new("DR-1").add_lwpolyline([(0, -250), (900, 250), (900, -250), (0, 250)], close=True)
    star = 250 * np.exp(0.8j * np.pi * np.arange(5))
    document.blocks.new("HYDRANT").add_lwpolyline(np.c_[star.real, star.imag], close=True)
    model = document.modelspace()
    xs, ys = np.cumsum(rng.uniform(2800, 4000, (2, 3)), 1)
    corners = xs[:, None] + 1j * ys
    for start, end in (pair for row in (*corners, *corners.T) for pair in pairwise(row)):
        along, length = (end - start) / abs(end - start), abs(end - start)
        gap = rng.uniform(600, length - 1500)
        for first, last in ((0, gap), (gap + 900, length)):
            stops = np.linspace(first, last, 2 + int((last - first) / 250))
            zigzag = start + along * (stops + 90j * (-1) ** np.arange(len(stops)))
            model.add_lwpolyline(np.c_[zigzag.real, zigzag.imag], dxfattribs={"layer": "A-WALL"})
        if rng.random() < 0.5:
            placing = {"layer": "A-DOOR", "rotation": np.angle(along, deg=True)}
            model.add_blockref("DR-1", ((start + along * gap).real, (start + along * gap).imag), placing)
        else:
            for centre in start + along * (gap + np.array([150, 450, 750])):
                model.add_circle((centre.real, centre.imag), 150, {"layer": "A-GLAZ"})
    for corner in corners[:-1, :-1].ravel():
        x, y = np.array([corner.real, corner.imag]) + rng.uniform(700, 1000, 2)
        model.add_blockref("HYDRANT", (x, y), {"layer": "FIRE", "rotation": rng.uniform(0, 360)})
        model.add_line((x + 600, y), (x + 1300, y + rng.uniform(0, 900)), {"layer": "NOTES"})
    model.add_line((xs[0], ys[0] - 900), (xs[2], ys[0] - 900), {"layer": "A-WALL-DEMO"})
    return document


def score(path):
    """The mean over the four classes of the F1 over primitives."""
    primitives = [p for p in json.loads(path.read_bytes())["primitives"] if p["layer"] != "A-WALL-DEMO"]
    true, found = np.array([(CLASS_OF_LAYER.get(p["layer"], "background"), p["class"]) for p in primitives]).T
    hits = [((true == name), (found == name)) for name in CLASS_OF_LAYER.values()]
    return np.mean([2 * (a & b).sum() / (a.sum() + b.sum()) for a, b in hits])


def test_fine_tuning_learns_a_new_style_and_a_new_class(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("archive").mkdir()
    for seed in range(1, 7):
        strange_plan(seed).saveas(f"archive/plan-{seed}.dxf")
    strange_plan(0).saveas("new.dxf")
    Path("rules.yaml").write_text(re.search(r"(?s)```yaml\n(.*?)```", GUIDE)[1])
    assert main(["spot", "new.dxf", "--out", "before", "--units", "mm"]) == 0
    for command in re.findall(r"```sh\ncadvision (.*)\n", GUIDE):
        assert main(shlex.split(command.replace("1000", STEPS))) == 0
    before, after = score(Path("before/new.json")), score(Path("results/new.json"))
    assert after > max(0.85, before + 0.3)
    symbols = json.loads(Path("results/new.json").read_bytes())["symbols"]
    assert sum(symbol["class"] == "fire hydrant" for symbol in symbols) == 4
