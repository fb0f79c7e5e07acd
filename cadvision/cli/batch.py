"""What the commands that work through many files share."""

import argparse
import gc
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from cadvision.errors import CadvisionError, UsageError
from cadvision.io.formats import chosen_formats
from cadvision.structures.units import METRES

Progress = Callable[[int, int], None]
"""Called with the steps done and the steps in all."""


class Job(NamedTuple):
    """An input, and the stem of its results."""

    path: Path
    name: str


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
    """Add ``units`` and ``pages`` (a set)."""

    def pages(text: str) -> set[int]:
        spans = [
            re.fullmatch(r" *([1-9][0-9]{0,4}) *(?:- *([0-9]{1,5}) *)?", part) for part in text.split(",")
        ]
        ranges = [range(int(span[1]), int(span[2] or span[1]) + 1) if span else () for span in spans]
        if not all(ranges):
            raise argparse.ArgumentTypeError(f"'{text}' is not a list of pages, such as 2,5-7.")
        return set(chain.from_iterable(ranges))

    parser.add_argument(
        "--units",
        metavar="UNIT",
        help=f"{', '.join(METRES)}, a page's scale such as 1:100, or the metres in one drawing unit "
        "(default: inferred)",
    )
    parser.add_argument("--pages", type=pages, metavar="LIST", help="of a PDF or TIFF, such as 2,5-7")


def add_paths(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", type=Path, metavar="INPUT", help="files, or folders of them")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder for the results")


def find_jobs(
    inputs: Sequence[Path],
    suffixes: Collection[str],
    out: Path,
    endings: Collection[str],
    deep: bool = False,
    reserved: Collection[str] = (),
) -> list[Job]:
    """List the files and name their results, so that none overwrites an input or another result.

    Args:
        suffixes: What to take from a folder, in lower case, such as ``.dxf``.
        endings: What the command may add to a name, such as ``.spotted.svg``.
        deep: Whether to look into subfolders.
        reserved: Other files that the command writes, in lower case.
    """
    if os.path.isfile(out):
        raise UsageError(f"{out}: is a file. Give --out a folder.")
    out = out.resolve()
    files: dict[Path, Path] = {}
    for given in inputs:
        found = files_in(given, suffixes, deep)
        fresh = [f for f in found if not (f.name.endswith(tuple(endings)) and f.parent.resolve() == out)]
        for path in fresh or [given]:
            files.setdefault(path.resolve(), path)

    # Compared without case, as on Windows and macOS.
    taken = {path.name.casefold() for path in files if path.parent == out} | set(reserved)
    stems = Counter(path.stem.casefold() for path in files.values())
    names = {}
    for path in sorted(files.values(), key=lambda path: stems[path.stem.casefold()] > 1):
        for name in chain([path.stem], (f"{path.stem}-{number}" for number in count(2))):
            results = {f"{name}{ending}".casefold() for ending in endings}
            if not results & taken:
                taken |= results
                names[path] = name
                break
    return [Job(path, names[path]) for path in files.values()]


def files_in(folder: Path, suffixes: Collection[str], deep: bool = False) -> list[Path]:
    """Empty for anything but a folder."""
    if not os.path.isdir(folder):
        return []
    paths = sorted(folder.rglob("*") if deep else folder.glob("*"))
    return [p for p in paths if p.suffix.lower() in suffixes and not p.name.startswith(".") and p.is_file()]


def _nothing_to_read(folder: Path) -> CadvisionError:
    kinds = Counter("folder" if p.is_dir() else p.suffix.lower() or "other" for p in folder.glob("[!.]*"))
    found = ", ".join(f"{number:,} {kind}" for kind, number in kinds.most_common(5)) or "nothing"
    return CadvisionError(
        f"{folder}: holds no file that this command reads (found: {found}). "
        "Name the subfolders, or name a file to learn how to convert it."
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


def run_jobs(jobs: Sequence[Job], work: Callable[[Job, Progress], None]) -> int:
    """Do every job that can be done, name those that cannot, and return the exit status."""
    failures = 0
    for number, job in enumerate(jobs, 1):
        try:
            if os.path.isdir(job.path):
                raise _nothing_to_read(job.path)
            title = job.path.name + (f" ({number}/{len(jobs)})" if len(jobs) > 1 else "")
            with progress_bar(title) as progress:
                work(job, progress)
        except UsageError:
            raise
        except (CadvisionError, MemoryError) as error:
            short = f"{job.path}: needs more memory than is free. Split it, or close other programs."
            print(f"error: {short if isinstance(error, MemoryError) else error}", file=sys.stderr)
            failures += 1
    if failures and len(jobs) > 1:
        print(f"{failures} of {len(jobs)} inputs failed.", file=sys.stderr)
    return int(failures > 0)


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
