"""What was found, drawn over the sheet."""

from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from reportlab.pdfgen.canvas import Canvas

from cadvision.io.writers.markup import rows_as_text
from cadvision.io.writers.text import Wording
from cadvision.structures.classes import BACKGROUND
from cadvision.structures.plan import Plan
from cadvision.structures.ragged import groups, offsets_of
from cadvision.structures.summary import is_imperial
from cadvision.visualization.legend import (
    IGNORED_COLOUR,
    LEFT_OUT_COLOUR,
    OPENING_COLOUR,
    ROOM_COLOUR,
    WALL_COLOUR,
)
from cadvision.visualization.pdf.fonts import width_of, write

_STROKE_METRES, _LETTER_METRES = 0.025, 0.26
_TINT = 0.13


class Marks:
    """Drawing coordinates times ``stretch``, plus ``shift``, are points on the canvas."""

    def __init__(self, canvas: Canvas, plan: Plan, stretch: np.ndarray, shift: np.ndarray) -> None:
        self.canvas, self.plan, self.stretch, self.shift = canvas, plan, stretch, shift
        per_metre = stretch[0] / plan.metres_per_unit
        self.stroke = float(np.clip(_STROKE_METRES * per_metre, 0.1, 1.5))
        self.letter = float(np.clip(_LETTER_METRES * per_metre, 1.5, 14))

    def draw(self, background: bool) -> None:
        """``background`` is whether to draw the lines without a class too, for want of a page under them."""
        plan = self.plan
        self.canvas.setLineJoin(1)
        for room in plan.rooms:
            self._paint([room.polygon, *room.holes], ROOM_COLOUR, "f*", opacity=_TINT / 2)
        self._primitives(background)
        self._paint([wall.points for wall in plan.walls], WALL_COLOUR, "S", 1.5 * self.stroke, 0.8)
        self._paint([opening.jambs for opening in plan.openings], OPENING_COLOUR, "S", 3 * self.stroke)
        self._views_left_out()
        self._room_names()

    def _primitives(self, background: bool) -> None:
        drawing, found = self.plan.flat, self.plan.footprints
        colours = [*(entry.colour for entry in drawing.classes.entries), IGNORED_COLOUR]
        for rows in groups(drawing.label):
            label = drawing.label[rows[0]]
            if background or label != BACKGROUND:
                self._paint(
                    list(found.corners[drawing.label[found.first] == label]), colours[label], "f", 0, _TINT
                )
                part, thinner = drawing.take(rows), 0.6 if label == BACKGROUND else 1
                self._path(part.vertices, part.offsets, colours[label], "S", thinner * self.stroke, 1)

    def _views_left_out(self) -> None:
        for view in self.plan.views:
            if not view.is_plan:
                ring = shapely.get_coordinates(shapely.box(*view.box))
                self._paint([ring], LEFT_OUT_COLOUR, "f", opacity=_TINT)
                self._paint([ring], LEFT_OUT_COLOUR, "S", self.stroke)
                corners = self._placed(ring)
                x, y = corners[:, 0].min() + self.letter / 2, corners[:, 1].max() - 1.3 * self.letter
                self.canvas.setFillColor(LEFT_OUT_COLOUR)
                write(self.canvas, f"Not counted: {view.name}", x, y, self.letter, bold=True)

    def _room_names(self) -> None:
        say = Wording(is_imperial(self.plan))
        for room in self.plan.rooms:
            area = shapely.Polygon(self._placed(room.polygon), [self._placed(hole) for hole in room.holes])
            (x, y), edge = shapely.get_coordinates(shapely.maximum_inscribed_circle(area))
            lines = room.title, say.area(room.area_m2)
            widest = max(width_of(line, 1, bold=True) for line in lines)
            size = float(np.clip(2 * np.hypot(*(edge - (x, y))) / widest, self.letter / 2, self.letter))
            self.canvas.setFillColor("#ffffff", alpha=0.8)
            self.canvas.rect(
                x - size * (widest + 0.4) / 2, y - 1.3 * size, size * (widest + 0.4), 2.6 * size, 0, 1
            )
            self.canvas.setFillColor(ROOM_COLOUR, alpha=1)
            for line, rise in zip(lines, (0.2, -0.95)):
                write(self.canvas, line, x, y + rise * size, size, align=0.5, bold=True)

    def _placed(self, points: Any) -> np.ndarray:
        return np.asarray(points) * self.stretch + self.shift

    def _paint(
        self, chains: list[np.ndarray], colour: str, operator: str, width: float = 0, opacity: float = 1
    ) -> None:
        if chains:
            offsets = offsets_of(np.array([len(chain) for chain in chains]))
            self._path(np.concatenate(chains), offsets, colour, operator, width, opacity)

    def _path(
        self,
        vertices: np.ndarray,
        offsets: np.ndarray,
        colour: str,
        operator: str,
        width: float,
        opacity: float,
    ) -> None:
        """ReportLab's own paths take microseconds a number, so the operators are written here."""
        canvas, points = self.canvas, rows_as_text(self._placed(vertices).clip(-1e6, 1e6), 2)
        chains = (f"{points[a]} m {' l '.join(points[a + 1 : b])} l" for a, b in pairwise(offsets.tolist()))
        canvas.saveState()
        canvas.setStrokeColor(colour, alpha=opacity)
        canvas.setFillColor(colour, alpha=opacity)
        canvas.setLineWidth(width)
        # Viewers take time that grows faster than a path's length, so each stroke is a path.
        between = " S\n" if operator == "S" else "\n"
        canvas.addLiteral(f"{between.join(chains).replace(',', ' ')} {operator}")
        canvas.restoreState()
