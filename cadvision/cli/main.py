"""The ``cadvision`` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

import cadvision
from cadvision.errors import CadvisionError, UsageError

COMMANDS = ("spot", "boundaries", "label", "generate", "download", "info", "models", "train", "test")


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="cadvision", description=cadvision.__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        import_module(f"cadvision.cli.{name}").add_parser(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The status is 1 if an input failed, 2 for wrong usage and 130 after Ctrl-C."""
    args = build_parser().parse_args(argv)
    try:
        return args.run(args)
    except CadvisionError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 130
    except BrokenPipeError:  # As under `| head`. Python would complain again on flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
