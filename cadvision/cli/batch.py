"""What the commands that work through many files share."""

import argparse
import gc
import os
import re
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from cadvision.cli import terminal
from cadvision.cli.inputs import nothing_to_read
from cadvision.errors import CadvisionError, UsageError
from cadvision.io.formats import chosen_formats
from cadvision.io.output_folder import OutputFolder
from cadvision.structures.units import METRES

Progress = Callable[[int, int], None]
"""Called with the steps done and the steps in all."""


def add_arguments(
    parser: argparse.ArgumentParser, model: str, formats: Collection[str], default_formats: Sequence[str]
) -> None:
    """Add ``inputs``, ``out``, ``formats`` (a tuple), ``model``, ``weights`` and ``device``."""

    def format_list(text: str) -> tuple[str, ...]:
        try:
            return chosen_formats(text, formats)
        except UsageError as error:
            raise argparse.ArgumentTypeError(error) from error

    add_paths(parser)
    parser.add_argument(
        "--formats",
        type=format_list,
        default=tuple(default_formats),
        metavar="LIST",
        help=f"any of {','.join(formats)} (default: {','.join(default_formats)})",
    )
    parser.add_argument("--model", default=model, help=f"a model's name or a config file (default: {model})")
    parser.add_argument("--weights", metavar="FILE", help="use these weights instead of the bundled ones")
    parser.add_argument("--device", default="cpu", help="a PyTorch device, such as cuda (default: cpu)")


def add_sheet_options(parser: argparse.ArgumentParser) -> None:
    """Add ``units``, ``pages`` (a set) and ``all_views``."""

    parser.add_argument(
        "--units",
        metavar="UNIT",
        help=f"{', '.join(METRES)}, a page's scale such as 1:100, or the metres in one drawing unit "
        "(default: inferred)",
    )
    add_pages(parser)
    parser.add_argument(
        "--all-views", action="store_true", help="take the whole sheet for one plan, sections and legends too"
    )


def add_pages(parser: argparse.ArgumentParser) -> None:
    def pages(text: str) -> set[int]:
        spans = [
            re.fullmatch(r" *([1-9][0-9]{0,4}) *(?:- *([0-9]{1,5}) *)?", part) for part in text.split(",")
        ]
        ranges = [range(int(span[1]), int(span[2] or span[1]) + 1) if span else () for span in spans]
        if not all(ranges):
            raise argparse.ArgumentTypeError(f"'{text}' is not a list of pages, such as 2,5-7.")
        return set(chain.from_iterable(ranges))

    parser.add_argument("--pages", type=pages, metavar="LIST", help="of a PDF or TIFF, such as 2,5-7")


def add_paths(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", type=Path, metavar="INPUT", help="files, or folders of them")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder for the results")


def output_folder(out: Path, inputs: Sequence[Path], reserved: Collection[str] = ()) -> OutputFolder:
    if os.path.isfile(out):
        raise UsageError(f"{out}: is a file. Give --out a folder.")
    return OutputFolder(out, reserved, inputs)


def explain_name(path: Path, name: str) -> None:
    if name != path.stem:
        terminal.fact(
            "note", f"named {name}, since a file for {path.stem} there is another input's or your own"
        )


@contextmanager
def starting_up() -> Iterator[None]:
    """Keep the garbage collector off what is loaded here. Walking PyTorch's objects costs a second a run."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def run_pages(
    paths: Sequence[Path], work: Callable[[Path, int, Progress], None], pages: Callable[[Path], Sequence[int]]
) -> list[str]:
    """Do every page that can be done, say why the others cannot, and return their names."""
    failed: list[str] = []
    attempts = 0
    for number, path in enumerate(paths, 1):
        numbers: Sequence[int] = ()
        with _going_on(path, path.name, failed):
            if os.path.isdir(path):
                raise nothing_to_read(path)
            numbers = pages(path)
        attempts += len(numbers) or 1
        for page in numbers:
            name = path.name + f", page {page}" * (len(numbers) > 1)
            title = name + f" ({number}/{len(paths)})" * (len(paths) > 1)
            with _going_on(path, name, failed), progress_bar(title) as progress:
                work(path, page, progress)
    if failed and attempts > 1:
        print(f"{len(failed)} of {attempts} inputs failed.", file=sys.stderr)
    return failed


@contextmanager
def _going_on(path: Path, name: str, failed: list[str]) -> Iterator[None]:
    try:
        yield
    except UsageError:
        raise
    except Exception as error:
        if not isinstance(error, CadvisionError) and not _is_out_of_memory(error):
            raise
        short = f"{path}: needs more memory than is free. Split it, or close other programs."
        message = f"error: {error if isinstance(error, CadvisionError) else short}"
        print(terminal.printable(message + f" ({name})" * (name != path.name)), file=sys.stderr)
        failed.append(name.encode(errors="replace").decode())


def _is_out_of_memory(error: Exception) -> bool:
    """PyTorch, OpenCV and GEOS each say so in words of their own."""
    words = (
        r"(?i)out of memory|(can't|cannot|failed to) allocate|not enough memory|insufficient memory|bad_alloc"
    )
    return isinstance(error, MemoryError) or bool(re.search(words, str(error)))


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """A bar on stderr, if that is a terminal. It leaves no trace, and ``print`` writes above it."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    import rich.console
    import rich.markup
    import rich.progress

    console = rich.console.Console(stderr=True, soft_wrap=True)
    with rich.progress.Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(rich.markup.escape(title), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
