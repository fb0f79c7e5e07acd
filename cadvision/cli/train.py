"""``cadvision train``, also run as ``tools/train.py``."""

import argparse

from cadvision.cli import experiment
from cadvision.errors import UsageError


def add_parser(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser("train", help="train a model from a config")
    experiment.add_arguments(parser)
    parser.add_argument(
        "--resume", action="store_true", help="go on from the last checkpoint in the work folder"
    )
    parser.add_argument("--amp", action="store_true", help="compute in bf16")
    parser.add_argument(
        "--max-iters", type=int, metavar="N", help="train for N steps, scaling the schedule to fit"
    )
    parser.add_argument("--from-scratch", action="store_true", help="load no pretrained weights")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    if args.max_iters is not None and args.max_iters < 1:
        raise UsageError("--max-iters must be at least 1.")
    from cadvision.engine.experiments import train
    from cadvision.engine.overrides import drop_pretrained, set_max_iters

    cfg = experiment.configure(args, "train_cfg", "train_dataloader", "optim_wrapper")
    if args.resume:
        cfg.resume = True
    if args.amp:
        cfg.optim_wrapper.type = "Bf16OptimWrapper"
    if args.max_iters:
        set_max_iters(cfg, args.max_iters)
    if args.from_scratch:
        drop_pretrained(cfg)
    train(cfg)
    return 0
