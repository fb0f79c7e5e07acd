"""``cadvision info``."""

import argparse
from collections import Counter
from pathlib import Path

from cadvision.cli import batch


def add_parser(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser("info", help="show a drawing's layers, blocks, unit and labels")
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="DXF or SVG")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    return batch.run_jobs(
        [batch.Job(path, path.stem) for path in args.files], lambda job, _: describe(job.path)
    )


def describe(path: Path) -> None:

    from cadvision.cli import report
    from cadvision.io.read import read_drawing

    drawing = read_drawing(path)
    report.warnings(path, drawing)
    arcs, splines = int(drawing.is_arc.sum()), int((~drawing.is_arc & (drawing.counts > 2)).sum())
    shapes = dict(lines=len(drawing) - arcs - splines, arcs=arcs, splines=splines)
    report.heading(f"{path}: {len(drawing):,} primitives ({report.counts(shapes)})")
    x0, y0, x1, y1 = drawing.bounds
    report.fact("extent", f"{x1 - x0:.6g} x {y1 - y0:.6g} units from ({x0:.9g}, {y0:.9g})")
    report.fact("skipped", report.counts(drawing.skipped))

    layers = Counter(drawing.layer_names[layer] for layer in drawing.layer.tolist())
    report.table(["layer", "primitives"], [[name, f"{count:,}"] for name, count in layers.most_common()])
