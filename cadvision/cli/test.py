"""``cadvision test``, also run as ``tools/test.py``."""

import argparse

from cadvision.cli import experiment


def add_parser(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser("test", help="score a checkpoint on a config's test set")
    experiment.add_arguments(parser)
    parser.add_argument("checkpoint", help="a weights file, or the name of a model with bundled weights")
    parser.add_argument("--out", metavar="DIR", help="write metrics.json and every prediction here")
    parser.add_argument("--show-dir", metavar="DIR", help="draw the truth beside each prediction here")
    parser.add_argument("--tta", action="store_true", help="average over each sample's four mirror images")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from cadvision.engine.experiments import score_checkpoint

    cfg = experiment.configure(args, "test_cfg", "test_dataloader", "test_evaluator")
    if args.tta:
        cfg.model.tta = True
    score_checkpoint(cfg, args.checkpoint, args.out, args.show_dir)
    return 0
