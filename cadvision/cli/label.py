"""``cadvision label``."""

import argparse
import glob
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from cadvision.cli import batch
from cadvision.errors import CadvisionError
from cadvision.structures.units import check_units

if TYPE_CHECKING:
    from cadvision.io.readers.rules import Rule
    from cadvision.structures.drawing import Drawing
    from cadvision.structures.totals import Total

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
    batch.add_sheet_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    check_units(args.units)
    jobs = batch.find_jobs(args.inputs, [".dxf"], args.out, [PREVIEW], deep=True)

    from cadvision.analysis.labelling import apply_rules
    from cadvision.analysis.request import Request
    from cadvision.apis.spotting import SpottingInferencer
    from cadvision.cli import report
    from cadvision.io.readers.rules import read_rules
    from cadvision.structures.totals import add_up
    from cadvision.visualization.picture import write_picture

    rules = read_rules(args.rules)
    inferencer = SpottingInferencer()
    sides: dict[int, str] = {}
    used: set[Rule] = set()
    unmatched: Counter[str] = Counter()
    totals: list[Total] = []

    def work(job: batch.Job, progress: batch.Progress) -> None:
        plan = inferencer(job.path, args.units, phases=["survey"]).plan
        drawing = plan.drawing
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
        plan = inferencer.pipeline(
            plan.replace(drawing=labelled.drawing), Request(inferencer.model), ["measure"]
        )
        write_picture(plan, args.out / "previews" / (job.name + PREVIEW))
        used.update(labelled.used)
        unmatched.update(drawing.layer_names[layer] for layer in drawing.layer[labelled.unmatched].tolist())
        totals.extend(plan.totals)
        report.warnings(job.path, plan)
        report.heading(f"{job.path}: {len(plan.symbols):,} symbols in {tiles:,} tiles for {side}")
        report.fact("unit", str(plan.scale))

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
    from cadvision.analysis.labelling import cut_tiles
    from cadvision.io.writers.labels import write_labels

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
