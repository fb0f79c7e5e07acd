"""What spotting returns."""

from collections.abc import Iterable
from pathlib import Path

from cadvision.errors import CadvisionError
from cadvision.io.formats import DEFAULT_SPOT_FORMATS, SPOT_ENDINGS, chosen_formats
from cadvision.io.spot_csv import write_symbols, write_totals
from cadvision.io.spot_json import write_json
from cadvision.io.takeoff import Symbol, Takeoff, Total
from cadvision.structures.drawing import Drawing
from cadvision.visualization.picture import write_picture
from cadvision.visualization.viewer import write_viewer


class SpotResult:
    """A drawing with its predicted labels.

    Attributes:
        drawing: In the file's coordinates, with its unit and the ``label``, ``symbol`` and ``score`` columns.
        source: The file that it was read from.
        unit_reason: How the unit was decided, in words that follow "unit: mm, ".
    """

    def __init__(self, drawing: Drawing, source: str | Path, unit_reason: str = "") -> None:
        self.drawing = drawing
        self.source = Path(source)
        self.unit_reason = unit_reason
        self._takeoff = Takeoff(drawing, self.source.name)

    def __repr__(self) -> str:
        return (
            f"SpotResult({self.source.name!r}, {len(self.drawing)} primitives, {len(self.symbols)} symbols)"
        )

    @property
    def symbols(self) -> list[Symbol]:
        """A dict for each symbol, as in the JSON file."""
        return self._takeoff.symbols

    @property
    def totals(self) -> list[Total]:
        return self._takeoff.totals

    def save(
        self, folder: str | Path, formats: str | Iterable[str] = DEFAULT_SPOT_FORMATS, name: str | None = None
    ) -> list[Path]:
        """Write each format's files and list them. ``name`` replaces the source's stem in theirs."""
        formats = chosen_formats(formats, SPOT_ENDINGS)
        stem = name or self.source.stem
        plan = {kind: [Path(folder, stem + ending) for ending in SPOT_ENDINGS[kind]] for kind in formats}
        written = [path for paths in plan.values() for path in paths]
        if self.source.resolve() in (path.resolve() for path in written):
            raise CadvisionError(f"{self.source}: would be overwritten by its result. Choose another name.")
        for kind, paths in plan.items():
            self._write(kind, *paths)
        return written

    def _write(self, kind: str, path: Path, *companion: Path) -> None:
        match kind:
            case "json":
                write_json(self._takeoff, path)
            case "svg":
                write_picture(self._takeoff, path)
            case "html":
                write_viewer(self._takeoff, path)
            case "csv":
                write_symbols(self._takeoff, path)
                write_totals([(self._takeoff.source, self.totals)], *companion)
            case "dxf":
                from cadvision.io.dxf.writer import write_dxf

                write_dxf(self._takeoff, path)
            case "labels":
                from cadvision.io.labels import write_labels

                write_labels(self.drawing, path)
            case "coco":
                from cadvision.io.coco import write_coco

                write_coco(self._takeoff, path, *companion)
