"""``cadvision models``."""

import argparse


def add_parser(commands: argparse._SubParsersAction) -> None:
    commands.add_parser("models", help="list the models, their weights and scores").set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from cadvision.engine.catalog import describe_scores, describe_training, read_metafile

    for name, entry in read_metafile().items():
        print(f"{name}\n  {entry['task']}, {entry['summary']}")
        if "compute" in entry:
            print(
                f"  bundled weights: {describe_training(entry)}\n  held-out scores: {describe_scores(entry)}"
            )
        else:
            print(f"  no bundled weights: train it on {entry['data']} with `cadvision train {name}`")
    return 0
