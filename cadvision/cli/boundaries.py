"""``cadvision boundaries``."""

import argparse
from pathlib import Path

from cadvision.cli import batch, terminal
from cadvision.cli.inputs import find_inputs
from cadvision.io.formats import BOUNDARY_ENDINGS, DEFAULT_BOUNDARY_MODEL, MAX_SCALE, check_scale
from cadvision.io.readers import chosen_pages


def add_parser(commands: argparse._SubParsersAction) -> None:
    summary = "find boundaries in noisy images"
    parser = commands.add_parser("boundaries", help=summary, description=f"{summary.capitalize()}.")
    batch.add_arguments(parser, DEFAULT_BOUNDARY_MODEL, BOUNDARY_ENDINGS, ["png"])
    parser.add_argument(
        "--scale", type=int, default=1, metavar="N", help=f"draw the maps N times as large, up to {MAX_SCALE}"
    )
    batch.add_pages(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    check_scale(args.scale)
    with batch.starting_up():
        from cadvision.apis.boundaries import BoundaryInferencer
        from cadvision.io.readers.image import SUFFIXES, count_pages

        paths = find_inputs(args.inputs, SUFFIXES)
        folder = batch.output_folder(args.out, paths)
        inferencer = BoundaryInferencer(args.model, args.weights, args.device)

    def work(path: Path, page: int, progress: batch.Progress) -> None:
        result = inferencer(path, args.scale, progress, page)
        name, written = result.save_into(folder, args.formats)
        terminal.heading(f"{path}: wrote {', '.join(file.name for file in written)} in {args.out}")
        batch.explain_name(path, name)
        for warning in result.warnings:
            terminal.warn(f"{path}: {warning}")

    return int(
        bool(batch.run_pages(paths, work, lambda path: chosen_pages(path, count_pages(path), args.pages)))
    )
