"""``cadvision info``."""

import argparse
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from cadvision.cli import batch, terminal
from cadvision.cli.inputs import find_inputs
from cadvision.io.readers import DRAWING_SUFFIXES, page_numbers
from cadvision.structures.units import check_units

if TYPE_CHECKING:
    from cadvision.structures.plan import Plan


def add_parser(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser("info", help="show a drawing's scale, views, layers, blocks and labels")
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="plans, or folders of them")
    batch.add_sheet_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    check_units(args.units)
    paths = find_inputs(args.files, DRAWING_SUFFIXES)
    with batch.starting_up():
        from cadvision.apis.spotting import SpottingInferencer

        inferencer = SpottingInferencer()

    def work(path: Path, page: int, progress: batch.Progress) -> None:
        describe(
            path, inferencer(path, args.units, page=page, all_views=args.all_views, phases=["survey"]).plan
        )

    return int(bool(batch.run_pages(paths, work, lambda path: page_numbers(path, args.pages))))


def describe(path: Path, plan: "Plan") -> None:
    import numpy as np

    from cadvision.cli import report
    from cadvision.structures.classes import IGNORE

    drawing = plan.drawing
    arcs, splines = int(drawing.is_arc.sum()), int((~drawing.is_arc & (drawing.counts > 2)).sum())
    shapes = dict(lines=len(drawing) - arcs - splines, arcs=arcs, splines=splines)
    report.survey(path, plan, f"{len(drawing):,} primitives ({terminal.counts(shapes)})")
    width, height = (drawing.bounds[2:] - drawing.bounds[:2]) * plan.metres_per_unit
    terminal.fact("extent", f"{width:,.1f} m by {height:,.1f} m")
    terminal.fact("text", f"{len(plan.sheet.texts):,} lines, {len(plan.sheet.dimensions):,} dimensions")
    sizes = np.bincount(plan.view_of + 1, minlength=len(plan.views) + 1)[1:]
    views = [[view.name, view.kind, f"{size:,}"] for view, size in zip(plan.views, sizes)]
    terminal.table(["view", "kind", "primitives"], views)

    layers = Counter(drawing.layer_names[layer] for layer in drawing.layer.tolist())
    terminal.table(["layer", "primitives"], [[name, f"{count:,}"] for name, count in layers.most_common()])

    own = Counter(drawing.insert_names[instance] for instance in drawing.insert[drawing.insert >= 0].tolist())
    blocks = Counter(drawing.insert_names).most_common()
    terminal.table(
        ["block", "instances", "own primitives"], [[name, f"{n:,}", f"{own[name]:,}"] for name, n in blocks]
    )

    labels = []
    for label in np.unique(drawing.label) if drawing.label.any() else []:
        symbols = drawing.symbol[drawing.label == label]
        count = len(np.unique(symbols[symbols >= 0]))
        name = "ignore" if label == IGNORE else drawing.classes.names[label]
        labels.append([name, f"{count:,}" if count else "", f"{len(symbols):,}"])
    terminal.table(["label", "symbols", "primitives"], labels)
    print()
