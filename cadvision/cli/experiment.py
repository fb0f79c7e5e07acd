"""What ``train``, ``test`` and the tools share."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

from cadvision.errors import UsageError

if TYPE_CHECKING:
    from mmengine.config import Config


def add_config_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("config", help="a config file, or the name of a model")
    parser.add_argument("--data-root", metavar="DIR", help="read the data from this folder")
    parser.add_argument(
        "--cfg-options",
        nargs="+",
        action="extend",
        default=[],
        metavar="KEY=VALUE",
        help="override the config, as in train_dataloader.batch_size=4",
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    parser.add_argument(
        "--work-dir", metavar="DIR", help="for logs and checkpoints (default: work_dirs/CONFIG)"
    )
    parser.add_argument("--device", help="a PyTorch device (default: cuda if there is one, and else cpu)")
    parser.add_argument(
        "--launcher",
        choices=["none", "pytorch", "slurm", "mpi"],
        default="none",
        help="pytorch under torchrun",
    )


def read_config(args: argparse.Namespace) -> "Config":
    from cadvision.engine.config import load_config, require
    from cadvision.engine.overrides import merge_options, set_data_root

    cfg = load_config(args.config)
    if args.data_root:
        require(cfg, "model")
        set_data_root(cfg, args.data_root)
    merge_options(cfg, args.cfg_options)
    return cfg


def configure(args: argparse.Namespace, *needed: str) -> "Config":
    from cadvision.engine.config import require

    if args.launcher == "pytorch" and "RANK" not in os.environ:
        raise UsageError("--launcher pytorch needs torchrun. Use tools/dist_train.sh or tools/dist_test.sh.")
    cfg = read_config(args)
    require(cfg, "model", *needed)
    cfg.device = args.device or cfg.get("device")
    cfg.launcher = args.launcher
    cfg.work_dir = args.work_dir or cfg.get("work_dir") or str(Path("work_dirs", Path(cfg.filename).stem))
    return cfg
