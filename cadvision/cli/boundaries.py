"""``cadvision boundaries``."""

import argparse
from pathlib import Path

from cadvision.cli import batch, terminal
from cadvision.cli.inputs import find_inputs
from cadvision.io.formats import BOUNDARY_ENDINGS, DEFAULT_BOUNDARY_MODEL, MAX_SCALE, check_scale


def add_parser(commands: argparse._SubParsersAction) -> None:
    summary = "find boundaries in noisy images"
    parser = commands.add_parser("boundaries", help=summary, description=f"{summary.capitalize()}.")
    batch.add_arguments(parser, DEFAULT_BOUNDARY_MODEL, BOUNDARY_ENDINGS, ["png"])
    parser.add_argument(
        "--scale", type=int, default=1, metavar="N", help=f"draw the maps N times as large, up to {MAX_SCALE}"
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    check_scale(args.scale)
    with batch.starting_up():
        from cadvision.apis.boundaries import BoundaryInferencer
        from cadvision.io.readers.image import SUFFIXES

        paths = find_inputs(args.inputs, SUFFIXES)
        folder = batch.output_folder(args.out, paths)
        inferencer = BoundaryInferencer(args.model, args.weights, args.device)

    def work(path: Path, page: int, progress: batch.Progress) -> None:
        result = inferencer(path, args.scale, progress)
        endings = [ending for kind in args.formats for ending in BOUNDARY_ENDINGS[kind]]
        answer = f"{args.model} {args.weights} {args.scale}"
        with folder.results(path, lambda name: [name + ending for ending in endings], answer) as name:
            written = result.save(args.out, args.formats, name)
        terminal.heading(f"{path}: wrote {', '.join(file.name for file in written)} in {args.out}")
        batch.explain_name(path, name)

    return int(bool(batch.run_pages(paths, work, lambda path: [1])))
