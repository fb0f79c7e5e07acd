"""A folder of labelled tiles, split into training and validation by what each drawing holds."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from cadvision.analysis.labelling import Labelled, apply_rules, cut_tiles
from cadvision.geometry.symbols import with_symbols
from cadvision.io.output_folder import OutputFolder
from cadvision.io.readers.rules import Rules
from cadvision.io.writers.labels import write_labels
from cadvision.structures.classes import BACKGROUND
from cadvision.structures.edits import fingerprint
from cadvision.structures.plan import Plan
from cadvision.visualization.picture import write_picture

TRAIN, VAL = SIDES = "train", "val"
VAL_SHARE = 0.2


def labelled_by_rules(plan: Plan, rules: Rules, model: Any) -> tuple[Plan, Labelled]:
    """The plan with the rules' labels in its plan views, and what the rules made of the whole sheet."""
    labelled = apply_rules(plan.drawing, rules, model)
    drawing = labelled.drawing
    label, symbol = (
        np.where(plan.counted, drawing.label, BACKGROUND),
        np.where(plan.counted, drawing.symbol, -1),
    )
    return with_symbols(plan.replace(drawing=drawing.replace(label=label, symbol=symbol))), labelled


class _Drawn(NamedTuple):
    """``lot`` is from 0 to 1, and depends on the geometry alone."""

    lot: float
    source: Path
    plan: Plan


class TrainingSet:
    """A drawing's side is drawn by lot, so copies go together and other files come and go without effect.

    What has been in ``val/`` stays there. If the lots leave a side empty, the nearest drawing goes to it.

    Attributes:
        written: The name, side and number of tiles of each drawing.
    """

    def __init__(self, folder: OutputFolder) -> None:
        self.folder = folder
        self.written: list[tuple[str, str, int]] = []
        self._sides: dict[float, str] = {}
        self._kept_out: set[float] = set()
        self._waiting: list[_Drawn] = []

    @property
    def empty_side(self) -> str | None:
        return next((side for side in SIDES if not any((self.folder.path / side).glob("*.svg"))), None)

    def add(self, source: Path, plan: Plan) -> None:
        """Writing waits until both sides have a drawing, or until ``finish``."""
        lot = int(fingerprint(plan.sheet.drawing)[:12], 16) / 16**12
        held_out = any(path.parent.name == VAL for path in self.folder.files_of(source, plan.sheet.page))
        self._sides[lot] = VAL if held_out or lot < VAL_SHARE else self._sides.get(lot, TRAIN)
        if held_out:
            self._kept_out.add(lot)
        self._waiting.append(_Drawn(lot, source, plan))
        if set(self._sides.values()) == set(SIDES):
            self.finish()

    def finish(self) -> None:
        sides, movable = set(self._sides.values()), set(self._sides) - self._kept_out
        if sides == {VAL} and movable:
            self._sides[max(movable)] = TRAIN
        elif sides == {TRAIN} and len(self._sides) > 1:
            self._sides[min(self._sides)] = VAL
        while self._waiting:
            lot, source, plan = self._waiting.pop(0)
            self._write(source, plan, self._sides[lot])

    def _write(self, source: Path, plan: Plan, side: str) -> None:
        drawing, page = plan.drawing, plan.sheet.page_suffix
        tiles = [
            tile
            for unit in np.unique(plan.units).tolist()
            for tile in cut_tiles(drawing.take(plan.units == unit).replace(metres_per_unit=unit))
        ]

        def files(name: str) -> list[str]:
            numbered = [f"{side}/{name}{page}.tile{number:04}.svg" for number in range(len(tiles))]
            return [*numbered, f"previews/{name}{page}.spotted.svg"]

        with self.folder.results(source, files, f"{side} {len(tiles)}", plan.sheet.page) as name:
            *paths, preview = (self.folder.path / file for file in files(name))
            for tile, path in zip(tiles, paths):
                write_labels(tile, path)
            write_picture(plan, preview)
        self.written.append((name + page, side, len(tiles)))
