"""``cadvision spot``."""

import argparse
from typing import TYPE_CHECKING

from cadvision.cli import batch
from cadvision.io.formats import DEFAULT_SPOT_MODEL
from cadvision.io.readers import DRAWING_SUFFIXES, page_numbers
from cadvision.io.writers import DEFAULT_SPOT_FORMATS, SPOT_ENDINGS
from cadvision.structures.units import check_units

if TYPE_CHECKING:
    from cadvision.apis.spot_result import SpotResult
    from cadvision.structures.totals import Total

SUMS = "totals.csv"


def add_parser(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser("spot", help="find the doors, walls, fixtures and furniture in floor plans")
    batch.add_arguments(parser, DEFAULT_SPOT_MODEL, SPOT_ENDINGS, DEFAULT_SPOT_FORMATS)
    batch.add_sheet_options(parser)
    parser.add_argument(
        "--ignore-names", action="store_true", help="take classes from geometry alone, not from names or text"
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    check_units(args.units)
    endings = [ending for kind in SPOT_ENDINGS.values() for ending in kind]
    jobs = batch.find_jobs(args.inputs, DRAWING_SUFFIXES, args.out, endings, reserved=[SUMS])

    with batch.starting_up():
        from cadvision.apis.spotting import SpottingInferencer
        from cadvision.cli import report
        from cadvision.io.writers.csv import write_totals
        from cadvision.structures.totals import add_up

        inferencer = SpottingInferencer(args.model, args.weights, args.device)
    done: list[tuple[str, list[Total]]] = []

    def work(job: batch.Job, progress: batch.Progress) -> None:
        for page in page_numbers(job.path, args.pages):
            hand_over(
                job, inferencer(job.path, args.units, progress, page=page, ignore_names=args.ignore_names)
            )

    def hand_over(job: batch.Job, result: "SpotResult") -> None:
        written = result.save(args.out, args.formats, job.name)
        done.append((job.name + job.path.suffix, result.totals))
        report.warnings(job.path, result.plan)
        report.heading(f"{job.path}: {len(result.symbols):,} symbols in {len(result.drawing):,} primitives")
        report.fact("unit", str(result.scale))
        report.fact("skipped", report.counts(result.plan.sheet.skipped))
        report.fact("wrote", ", ".join([str(written[0]), *(path.name for path in written[1:])]))
        report.totals(result.totals)
        print()

    status = batch.run_jobs(jobs, work)
    if len(jobs) > 1 and done:
        report.heading(f"{len(done)} of {len(jobs)} drawings together")
        if "csv" in args.formats:
            write_totals(done, args.out / SUMS)
            report.fact("wrote", str(args.out / SUMS))
        report.totals(add_up(total for _, totals in done for total in totals))
    return status
