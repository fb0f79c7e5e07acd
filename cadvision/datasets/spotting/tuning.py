"""A user's labelled drawings, with what keeps a model that learns from them from forgetting the rest."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from cadvision.datasets.spotting.floorplancad import FloorPlanCADDataset, find_svgs
from cadvision.datasets.spotting.generated import GeneratedPlans
from cadvision.errors import CadvisionError, UsageError
from cadvision.io.readers.svg import floorplancad, read_svg
from cadvision.registry import DATASETS
from cadvision.structures.classes import IGNORE, ClassTable
from cadvision.structures.drawing import Drawing

_TABLE = re.compile(rb'%s="[^"]*"' % floorplancad.CLASSES.encode())


@DATASETS.register_module()
class TuningDrawings(FloorPlanCADDataset):
    """A folder of labelled SVGs. Its classes are those of all its files, matched by name.

    Args:
        generated: The arguments of a ``GeneratedPlans``, from which ``share`` of the samples come instead.

    Attributes:
        teacher: Spots a drawing. Once it is set, ignored primitives take its answers.
    """

    def __init__(
        self, data_root: str, generated: dict[str, Any] | None = None, share: float = 0.0, **kwargs: Any
    ) -> None:
        if not 0 <= share < 1:
            raise UsageError(f"The share of generated plans is {share}. Give one from 0 to under 1.")
        super().__init__(data_root, **kwargs)
        self.classes = _all_classes(self.root)
        self._metainfo["classes"] = self.classes.to_plain()
        self.generated, self.share = GeneratedPlans(**generated) if generated else None, share
        self.teacher: Callable[[Drawing], Drawing] | None = None
        self._answers: dict[int, dict[str, np.ndarray]] = {}

    def labelled(self, index: int) -> Drawing:
        """A file as the user labelled it."""
        path = self.get_data_info(index)["path"]
        if (drawing := read_svg(path).drawing).metres_per_unit is None:
            raise CadvisionError(f"{path}: has no labels and no known scale. Move it out of the folder.")
        return in_classes(drawing, self.classes)

    def prepare_data(self, idx: int) -> Any:
        if self.generated and np.random.rand() < self.share:
            plan = self.generated[np.random.randint(len(self.generated))]
            return self.pipeline(plan | dict(drawing=in_classes(plan["drawing"], self.classes)))
        drawing = self.labelled(idx)
        if self.teacher and (silent := drawing.label == IGNORE).any():
            if idx not in self._answers:
                found = in_classes(self.teacher(drawing), self.classes)
                symbol = np.where(found.symbol < 0, -1, found.symbol + drawing.symbol.max() + 1)
                self._answers[idx] = dict(
                    label=np.where(silent, found.label, drawing.label),
                    symbol=np.where(silent, symbol, drawing.symbol),
                )
            drawing = drawing.replace(**self._answers[idx])
        return self.pipeline(dict(drawing=drawing, name=self.get_data_info(idx)["name"]))


def in_classes(drawing: Drawing, classes: ClassTable, lacking: int = IGNORE) -> Drawing:
    """With the labels of another table, by name. A class that it lacks gets the label ``lacking``."""
    labels = {name.casefold(): label for label, name in enumerate(classes.names)}
    table = np.array([*(labels.get(name.casefold(), lacking) for name in drawing.classes.names), IGNORE])
    label = table[drawing.label]
    symbol = np.where((label > 0) & classes.is_thing[label], drawing.symbol, -1)
    return drawing.replace(classes=classes, label=label, symbol=symbol)


def _all_classes(root: Path) -> ClassTable:
    """Corrections add classes to single drawings. One file is parsed for each distinct table."""
    examples: dict[bytes | None, Path] = {}
    for file in find_svgs(root):
        table = _TABLE.search((root / file).read_bytes())
        examples.setdefault(table and table[0], root / file)
    entries: dict[str, Any] = {}
    for path in examples.values():
        for entry in read_svg(path).drawing.classes.entries:
            if entries.setdefault(entry.name.casefold(), entry).thing != entry.thing:
                raise CadvisionError(
                    f"{path}: '{entry.name}' is a thing in some files and stuff in others. Label them alike."
                )
    return ClassTable(tuple(entries.values()))
