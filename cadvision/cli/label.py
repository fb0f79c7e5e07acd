"""``cadvision label``."""

import argparse
import glob
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from cadvision.cli import batch
from cadvision.errors import CadvisionError
from cadvision.structures.units import metres_per

if TYPE_CHECKING:
    from cadvision.io.rules import Rule
    from cadvision.io.takeoff import Total
    from cadvision.structures.drawing import Drawing

VAL_EVERY = 5
PREVIEW = ".spotted.svg"


def add_parser(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser("label", help="turn your own layered DXF drawings into training data")
    batch.add_paths(parser)
    parser.add_argument(
        "--rules",
        required=True,
        type=Path,
        metavar="FILE",
        help="YAML that maps layer and block names to classes",
    )
    batch.add_units(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    units = None if args.units is None else metres_per(args.units)
    jobs = batch.find_jobs(args.inputs, [".dxf"], args.out, [PREVIEW], deep=True)

    from cadvision.apis.labelling import apply_rules
    from cadvision.apis.units import infer_unit
    from cadvision.cli import report
    from cadvision.io.read import read_drawing
    from cadvision.io.rules import read_rules
    from cadvision.io.takeoff import Takeoff, add_up
    from cadvision.visualization.picture import write_picture

    rules = read_rules(args.rules)
    sides: dict[int, str] = {}
    used: set[Rule] = set()
    unmatched: Counter[str] = Counter()
    totals: list[Total] = []

    def work(job: batch.Job, progress: batch.Progress) -> None:
        drawing = read_drawing(job.path)
        metres, reason = (units, "as given") if units else infer_unit(drawing)
        drawing = drawing.replace(metres_per_unit=metres)
        labelled = apply_rules(drawing, rules)
        if not (labelled.drawing.label > 0).any():
            raise CadvisionError(
                f"{job.path}: no rule gives anything a class. `cadvision info` lists its names."
            )
        # The second drawing and every fifth after it are held out. A copy goes where its twin went.
        side = sides.setdefault(
            hash(drawing.vertices.tobytes()), "val" if len(sides) % VAL_EVERY == 1 else "train"
        )
        tiles = _write_tiles(labelled.drawing, args.out, side, job.name, progress)
        takeoff = Takeoff(labelled.drawing, job.path.name)
        write_picture(takeoff, args.out / "previews" / (job.name + PREVIEW))
        used.update(labelled.used)
        unmatched.update(drawing.layer_names[layer] for layer in drawing.layer[labelled.unmatched].tolist())
        totals.extend(takeoff.totals)
        report.warnings(job.path, drawing)
        report.heading(f"{job.path}: {len(takeoff.symbols):,} symbols in {tiles:,} tiles for {side}")
        report.fact("unit", report.unit(drawing, reason))

    status = batch.run_jobs(jobs, work)
    if totals:
        report.totals(add_up(totals))
        left = [[name, f"{count:,}"] for name, count in unmatched.most_common()]
        report.table(["layers with no rule, left as background", "primitives"], left)
        for rule in (rule for rule in (*rules.blocks, *rules.layers) if rule not in used):
            warning = f"warning: {args.rules}: line {rule.line}: '{rule.pattern}' labelled nothing."
            print(report.printable(warning), file=sys.stderr)
        if len(sides) == 1:
            print("warning: one drawing leaves none to validate on. Label two or more.", file=sys.stderr)
        print()
        report.heading(f"Check the pictures in {args.out / 'previews'}, then run:")
        report.heading(f"  cadvision train cadtransformer_finetune --data-root {args.out}")
    return status


def _write_tiles(drawing: "Drawing", out: Path, side: str, name: str, progress: batch.Progress) -> int:
    """Replace what an earlier run wrote for this drawing, which may lie on the other side of the split."""
    from cadvision.apis.labelling import cut_tiles
    from cadvision.io.labels import write_labels

    tiles = {
        out / side / f"{name}.tile{number:04}.svg": tile for number, tile in enumerate(cut_tiles(drawing))
    }
    for done, (path, tile) in enumerate(tiles.items(), 1):
        write_labels(tile, path)
        progress(done, len(tiles))
    for folder in ("train", "val"):
        for old in set((out / folder).glob(f"{glob.escape(name)}.tile{'[0-9]' * 4}.svg")) - set(tiles):
            old.unlink()
    return len(tiles)
