"""What a reader finds on one page or in one model space. Positions are in the drawing's coordinates."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from cadvision.structures.drawing import Drawing

Point = tuple[float, float]
Box = tuple[float, float, float, float]
"""``(x0, y0, x1, y1)``, with the lesser values first."""


class Text(NamedTuple):
    """One line of lettering, as it reads: without formatting codes.

    Attributes:
        centre: The middle of the line, estimated where the file gives no font metrics.
        height: Of a capital letter.
        angle: The direction of reading, in radians from +x towards +y.
        insert: The block instance that holds it, as in ``Drawing.insert``.
        tag: An attribute's name, such as ``DOOR_NO``; empty for plain text.
    """

    text: str
    centre: Point
    height: float
    angle: float = 0.0
    layer: int = 0
    insert: int = -1
    tag: str = ""


class Dimension(NamedTuple):
    """A linear dimension that the file holds as one. An exploded one is just lines and a ``Text``.

    Attributes:
        text: As it is printed, such as ``2.60`` or ``8'-6"``.
        start, end: The ends of the dimension line, so the length that is measured lies between them.
    """

    text: str
    start: Point
    end: Point

    @property
    def length(self) -> float:
        return math.dist(self.start, self.end)


class Viewport(NamedTuple):
    """A part of a page that shows a CAD model, with the model's units (whatever they are) in one of ours."""

    box: Box
    model_units: float


@dataclass(frozen=True)
class Paper:
    """The page or picture that a sheet lies on. Unlike a model space, it may be at any scale.

    Attributes:
        box: Its edges.
        metres_per_unit: Of paper, not of building; None where the file gives no physical size.
        render: Gives the page as it looks, covering ``box``, as H×W×3 bytes with no side over the argument.
        lettering: Reads lettering that is strokes or pixels and so is not among the sheet's ``texts``.
            That takes seconds, so it is called only for a page that holds a plan.
        path: The PDF that it is a page of.
        skew: How far a scan is turned from upright, in radians from +x towards +y.
    """

    box: Box
    metres_per_unit: float | None = None
    viewports: Sequence[Viewport] = ()
    render: Callable[[int], np.ndarray] | None = None
    lettering: Callable[[], Sequence[Text]] | None = None
    path: Path | None = None
    skew: float = 0.0


@dataclass(frozen=True, eq=False)
class Sheet:
    """What the file holds and claims, before anything is inferred from it.

    Attributes:
        drawing: Its ``metres_per_unit`` is set only where the format fixes it, as FloorPlanCAD's does.
        header_unit: The metres in one unit according to a CAD file's header, which is often wrong.
        paper: None for a model space.
        page, pages: This page's number, from 1, and how many the file has.
        skipped: Counts of what the reader left out, by kind.
        warnings: What the reader wants the user to know.
    """

    drawing: Drawing
    texts: Sequence[Text] = ()
    dimensions: Sequence[Dimension] = ()
    header_unit: float | None = None
    paper: Paper | None = None
    page: int = 1
    pages: int = 1
    skipped: Mapping[str, int] = field(default_factory=dict)
    warnings: Sequence[str] = ()

    @property
    def paper_unit(self) -> float | None:
        """The metres of paper in one unit, where that is known."""
        return self.paper.metres_per_unit if self.paper else None

    @property
    def page_suffix(self) -> str:
        """What follows the name in this page's results."""
        return f".p{self.page}" if self.pages > 1 else ""

    def replace(self, **changes: Any) -> Self:
        return replace(self, **changes)
