"""What spotting returns."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from pkgutil import resolve_name

from cadvision.errors import CadvisionError
from cadvision.io.formats import chosen_formats
from cadvision.io.writers import DEFAULT_SPOT_FORMATS, SPOT_FORMATS
from cadvision.structures.drawing import Drawing
from cadvision.structures.plan import Plan
from cadvision.structures.scale import Scale
from cadvision.structures.symbols import Symbol
from cadvision.structures.totals import Total
from cadvision.structures.view import View


class SpotResult:
    """A ``plan``, the file that it was read from, and the way to save it."""

    def __init__(self, plan: Plan, source: str | Path) -> None:
        self.plan, self.source = plan, Path(source)

    def __repr__(self) -> str:
        return (
            f"SpotResult({self.source.name!r}, {len(self.drawing)} primitives, {len(self.symbols)} symbols)"
        )

    @property
    def drawing(self) -> Drawing:
        """In the file's coordinates, with its unit and the ``label``, ``symbol`` and ``score`` columns."""
        return self.plan.drawing

    @property
    def symbols(self) -> Sequence[Symbol]:
        """A dict for each symbol, as in the JSON file."""
        return self.plan.symbols

    @property
    def totals(self) -> list[Total]:
        return self.plan.totals

    @property
    def scale(self) -> Scale:
        return self.plan.scale

    @property
    def views(self) -> Sequence[View]:
        return self.plan.views

    @property
    def warnings(self) -> list[str]:
        return self.plan.warnings

    def save(
        self, folder: str | Path, formats: str | Iterable[str] = DEFAULT_SPOT_FORMATS, name: str | None = None
    ) -> list[Path]:
        """Write each format's files and list them. ``name`` replaces the source's stem in theirs."""
        sheet = self.plan.sheet
        stem = (name or self.source.stem) + (f".p{sheet.page}" if sheet.pages > 1 else "")
        chosen = [SPOT_FORMATS[kind] for kind in chosen_formats(formats, SPOT_FORMATS)]
        files = {row.writer: [Path(folder, stem + ending) for ending in row.endings] for row in chosen}
        written = [path for paths in files.values() for path in paths]
        if self.source.resolve() in (path.resolve() for path in written):
            raise CadvisionError(f"{self.source}: would be overwritten by its result. Choose another name.")
        for writer, paths in files.items():
            resolve_name(writer)(self.plan, *paths)
        return written
