"""From the files and folders that are named to the files that are read."""

import os
import sys
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain
from pathlib import Path

from cadvision.cli.terminal import printable
from cadvision.errors import CadvisionError
from cadvision.io.formats import BOUNDARY_ENDINGS
from cadvision.io.writers import SPOT_ENDINGS

_RESULT_ENDINGS = tuple(
    ending for ending in chain(*SPOT_ENDINGS.values(), *BOUNDARY_ENDINGS.values()) if ending.count(".") > 1
)
_MOST_NAMED = 4


def find_inputs(given: Sequence[Path], suffixes: Collection[str], deep: bool = False) -> list[Path]:
    """Each file once. What a folder holds besides is mentioned, and a folder with no input stays in the list.

    Args:
        suffixes: What to take from a folder, in lower case, such as ``.dxf``.
        deep: Whether to look into subfolders.
    """
    found: dict[Path, Path] = {}
    for path in given:
        for file in (_inputs_in(path, suffixes, deep) if os.path.isdir(path) else None) or [path]:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def nothing_to_read(folder: Path) -> CadvisionError:
    return CadvisionError(
        f"{folder}: holds no file that this command reads (found: {_kinds(_listing(folder, False))}). "
        "Name the subfolders, or name a file to learn how to convert it."
    )


def _inputs_in(folder: Path, suffixes: Collection[str], deep: bool) -> list[Path]:
    paths = _listing(folder, deep)
    taken = [p for p in paths if p.suffix.lower() in suffixes and p.is_file() and not _is_result(p)]
    if taken and (left := sorted(set(paths) - set(taken))):
        names = ", ".join(path.name + "/" * path.is_dir() for path in left[:_MOST_NAMED])
        what = names if len(left) <= _MOST_NAMED else _kinds(left)
        print(printable(f"note: {folder}: passed over {what}. Name a file to have it read."), file=sys.stderr)
    return taken


def _listing(folder: Path, deep: bool) -> list[Path]:
    paths = folder.rglob("[!.]*") if deep else folder.glob("[!.]*")
    return sorted(path for path in paths if not (deep and path.is_dir()))


def _is_result(path: Path) -> bool:
    return path.name.lower().endswith(_RESULT_ENDINGS)


def _kinds(paths: Sequence[Path]) -> str:
    kinds = Counter(
        "folder"
        if path.is_dir()
        else "earlier result"
        if _is_result(path)
        else path.suffix.lower() or "other"
        for path in paths
    )
    return ", ".join(f"{number:,} {kind}" for kind, number in kinds.most_common()) or "nothing"
