"""``cadvision info``."""

import argparse
from collections import Counter
from pathlib import Path

from cadvision.cli import batch
from cadvision.io.formats import DRAWING_SUFFIXES


def add_parser(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser("info", help="show a drawing's layers, blocks, unit and labels")
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="DXF or SVG, or folders of them")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    paths = [path for given in args.files for path in batch.files_in(given, DRAWING_SUFFIXES) or [given]]
    return batch.run_jobs([batch.Job(path, path.stem) for path in paths], lambda job, _: describe(job.path))


def describe(path: Path) -> None:
    import numpy as np

    from cadvision.apis.units import infer_unit
    from cadvision.cli import report
    from cadvision.io.read import read_drawing
    from cadvision.structures.classes import IGNORE

    drawing = read_drawing(path)
    report.warnings(path, drawing)
    arcs, splines = int(drawing.is_arc.sum()), int((~drawing.is_arc & (drawing.counts > 2)).sum())
    shapes = dict(lines=len(drawing) - arcs - splines, arcs=arcs, splines=splines)
    report.heading(f"{path}: {len(drawing):,} primitives ({report.counts(shapes)})")
    metres, reason = infer_unit(drawing)
    report.fact("unit", report.unit(drawing.replace(metres_per_unit=metres), reason))
    width, height = (drawing.bounds[2:] - drawing.bounds[:2]) * metres
    report.fact("extent", f"{width:,.1f} m by {height:,.1f} m")
    report.fact("skipped", report.counts(drawing.skipped))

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
