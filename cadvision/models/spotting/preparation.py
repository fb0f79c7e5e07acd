"""Everything between a drawing and the network. It holds no weights, so a loader's workers can run it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cadvision.geometry.pose import centre_of, main_direction, rotation
from cadvision.geometry.tiling import touching
from cadvision.models.spotting.tiler import Tiler
from cadvision.structures.classes import ClassTable
from cadvision.structures.crop import Crop
from cadvision.structures.drawing import Drawing
from cadvision.structures.tile import Tile

_MANY_LAYERS = 100  # beyond this, with only a few primitives on each, they are objects and not trades
# Drawings are full of round figures. This keeps them off the borders of pixels, cells and tiles, where
# rounding errors would decide.
_OFF_GRID = np.array([0.0123456, 0.0165432])
_CENTRED_SHARE = 0.9  # of a cropped tile's tokens; the rest is room for the lines that only cross it
_LEAST_REACH = 40  # pixels, so that a batch norm at the coarsest stride sees more than one value


@dataclass(frozen=True)
class TiledSheet:
    """A placed drawing, and tiles whose rows are its own."""

    sheet: Drawing
    tiles: list[Tile]


@dataclass(frozen=True)
class Preparation:
    """See :class:`CADTransformer` for the attributes."""

    tiler: Tiler
    classes: ClassTable
    upright: bool
    max_tokens: int | None

    def __call__(self, sample: dict[str, Any]) -> dict[str, Any]:
        """Reads a training sample's ``inputs``, and writes ``tiled`` in its ``data_samples``."""
        sample["data_samples"].tiled = self.for_training(sample["inputs"])
        return sample

    def place(self, drawing: Drawing) -> Drawing:
        """In metres and, unless it is a crop, in a position that its geometry alone decides."""
        sheet = drawing.in_metres().replace(classes=self.classes)
        if len(np.unique(sheet.layer)) > max(_MANY_LAYERS, len(sheet) / 10):
            sheet = sheet.replace(layer=np.zeros_like(sheet.layer))
        if isinstance(sheet, Crop):
            return sheet
        if self.upright:
            sheet = sheet.transform(rotation(-main_direction(sheet)))
        core = self.tiler.size - 2 * self.tiler.margin
        centred = (sheet.vertices - centre_of(sheet, reach=5000.0)).round(7)
        return sheet.replace(vertices=centred + (core / 2 + _OFF_GRID))

    def whole(self, drawing: Drawing) -> TiledSheet:
        sheet = self.place(drawing)
        return TiledSheet(sheet, [self.tiler.tile(sheet, *window) for window in self.tiler.windows(sheet)])

    def for_training(self, drawing: Drawing) -> TiledSheet:
        """The whole drawing or, above ``max_tokens``, a random part of it."""
        tiled = self.whole(drawing)
        counts = np.array([len(tile.leader) for tile in tiled.tiles])
        if self.max_tokens is None or counts.sum() <= self.max_tokens:
            return tiled
        order = np.random.permutation(len(counts))
        tiles = [tiled.tiles[index] for index in order[counts[order].cumsum() <= self.max_tokens]]
        return TiledSheet(tiled.sheet, tiles or [self._part_of(tiled.tiles[order[0]], tiled.sheet)])

    def _part_of(self, tile: Tile, sheet: Drawing) -> Tile:
        """The square around a random token that holds about ``max_tokens`` primitives, and never more."""
        assert self.max_tokens
        places = tile.positions[tile.token]
        centre = places[np.random.randint(len(places))]
        distance = np.abs(places - centre).max(1)
        reach = np.sort(distance)[int(_CENTRED_SHARE * self.max_tokens)].clip(_LEAST_REACH * self.tiler.pixel)
        extent = np.array(tile.image.shape[1::-1]) * self.tiler.pixel
        window = (np.clip([centre - reach, centre + reach], 0, extent) + tile.origin).ravel()
        seen = touching(sheet.take(tile.rows), window)
        nearest = seen[np.argsort(distance[seen], kind="stable")[: self.max_tokens]]
        return self.tiler.tile(sheet, window, tile.rows[np.sort(nearest)])
