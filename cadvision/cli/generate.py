"""``cadvision generate``."""

import argparse
from pathlib import Path

from cadvision.cli import batch
from cadvision.errors import UsageError


def add_parser(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser("generate", help="make labelled training data")
    parser.add_argument(
        "kind", choices=["plans", "shapes"], help="floor plans as FloorPlanCAD SVG, or noisy Kaleidoshapes"
    )
    parser.add_argument("--count", type=int, default=100, metavar="N", help="how many (default: 100)")
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="which series (default: 0)")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    if args.count < 1 or args.seed < 0:
        raise UsageError("--count must be 1 or more, and --seed 0 or more.")
    if args.kind == "shapes":
        from cadvision.datasets.boundaries.export import write_shapes

        write_shapes(args.count, args.seed, args.out)
    else:
        from cadvision.datasets.plans.plan import generate_tile
        from cadvision.io.writers.labels import write_labels

        with batch.progress_bar("plans") as progress:
            for index in range(args.count):
                write_labels(generate_tile(args.seed, index), args.out / f"plan-{args.seed}-{index:05}.svg")
                progress(index + 1, args.count)
    print(f"wrote {args.count} {args.kind} to {args.out}")
    return 0
