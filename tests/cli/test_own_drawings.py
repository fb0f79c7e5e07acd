"""Runs docs/own-drawings.md on drawings in a style that the bundled model has never seen."""

import json
import re
import shlex
from itertools import pairwise
from pathlib import Path

import ezdxf
import numpy as np
from corrections import add_socket
from drawings import room

from cadvision.apis.spotting import SpottingInferencer
from cadvision.cli.main import main
from cadvision.datasets.plans.plan import generate_plan
from cadvision.evaluation.spotting.semantic import SemanticF1Metric, f1_scores
from cadvision.io.readers import read_sheet
from cadvision.io.writers.labels import write_labels
from cadvision.structures.classes import IGNORE, SymbolClass
from cadvision.structures.edits import Edits, Label, fingerprint

GUIDE = (Path(__file__).parents[2] / "docs" / "own-drawings.md").read_text("utf-8")
STEPS = "60"
FEW_PLANS = "--cfg-options train_dataloader.dataset.generated.media=None custom_hooks.0.generated.length=2"
"""Scanning generated plans, and scoring many, would take most of so short a run."""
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
        assert main(shlex.split(command.replace("1000", f"{STEPS} {FEW_PLANS}"))) == 0
    before, after = score(Path("before/new.json")), score(Path("results/new.json"))
    assert after > max(0.85, before + 0.3)
    symbols = json.loads(Path("results/new.json").read_bytes())["symbols"]
    assert sum(symbol["class"] == "fire hydrant" for symbol in symbols) == 4


def tune(steps, *options):
    command = (
        f"train cadtransformer_finetune --data-root tiles --work-dir tuned --max-iters {steps} {FEW_PLANS}"
    )
    assert main([*command.split(), *options]) == 0
    return json.loads(Path("tuned/tuning.json").read_bytes())


def wired_room(seed):
    """Saves a room with six sockets, and gives its name."""
    rng, document = np.random.default_rng(seed), room()
    for x in (1000, 2500, 4000):
        for y in (1800, 3000):
            place = rng.uniform(-300, 300, 2) + np.array([x, y])
            add_socket(document.modelspace(), *place, rng.uniform(0, 360), rng.choice([-1, 1]))
    document.saveas(f"room-{seed}.dxf")
    return f"room-{seed}.dxf"


def test_corrections_become_labels_from_which_the_model_learns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plain = ["--units", "mm", "--all-views"]
    for seed, side in enumerate(["train", "train", "val"]):
        drawing = read_sheet(name := wired_room(seed)).drawing
        sockets = drawing.id[drawing.layer == drawing.layer_names.index("POWER")].reshape(6, 3).tolist()
        socket, labels = (
            SymbolClass("socket", True, "#00897b", 0.2),
            [Label("socket", ids) for ids in sockets],
        )
        Path("edits.json").write_text(
            json.dumps(Edits(fingerprint(drawing), classes=[socket], labels=labels).to_plain())
        )
        assert (
            main(
                [
                    "spot",
                    name,
                    *plain,
                    "--edits",
                    "edits.json",
                    "--formats",
                    "labels",
                    "--out",
                    f"tiles/{side}",
                ]
            )
            == 0
        )
    report = tune(40)
    own = report["scores"]["your labels"]
    assert report["best"] and own["after"]["PQ"] > own["before"]["PQ"] + 0.2

    tuned = ["--model", "cadtransformer_finetune", "--weights", "tuned/best_tuned.pth"]
    assert main(["spot", wired_room(9), *plain, *tuned, "--formats", "json", "--out", "after"]) == 0
    found = [symbol["class"] for symbol in json.loads(Path("after/room-9.json").read_bytes())["symbols"]]
    assert 5 <= found.count("socket") <= 7
    assert sum(name.endswith("door") for name in found) == 2


def walls_only(index):
    plan = generate_plan(7, index)
    wall = plan.label == plan.classes.names.index("wall")
    return plan.replace(label=np.where(wall, plan.label, IGNORE), symbol=np.full(len(plan), -1))


def test_classes_that_the_user_ignored_are_kept(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for index, side in enumerate(["train", "train", "val"]):
        write_labels(walls_only(index), f"tiles/{side}/{index}.svg")
    report = tune(30)
    assert list(report["scores"]) == ["your labels", "your ignored lines", "generated plans"]

    def ignored_f1(weights):
        model, plans = (
            SpottingInferencer(weights=weights).model,
            [generate_plan(8, index) for index in range(3)],
        )
        counts = sum(SemanticF1Metric().compare(plan, model.spot(plan)) for plan in plans)
        return f1_scores(np.delete(counts, [0, model.classes.names.index("wall")], -1).sum(-1))["wF1"]

    before, after = ignored_f1(None), ignored_f1("tuned/iter_30.pth")
    assert before > 0.8 and after > before - 0.02


def test_a_run_that_does_harm_says_so(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SpottingInferencer()(wired_room(0), "mm", all_views=True).save("tiles", "labels")
    report = tune(2, "optim_wrapper.optimizer.lr=0.3")
    assert report["best"] is None and not Path("tuned/best_tuned.pth").exists()
    assert report["warnings"][0].startswith("Worse on your labels") and "trained on" in report["warnings"][-1]
    assert "No checkpoint beat the starting weights" in next(Path("tuned").glob("*/*.log")).read_text("utf-8")
