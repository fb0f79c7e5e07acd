"""``cadvision spot``."""

import argparse
from pathlib import Path

from cadvision.cli import batch, terminal
from cadvision.cli.inputs import find_inputs
from cadvision.io.formats import DEFAULT_SPOT_MODEL
from cadvision.io.readers import DRAWING_SUFFIXES, page_numbers
from cadvision.io.writers import DEFAULT_SPOT_FORMATS, JOINT_NAMES, SPOT_FORMATS, write_joint
from cadvision.structures.units import check_units


def add_parser(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser("spot", help="take off the symbols, walls and rooms of floor plans")
    batch.add_arguments(parser, DEFAULT_SPOT_MODEL, SPOT_FORMATS, DEFAULT_SPOT_FORMATS)
    batch.add_sheet_options(parser)
    parser.add_argument(
        "--ignore-names", action="store_true", help="take classes from geometry alone, not from names or text"
    )
    parser.add_argument(
        "--rules", type=Path, metavar="FILE", help="YAML that maps layer and block names to classes"
    )
    parser.add_argument(
        "--edits",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="corrections saved from the viewer; repeat it for several sheets",
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    check_units(args.units)
    paths = find_inputs(args.inputs, DRAWING_SUFFIXES)
    folder = batch.output_folder(args.out, paths, JOINT_NAMES)

    with batch.starting_up():
        from cadvision.analysis.edits_matching import edits_by_input
        from cadvision.apis.spotting import SpottingInferencer
        from cadvision.cli import report
        from cadvision.io.readers.rules import read_rules
        from cadvision.structures.summary import Summary

        edits = edits_by_input(args.edits, paths)
        options = dict(ignore_names=args.ignore_names, all_views=args.all_views)
        options["rules"] = args.rules and read_rules(args.rules)
        inferencer = SpottingInferencer(args.model, args.weights, args.device)
    done: list[Summary] = []

    def work(path: Path, page: int, progress: batch.Progress) -> None:
        result = inferencer(path, args.units, progress, page=page, edits=edits[path], **options)
        name, written = result.save_into(folder, args.formats)
        done.append(Summary.of(result.plan, name + path.suffix))
        report.survey(
            path, result.plan, f"{len(result.symbols):,} symbols in {len(result.drawing):,} primitives"
        )
        report.wrote(written)
        batch.explain_name(path, name)
        report.takeoff(done[-1:])
        print()

    failed = batch.run_pages(paths, work, lambda path: page_numbers(path, args.pages))
    if done:
        written = write_joint(args.formats, done, failed, folder, args.inputs, paths)
        if len(done) + len(failed) > 1:
            terminal.heading(f"{len(done)} of {len(done) + len(failed)} sheets together")
            terminal.fact("not sure", ", ".join(summary.name for summary in done if not summary.is_sure))
            report.takeoff(done, failed)
            print()
        report.wrote(written)
    return int(bool(failed))
