"""What boundary finding returns."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cadvision.io.files import whole_file
from cadvision.io.formats import BOUNDARY_ENDINGS, chosen_formats
from cadvision.io.output_folder import OutputFolder
from cadvision.io.readers.image.levels import stretched
from cadvision.io.writers.curves import write_curves_dxf, write_curves_svg
from cadvision.io.writers.png import write_png
from cadvision.models.boundaries import BoundaryAttention
from cadvision.ops.field_maps import FieldMaps
from cadvision.structures.curves import Curves
from cadvision.structures.junction_field import JunctionField

WHITE_DISTANCE = 16  # pixels
WHITE_DEVIATION = 0.5  # the most that values between 0 and 1 can have
NARROWEST_VISIBLE = 0.25  # of black to white; 12 bits in 16 fill a sixteenth at most


class Original(NamedTuple):
    """What the results take from the input besides its field.

    Attributes:
        source: The file, or ``image`` for an array.
        page, pages: This page's number, from 1, and how many the file has.
        deep: Whether it has over 8 bits.
        range: Its lowest and highest value, outliers aside.
        outliers: The rows and columns of hot pixels and the like, whose ``colors`` the network did not see.
    """

    source: Path
    page: int
    pages: int
    deep: bool
    range: tuple[float, float]
    outliers: tuple[np.ndarray, ...]
    colors: np.ndarray


@dataclass(frozen=True, eq=False, repr=False)
class BoundaryResult:
    """One image's junction field and what follows from it.

    Maps are float32 arrays, ``scale`` times the input's size. Each is rendered when it is first asked for.
    """

    name: str
    scale: int
    _maps: FieldMaps
    _model: BoundaryAttention
    _original: Original
    warnings: Sequence[str] = ()

    @property
    def field(self) -> JunctionField:
        """Its first patch is centred on the image's first pixel."""
        return replace(self._maps.fields[0], origin=(0, 0))

    @cached_property
    def boundaries(self) -> np.ndarray:
        """H×W confidence from 0 to 1, on lines one pixel thin."""
        return self._maps.ridges(self.scale).image()

    @cached_property
    def smooth(self) -> np.ndarray:
        """H×W×3 RGB, smoothed up to the boundaries but not across them."""
        height, width = self._maps.shape
        rows, columns = self._original.outliers
        cells = self._maps.smooth(self.scale).reshape(height, self.scale, width, self.scale, 3)
        cells[rows, :, columns] = self._original.colors[:, None, None]
        return cells.reshape(height * self.scale, width * self.scale, 3)

    @property
    def smooth_range(self) -> tuple[float, float]:
        """The values of ``smooth`` that are black and white in its PNG file."""
        low, high = self._original.range
        return (low, high) if self._original.deep and 0 < high - low < NARROWEST_VISIBLE else (0.0, 1.0)

    @cached_property
    def distance(self) -> np.ndarray:
        """H×W input pixels to the nearest boundary. Beyond a patch's radius it only says "far"."""
        return self._maps.distance(self.scale)

    @cached_property
    def disagreement(self) -> np.ndarray:
        """H×W variance of the boundary among the patches over each pixel."""
        return self._maps.disagreement(self.scale)

    @cached_property
    def curves(self) -> Curves:
        """Sub-pixel polylines, corners and junctions in input pixels, whatever the scale."""
        from cadvision.tracing.polylines import trace  # SciPy and Shapely are slow to import

        return trace(self._maps.ridges(calm=True))

    def save(
        self, folder: str | Path, formats: Sequence[str] | str = "png", name: str | None = None
    ) -> list[Path]:
        """Write any of png, npz, svg, dxf, maps and field, and return the files.

        Only what was written for the same source is replaced. Otherwise the name gets a number.
        """
        return self.save_into(OutputFolder(folder), chosen_formats(formats, BOUNDARY_ENDINGS), name)[1]

    def save_into(
        self, folder: OutputFolder, kinds: Iterable[str], name: str | None = None
    ) -> tuple[str, list[Path]]:
        """Write the files, and return their name and their paths."""
        writers: dict[str, Callable[[Path], None]] = {
            ".boundaries.png": lambda path: write_png(path, self.boundaries),
            ".smooth.png": self._write_smooth,
            ".npz": self._write_npz,
            ".boundaries.svg": lambda path: write_curves_svg(path, self.curves, self._maps.shape, self.scale),
            ".boundaries.dxf": lambda path: write_curves_dxf(path, self.curves, self._maps.shape),
            ".distance.png": lambda path: write_png(path, self.distance / WHITE_DISTANCE),
            ".disagreement.png": lambda path: write_png(path, np.sqrt(self.disagreement) / WHITE_DEVIATION),
            ".field.png": self._draw_field,
            ".interpolation.png": self._draw_interpolation,
        }
        source, page, pages = self._original[:3]
        endings = [ending for kind in kinds for ending in BOUNDARY_ENDINGS[kind]]

        def files(name: str) -> list[str]:
            return [name + f".p{page}" * (pages > 1) + ending for ending in endings]

        answer = f"{self.scale} {zlib.crc32(self.field.junctions.cpu().numpy().tobytes())}"
        with folder.results(source, files, answer, page, name) as name:
            for ending, file in zip(endings, files(name)):
                writers[ending](folder.path / file)
        return name, [folder.path / file for file in files(name)]

    def _write_smooth(self, path: Path) -> None:
        write_png(path, stretched(self.smooth, *self.smooth_range), self._original.deep)

    def _write_npz(self, path: Path) -> None:
        field = self.field
        assert field.windows is not None
        with whole_file(path) as scratch:
            np.savez(
                scratch,
                junctions=field.junctions[0].cpu().numpy(),
                windows=field.windows[0].cpu().numpy(),
                stride=field.stride,
                origin=field.origin,
                patch_size=field.grid.size,
                window_sizes=field.grid.window_sizes,
                scale=self.scale,
                smooth_range=self.smooth_range,
                boundaries=self.boundaries,
                distance=self.distance,
                disagreement=self.disagreement,
            )

    def _draw_field(self, path: Path) -> None:
        from cadvision.visualization.junction_field import draw_field  # Matplotlib is slow to import

        draw_field(self._model, self._maps.padded, path)

    def _draw_interpolation(self, path: Path) -> None:
        from cadvision.visualization.junction_field import draw_interpolation

        draw_interpolation(self._model, self._maps.padded, path)
