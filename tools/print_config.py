#!/usr/bin/env python
"""Print a config with all that it inherits, as training would see it."""

import argparse

from cadvision.cli import experiment
from cadvision.cli.main import run_tool


def run(args: argparse.Namespace) -> int:
    print(experiment.read_config(args).pretty_text)
    return 0


parser = argparse.ArgumentParser(description=__doc__)
experiment.add_config_arguments(parser)
parser.set_defaults(run=run)

if __name__ == "__main__":
    raise SystemExit(run_tool(parser))
