"""``cadvision info``."""

import argparse
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from cadvision.cli import batch
from cadvision.io.readers import DRAWING_SUFFIXES, page_numbers
from cadvision.structures.units import check_units

if TYPE_CHECKING:
    from cadvision.structures.plan import Plan


def add_parser(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser("info", help="show a drawing's layers, blocks, unit and labels")
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="plans, or folders of them")
    batch.add_sheet_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    check_units(args.units)
    paths = [path for given in args.files for path in batch.files_in(given, DRAWING_SUFFIXES) or [given]]
    with batch.starting_up():
        from cadvision.apis.spotting import SpottingInferencer

        inferencer = SpottingInferencer()

    def work(job: batch.Job, progress: batch.Progress) -> None:
        for page in page_numbers(job.path, args.pages):
            describe(job.path, inferencer(job.path, args.units, page=page, phases=["survey"]).plan)

    return batch.run_jobs([batch.Job(path, path.stem) for path in paths], work)


def describe(path: Path, plan: "Plan") -> None:
    import numpy as np

    from cadvision.cli import report
    from cadvision.structures.classes import IGNORE

    drawing = plan.drawing
    report.warnings(path, plan)
    arcs, splines = int(drawing.is_arc.sum()), int((~drawing.is_arc & (drawing.counts > 2)).sum())
    shapes = dict(lines=len(drawing) - arcs - splines, arcs=arcs, splines=splines)
    report.heading(f"{path}: {len(drawing):,} primitives ({report.counts(shapes)})")
    report.fact("unit", str(plan.scale))
    width, height = (drawing.bounds[2:] - drawing.bounds[:2]) * plan.metres_per_unit
    report.fact("extent", f"{width:,.1f} m by {height:,.1f} m")
    report.fact("skipped", report.counts(plan.sheet.skipped))

    layers = Counter(drawing.layer_names[layer] for layer in drawing.layer.tolist())
    report.table(["layer", "primitives"], [[name, f"{count:,}"] for name, count in layers.most_common()])

    own = Counter(drawing.insert_names[instance] for instance in drawing.insert[drawing.insert >= 0].tolist())
    blocks = Counter(drawing.insert_names).most_common()
    report.table(
        ["block", "instances", "own primitives"], [[name, f"{n:,}", f"{own[name]:,}"] for name, n in blocks]
    )

    labels = []
    for label in np.unique(drawing.label) if drawing.label.any() else []:
        symbols = drawing.symbol[drawing.label == label]
        count = len(np.unique(symbols[symbols >= 0]))
        name = "ignore" if label == IGNORE else drawing.classes.names[label]
        labels.append([name, f"{count:,}" if count else "", f"{len(symbols):,}"])
    report.table(["label", "symbols", "primitives"], labels)
    print()
