"""One drawing on its way onto a sheet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import shapely

from cadvision.datasets.plans.pen import Pen, drawing_of_strokes
from cadvision.structures.building import Opening, Room, Wall
from cadvision.structures.drawing import Drawing
from cadvision.structures.sheet import Dimension, Text
from cadvision.structures.view import OTHER


@dataclass(frozen=True, eq=False)
class Figure:
    """Everything that moves with a view.

    Attributes:
        body: The area of the thing that is drawn, without the axes, dimensions and ground around it.
        kind: That of its view; None for frames and marks that are in no view.
        what: What it shows, which chooses its title.
        enlarged: How many times larger it is drawn than the sheet's scale would have it.
        to_scale: Whether it shows a building at all, as a table does not.
    """

    drawing: Drawing
    body: shapely.Geometry
    kind: str | None = OTHER
    what: str = ""
    title: str = ""
    enlarged: float = 1.0
    to_scale: bool = False
    texts: Sequence[Text] = ()
    dimensions: Sequence[Dimension] = ()
    walls: Sequence[Wall] = ()
    openings: Sequence[Opening] = ()
    rooms: Sequence[Room] = ()

    @classmethod
    def drawn(cls, body: Pen, around: Pen | None = None, **fields: Any) -> Self:
        drawing = drawing_of(body)
        hull = shapely.convex_hull(shapely.multipoints(drawing.ends.reshape(-1, 2))).buffer(0.1, quad_segs=1)
        return cls(drawing, hull, **fields).plus(around or Pen())

    def replace(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def plus(self, pen: Pen, texts: Sequence[Text] = (), dimensions: Sequence[Dimension] = ()) -> Self:
        """With more background and lettering."""
        return self.replace(
            drawing=Drawing.concatenate([self.drawing, drawing_of(pen)]),
            texts=[*self.texts, *texts],
            dimensions=[*self.dimensions, *dimensions],
        )

    def moved(self, matrix: np.ndarray, shift: Any = (0.0, 0.0)) -> Self:
        """Under a similarity. Measures in metres stay as they are."""

        def to(points: Any) -> Any:
            return np.asarray(points) @ matrix.T + shift

        def lettered(text: Text) -> Text:
            x, y = matrix @ (np.cos(text.angle), np.sin(text.angle))
            size, angle = text.height * np.hypot(x, y), np.arctan2(y, x)
            return text._replace(centre=tuple(to(text.centre)), height=float(size), angle=float(angle))

        return self.replace(
            drawing=self.drawing.transform(matrix, shift),
            body=shapely.transform(self.body, to),
            texts=list(map(lettered, self.texts)),
            dimensions=[Dimension(d.text, tuple(to(d.start)), tuple(to(d.end))) for d in self.dimensions],
            walls=[replace(wall, points=to(wall.points)) for wall in self.walls],
            openings=[replace(opening, jambs=to(opening.jambs)) for opening in self.openings],
            rooms=[replace(r, polygon=to(r.polygon), holes=list(map(to, r.holes))) for r in self.rooms],
        )


def drawing_of(pen: Pen) -> Drawing:
    """A pen's strokes as background."""
    return drawing_of_strokes(pen.strokes, metres_per_unit=1.0)
