"""Running ``train`` and ``test`` from the tests."""

import json
from pathlib import Path

import torch

from cadvision.cli.main import main
from cadvision.engine.checkpoints import read_checkpoint

ROOT = Path(__file__).parents[1]
TOY = ROOT / "tests" / "toy_config.py"


def run(command, *args):
    """The exit status."""
    return main([command, *map(str, args)])


def train(work_dir, *args, config=TOY):
    return run("train", config, "--work-dir", work_dir, *args)


def scores_of(checkpoint, work_dir, *args, config=TOY):
    assert run("test", config, checkpoint, "--work-dir", work_dir, *args) == 0
    return json.loads((work_dir / "metrics.json").read_text())


def same_weights(first, second):
    first, second = (read_checkpoint(path)["state_dict"] for path in (first, second))
    return first.keys() == second.keys() and all(torch.equal(first[key], second[key]) for key in first)


def logged(work_dir, key):
    lines = next(work_dir.glob("*/vis_data/scalars.json")).read_text().splitlines()
    return {row["step"]: row[key] for row in map(json.loads, lines) if key in row}


def toy_with(folder, settings):
    config = folder / "variant.py"
    config.write_text(f"_base_ = [{str(TOY)!r}]\n{settings}\n")
    return config
