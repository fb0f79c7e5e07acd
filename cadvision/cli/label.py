"""``cadvision label``."""

import argparse
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from cadvision.cli import batch, terminal
from cadvision.cli.inputs import find_inputs
from cadvision.errors import CadvisionError
from cadvision.io.readers import DRAWING_SUFFIXES, page_numbers
from cadvision.structures.units import check_units

if TYPE_CHECKING:
    from cadvision.io.readers.rules import Rule
    from cadvision.structures.totals import Total


def add_parser(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser("label", help="turn your own layered drawings into training data")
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
    paths = find_inputs(args.inputs, DRAWING_SUFFIXES, deep=True)
    folder = batch.output_folder(args.out, paths)
    paths = [path for path in paths if not folder.holds(path)]

    with batch.starting_up():
        from cadvision.apis.spotting import SpottingInferencer
        from cadvision.apis.training_set import TrainingSet, labelled_by_rules
        from cadvision.cli import report
        from cadvision.io.readers.rules import read_rules
        from cadvision.structures.totals import add_up

        rules, inferencer = read_rules(args.rules), SpottingInferencer()
    used: set[Rule] = set()
    unmatched: Counter[str] = Counter()
    totals: list[Total] = []
    tiles = TrainingSet(folder)

    def work(path: Path, page: int, progress: batch.Progress) -> None:
        plan = inferencer(path, args.units, page=page, all_views=args.all_views, phases=["survey"]).plan
        if not plan.plans:
            report.survey(path, plan, "")
            return
        plan, labelled = labelled_by_rules(plan, rules, inferencer.model)
        if not (plan.drawing.label > 0).any():
            raise CadvisionError(f"{path}: no rule gives anything a class. `cadvision info` lists its names.")
        tiles.add(path, plan)
        used.update(labelled.used)
        drawing = labelled.drawing
        unmatched.update(drawing.layer_names[layer] for layer in drawing.layer[labelled.unmatched].tolist())
        totals.extend(plan.totals)
        report.survey(path, plan, f"{len(plan.symbols):,} symbols")

    failed = batch.run_pages(paths, work, lambda path: page_numbers(path, args.pages))
    tiles.finish()
    if totals:
        terminal.table(
            ["drawing", "for", "tiles"], [[name, side, f"{n:,}"] for name, side, n in tiles.written]
        )
        report.totals(add_up(totals))
        left = [[name, f"{count:,}"] for name, count in unmatched.most_common()]
        terminal.table(["layers with no rule, left as background", "primitives"], left)
        for rule in (rule for rule in (*rules.blocks, *rules.layers) if rule not in used):
            terminal.warn(f"{args.rules}: line {rule.line}: '{rule.pattern}' labelled nothing.")
        if missing := tiles.empty_side:
            terminal.warn(f"no drawing is left for {missing}/. Label more drawings.")
        print()
        terminal.heading(f"Check the pictures in {args.out / 'previews'}, then run:")
        terminal.heading(f"  cadvision train cadtransformer_finetune --data-root {args.out}")
    return int(bool(failed))
