"""The ``cadvision`` command."""

import argparse
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from importlib import import_module
from typing import Any

import cadvision
from cadvision.cli.heap import keep_freed_memory
from cadvision.cli.imports import skip_sharded_training
from cadvision.cli.streams import LossyStream
from cadvision.errors import CadvisionError, UsageError

COMMANDS = ("spot", "boundaries", "label", "generate", "download", "info", "models", "train", "test", "score")


class _ShowVersion(argparse.Action):
    """Looks the version up only when asked, to keep start-up short."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"cadvision {version('cadvision')}")
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="cadvision", description=cadvision.__doc__)
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")
    for name in COMMANDS:
        import_module(f"cadvision.cli.{name}").add_parser(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status.

    That is 1 if an input failed or the report could not be written, 2 for wrong usage, 130 after Ctrl-C and
    143 after SIGTERM. A reader that leaves early, such as ``head``, changes nothing.
    """
    return run_tool(build_parser(), argv)


def run_tool(parser: argparse.ArgumentParser, argv: Sequence[str] | None = None) -> int:
    """As :func:`main`, for any parser whose arguments have a ``run``."""
    out = LossyStream(sys.stdout)
    with redirect_stdout(out), redirect_stderr(LossyStream(sys.stderr)):
        try:
            args = parser.parse_args(argv)
            if argv is None and vars(args).get("command") not in ("train", "test"):  # None: our own process
                skip_sharded_training()
            status = _run(args)
        finally:
            out.flush()
        if out.fault is None:
            return status
        print(f"error: standard output cannot be written ({out.fault.strerror}).", file=sys.stderr)
        return status or 1


def _run(args: argparse.Namespace) -> int:
    keep_freed_memory()
    if sys.platform == "darwin":  # MPS lacks embedding_bag before torch 2.10
        os.environ.setdefault("PYTORCH_ENABLE_MPS_FALLBACK", "1")
    try:
        with _unwinding_on_sigterm():
            return args.run(args)
    except CadvisionError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt as stop:
        print("interrupted", file=sys.stderr)
        return 128 + (signal.SIGTERM if isinstance(stop, _Terminated) else signal.SIGINT)


class _Terminated(KeyboardInterrupt):
    """SIGTERM arrived."""


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    """Let ``finally`` blocks remove their scratch files."""

    def unwind(*_: Any) -> None:
        # `timeout` signals both the process and its group, and the second must not cut the tidying short.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        raise _Terminated

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, unwind)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
