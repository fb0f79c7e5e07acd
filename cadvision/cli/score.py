"""``cadvision score``."""

import argparse
from pathlib import Path

from cadvision.errors import CadvisionError


def add_parser(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser("score", help="score any method's saved predictions by our metrics")
    parser.add_argument("predictions", type=Path, metavar="PREDICTIONS", help="a folder with a file a sample")
    parser.add_argument("--data-root", required=True, metavar="DIR", help="the data set, with its truth")
    parser.add_argument(
        "--config",
        help="whose test set and metrics to use (default: boundary_attention_lite if the data set has an "
        "images folder, and else cadtransformer_hrnet)",
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="write metrics.json and the plots here")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    if not args.predictions.is_dir():
        raise CadvisionError(f"{args.predictions}: is not a folder. Give the one that holds the predictions.")
    from cadvision.engine.config import load_config, require
    from cadvision.engine.overrides import set_data_root
    from cadvision.engine.scoring import score_predictions

    has_images = Path(args.data_root, "images").is_dir()
    cfg = load_config(args.config or ("boundary_attention_lite" if has_images else "cadtransformer_hrnet"))
    require(cfg, "model", "test_dataloader", "test_evaluator")
    set_data_root(cfg, args.data_root)
    for name, value in score_predictions(cfg, args.predictions, args.out).items():
        if isinstance(value, int | float):
            print(f"{name}: {value:.4f}")
    return 0
