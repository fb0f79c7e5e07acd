#!/usr/bin/env python
"""Count a model's parameters, and the arithmetic of one forward pass over its first test sample.

Without --data-root, a spotter gets a generated tile.
"""

import argparse
from typing import Any

import torch
from torch.utils.flop_counter import FlopCounterMode

from cadvision.apis.zoo import build_model
from cadvision.cli import experiment
from cadvision.cli.main import run_tool
from cadvision.datasets.plans.plan import generate_tile
from cadvision.engine.config import building, require
from cadvision.engine.seeding import SeededDataset
from cadvision.registry import DATASETS


def run(args: argparse.Namespace) -> int:
    cfg = experiment.read_config(args)
    require(cfg, "model", "test_dataloader")
    model = build_model(cfg).eval()
    inputs: Any
    if hasattr(model, "spot") and not args.data_root:
        inputs = generate_tile(0, 0)
    else:
        with building(cfg):
            inputs = SeededDataset(DATASETS.build(cfg.test_dataloader.dataset))[0]["inputs"]
    parameters = {name: sum(w.numel() for w in part.parameters()) for name, part in model.named_children()}
    with torch.no_grad(), FlopCounterMode(display=False) as counter:
        model([inputs], mode="tensor")
    size = "×".join(map(str, inputs.shape)) if hasattr(inputs, "shape") else f"{len(inputs):,} primitives"
    print(f"input: {size}")
    print(f"GFLOP: {counter.get_total_flops() / 1e9:.3f} in products and convolutions, two to a multiply-add")
    print(f"parameters: {sum(weight.numel() for weight in model.parameters()):,}")
    for name, count in parameters.items():
        if count:
            print(f"  {name}: {count:,}")
    return 0


parser = argparse.ArgumentParser(description=__doc__)
experiment.add_config_arguments(parser)
parser.set_defaults(run=run)

if __name__ == "__main__":
    raise SystemExit(run_tool(parser))
