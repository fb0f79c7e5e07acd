"""What spotting returns."""

import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from pkgutil import resolve_name

from cadvision.io.formats import chosen_formats
from cadvision.io.output_folder import OutputFolder
from cadvision.io.writers import DEFAULT_SPOT_FORMATS, JOINT_NAMES, SPOT_FORMATS, Format, write_joint
from cadvision.structures.drawing import Drawing
from cadvision.structures.plan import Plan
from cadvision.structures.scale import Scale
from cadvision.structures.summary import Summary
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
        """Write each format's files and list them. ``name`` replaces the source's stem in theirs.

        Only what was written for the same source is replaced. Otherwise the name gets a number.
        """
        kinds, out = chosen_formats(formats, SPOT_FORMATS), OutputFolder(folder, JOINT_NAMES)
        _, written = self.save_into(out, kinds, name)
        return written + write_joint(
            kinds, [Summary.of(self.plan)], [], out, [self.source / (name or "")], []
        )

    def save_into(
        self, folder: OutputFolder, kinds: Iterable[str], name: str | None = None
    ) -> tuple[str, list[Path]]:
        """Write the files that are this sheet's alone, and return their name and their paths."""
        rows, sheet = [SPOT_FORMATS[kind] for kind in kinds if SPOT_FORMATS[kind].endings], self.plan.sheet

        def files(name: str, rows: Iterable[Format] = rows) -> list[str]:
            return [name + sheet.page_suffix + ending for row in rows for ending in row.endings]

        with folder.results(self.source, files, self._answer(), sheet.page, name) as name:
            for row in rows:
                resolve_name(row.writer)(self.plan, *(folder.path / file for file in files(name, [row])))
        return name, [folder.path / file for file in files(name)]

    def _answer(self) -> str:
        labels = zlib.crc32(self.drawing.symbol.tobytes(), zlib.crc32(self.drawing.label.tobytes()))
        views = [(view.kind, self.plan.scale_of(view).metres_per_unit) for view in self.views]
        return repr((labels, views, [room.name for room in self.plan.rooms]))
