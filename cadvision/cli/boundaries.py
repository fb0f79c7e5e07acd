"""``cadvision boundaries``."""

import argparse

from cadvision.cli import batch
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

        endings = [ending for kind in BOUNDARY_ENDINGS.values() for ending in kind]
        jobs = batch.find_jobs(args.inputs, SUFFIXES, args.out, endings)
        inferencer = BoundaryInferencer(args.model, args.weights, args.device)

    def work(job: batch.Job, progress: batch.Progress) -> None:
        written = inferencer(job.path, args.scale, progress).save(args.out, args.formats, job.name)
        print(f"{job.path}: wrote {', '.join(path.name for path in written)} in {args.out}")

    return batch.run_jobs(jobs, work)
