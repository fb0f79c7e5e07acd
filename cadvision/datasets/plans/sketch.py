"""What has been drawn so far, before an office's habits turn it into a file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import shapely

from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.fabric import Fabric
from cadvision.datasets.plans.pen import Pen, Point
from cadvision.datasets.plans.regions import outline
from cadvision.structures.classes import FLOORPLANCAD

Item = tuple[str, Pen]
"""A class name, or the name of a kind of background, and its strokes. A thing is one symbol."""


@dataclass
class Sketch:
    """``groups`` holds items that were placed together, and so may share a block.

    ``solid`` holds the places in ``groups`` of the outlines of filled areas.
    """

    dice: Dice
    groups: list[list[Item]] = field(default_factory=list)
    fabric: Fabric = field(default_factory=Fabric)
    solid: set[int] = field(default_factory=set)
    _styles: dict[str, list[int]] = field(default_factory=dict)
    _made: dict[Any, Any] = field(default_factory=dict)

    def add(self, kind: str, pen: Pen) -> None:
        self.place([(kind, pen)])

    def fill(self, kind: str, shape: shapely.Geometry) -> None:
        if not shape.is_empty:
            self.solid.add(len(self.groups))
            self.add(kind, outline(shape))

    def place(
        self, items: Sequence[Item], x: float = 0, y: float = 0, angle: float = 0, sx: int = 1, sy: int = 1
    ) -> None:
        if drawn := moved([item for item in items if len(item[1].strokes)], x, y, angle, sx, sy):
            self.groups.append(drawn)

    def note_opening(self, start: Point, end: Point) -> None:
        """The last item fills a gap between these jambs. Its place among the items will be its symbol."""
        self.fabric.gaps.append((sum(map(len, self.groups)) - 1, start, end))

    def styled(self, family: Callable[..., Any], *sizes: Any) -> Any:
        """A member of a family, in one of the few styles that this sketch uses for it."""
        if family.__name__ not in self._styles:
            self._styles[family.__name__] = [
                self.dice.getrandbits(48) for _ in range(self.dice.randint(1, 4))
            ]
        key = (self.dice.choice(self._styles[family.__name__]), *sizes)
        if key not in self._made:
            self._made[key] = family(Dice(key[0]), *sizes)
        return self._made[key]


def moved(
    items: Sequence[Item], x: float = 0, y: float = 0, angle: float = 0, sx: int = 1, sy: int = 1
) -> list[Item]:
    return [(kind, Pen().put(pen, x, y, angle, sx, sy)) for kind, pen in items]


def label_of(kind: str) -> int:
    return FLOORPLANCAD.names.index(kind) if kind in FLOORPLANCAD.names else 0
