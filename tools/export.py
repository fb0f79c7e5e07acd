#!/usr/bin/env python
"""Export a boundary model to ONNX, or a spotter's network by torch.export."""

import argparse
from pathlib import Path

from cadvision.apis.export import export_onnx, export_spotter
from cadvision.apis.zoo import get_model
from cadvision.cli.main import run_tool
from cadvision.errors import UsageError


def run(args: argparse.Namespace) -> int:
    if args.out.suffix not in (".onnx", ".pt2"):
        raise UsageError(f"{args.out}: end it in .onnx for a boundary model, or .pt2 for a spotter.")
    model = get_model(args.config, args.weights)
    if args.out.suffix == ".onnx":
        export_onnx(model, args.out, *args.size)
    else:
        export_spotter(model, args.out)
    print(f"wrote {args.out}")
    return 0


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("config", help="a config file, or the name of a model")
parser.add_argument("--weights", metavar="FILE", help="default: the bundled weights")
parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="NAME.onnx or NAME.pt2")
parser.add_argument(
    "--size",
    type=int,
    nargs=2,
    default=(256, 256),
    metavar=("H", "W"),
    help="of ONNX's input (default: 256 256)",
)
parser.set_defaults(run=run)

if __name__ == "__main__":
    raise SystemExit(run_tool(parser))
