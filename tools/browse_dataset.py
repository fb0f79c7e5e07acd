#!/usr/bin/env python
"""Draw a config's samples as they leave its pipeline."""

import argparse
from pathlib import Path

from cadvision.cli import experiment
from cadvision.cli.main import run_tool
from cadvision.engine.config import building, require
from cadvision.engine.outputs import sample_name, write_picture
from cadvision.engine.seeding import SeededDataset
from cadvision.registry import DATASETS, VISUALIZERS
from cadvision.visualization.visualizer import Visualizer


def run(args: argparse.Namespace) -> int:
    cfg = experiment.read_config(args)
    require(cfg, f"{args.split}_dataloader")
    with building(cfg):
        dataset = SeededDataset(DATASETS.build(cfg[f"{args.split}_dataloader"].dataset))
        settings = {"type": Visualizer, **cfg.get("visualizer", {}), "vis_backends": None}
        visualizer = VISUALIZERS.build(settings | {"name": args.config})
        for index in range(min(args.count, len(dataset))):
            item = dataset[index]
            sample = item["data_samples"]
            sample.image = item["inputs"]
            path = args.out / f"{sample_name(sample, index)}.png"
            write_picture(visualizer, sample, path)
            print(f"wrote {path}")
    return 0


parser = argparse.ArgumentParser(description=__doc__)
experiment.add_config_arguments(parser)
parser.add_argument("--split", choices=["train", "val", "test"], default="train", help="default: train")
parser.add_argument("--count", type=int, default=8, metavar="N", help="how many (default: 8)")
parser.add_argument("--out", "--output-dir", type=Path, required=True, metavar="DIR", help="for the pictures")
parser.set_defaults(run=run)

if __name__ == "__main__":
    raise SystemExit(run_tool(parser))
