"""``cadvision download``."""

import argparse
from pathlib import Path


def add_parser(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser("download", help="fetch and unpack a data set")
    parser.add_argument("dataset", choices=["floorplancad"])
    parser.add_argument(
        "--out", type=Path, default=Path("data/floorplancad"), metavar="DIR", help="default: %(default)s"
    )
    parser.add_argument(
        "--mirror", metavar="URL", help="fetch URL/train.zip, val.zip and test.zip, not Google Drive's"
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from cadvision.datasets.download import DRIVE_IDS, LICENCE, download_split

    print(LICENCE, flush=True)
    for split in DRIVE_IDS:
        count = download_split(split, args.out, args.mirror)
        print(f"{args.out / split}: {count:,} drawings", flush=True)
    return 0
