"""Finding a sample's prediction."""

from collections.abc import Sequence
from pathlib import Path

from cadvision.errors import CadvisionError


def first_file(stem: Path, endings: Sequence[str]) -> Path:
    paths = [Path(f"{stem}{ending}") for ending in endings]
    if found := next(filter(Path.is_file, paths), None):
        return found
    raise CadvisionError(
        f"{stem.parent}: holds no prediction for {stem.name}. Add one of "
        f"{', '.join(path.name for path in paths)}; leaving a sample out would change the scores."
    )
