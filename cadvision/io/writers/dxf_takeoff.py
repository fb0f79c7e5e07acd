"""What a DXF result holds besides primitives: lettering, walls, openings, rooms and notes."""

import math
import re
from typing import Any, NamedTuple

import numpy as np
from ezdxf.document import Drawing as Document
from ezdxf.enums import TextEntityAlignment

from cadvision.geometry.footprints import label_spot, main_body
from cadvision.io.readers.dxf.reader import METRES_BY_INSUNITS
from cadvision.io.writers.text import Wording, scale_in_words, takeoff_tables
from cadvision.structures.plan import Plan
from cadvision.structures.summary import Summary, is_imperial
from cadvision.structures.units import METRES

_LETTER_METRES = 0.2
_COLOURS = dict(text=8, walls=30, openings=134, rooms=150, views=9, notes=7, warnings=1)
"""AutoCAD's colour for each of our own layers."""
_STYLE = "cadvision"


class Frame(NamedTuple):
    """The DXF's coordinates are ``matrix @ point + shift``, in units of ``metres``."""

    matrix: np.ndarray
    shift: np.ndarray
    metres: float

    @classmethod
    def of(cls, plan: Plan) -> "Frame":
        """A page is set upright, in millimetres or inches of building. A CAD file stays as it is."""
        if (paper := plan.sheet.paper) is None:
            return cls(np.eye(2), np.zeros(2), plan.metres_per_unit)
        metres, cos, sin = (
            METRES["in" if is_imperial(plan) else "mm"],
            math.cos(paper.skew),
            math.sin(paper.skew),
        )
        flip = np.diag([1, -1 if plan.drawing.y_down else 1])
        matrix = flip @ np.array([[cos, sin], [-sin, cos]]) * plan.metres_per_unit / metres
        return cls(matrix, -matrix @ (paper.box[0], paper.box[3 if plan.drawing.y_down else 1]), metres)

    @property
    def insunits(self) -> int:
        return next((code for code, size in METRES_BY_INSUNITS.items() if math.isclose(size, self.metres)), 0)

    def __call__(self, points: Any) -> list:
        return (np.asarray(points) @ self.matrix.T + self.shift).tolist()


def one_line(text: str) -> str:
    return re.sub(r"[\x00-\x1f]", " ", text)[:255]


class TakeOffLayers:
    """Their names start with ``cadvision``, and each appears when it is first drawn on."""

    def __init__(self, document: Document, plan: Plan, frame: Frame) -> None:
        self.document, self.plan, self.frame = document, plan, frame
        self.model, self.letter = document.modelspace(), _LETTER_METRES / frame.metres
        self.summary = Summary.of(plan)
        self.say = Wording(self.summary.imperial)
        document.styles.add(_STYLE, font="arial.ttf")

    def draw(self) -> None:
        plan, frame, say = self.plan, self.frame, self.say
        zoom = math.hypot(*frame.matrix[0])
        for text in plan.sheet.texts:
            dx, dy = frame.matrix @ (math.cos(text.angle), math.sin(text.angle))
            self._text("text", text.text, frame(text.centre), text.height * zoom, math.atan2(dy, dx))
        for wall in plan.walls:
            kind = "curtain" if wall.glazed else say.thickness(wall.thickness_m)
            self._line(f"walls {'outer' if wall.outer else 'inner'} {kind}", wall.points)
        for opening in plan.openings:
            self._line("openings", opening.jambs)
            start, end = np.array(frame(opening.jambs)) @ [1, 1j]
            angle = (np.angle(end - start) + np.pi / 2 - 0.01) % np.pi - np.pi / 2 + 0.01
            beside = (start + end) / 2 + 1.5j * self.letter * np.exp(1j * angle)
            label = f"{opening.mark} {say.width(opening.width_m)}".strip()
            self._text("openings", label, [beside.real, beside.imag], 0.6 * self.letter, angle)
        for room in plan.rooms:
            for ring in (room.polygon, *room.holes):
                self._line("rooms", ring, closed=True)
            x, y = frame(label_spot(room)[0])
            for line, rise in ((room.title, 0.8), (say.area(room.area_m2), -0.8)):
                self._text("rooms", line, [x, y + rise * self.letter], self.letter)
        for view in plan.views:
            if not view.is_plan:
                x0, y0, x1, y1 = view.box
                self._line("views left out", [(x0, y0), (x1, y0), (x1, y1), (x0, y1)], closed=True)
                middle = frame([(x0 + x1) / 2, (y0 + y1) / 2])
                self._text("views left out", f"Not counted: {view.name}", middle, 2 * self.letter)
        self._notes()

    def _notes(self) -> None:
        """In the file's properties, and beside the drawing if anything was measured or is in doubt."""
        plan = self.plan
        notes = [f"Scale: {scale_in_words(plan.scale)}"]
        own = [f"{view.name}: {scale_in_words(view.scale)}" for view in plan.plans if view.scale]
        notes += own + ["Those plans are not to the scale of this file."] * bool(own)
        for number, note in enumerate([*notes, *plan.warnings], 1):
            self.document.header.custom_vars.append(f"cadvision {number}", one_line(note))
        if not (plan.walls or plan.warnings or plan.sheet.paper):
            return
        rows = [("notes", line) for line in (self.summary.name, *notes)]
        rows += [("warnings", warning) for warning in plan.warnings]
        for header, table in takeoff_tables([self.summary]):
            rows += [("notes", line) for line in ("", *map(" | ".join, [header, *table]))]
        corners = np.array(self.frame(main_body(plan.drawing).reshape(2, 2)))
        (x, y), height = corners.max(0), max(self.letter, np.ptp(corners[:, 1]) / 120)
        for number, (layer, line) in enumerate(rows, 1):
            self._text(layer, line, [x, y - 1.7 * height * number], height, align=TextEntityAlignment.LEFT)

    def _layer(self, name: str) -> str:
        if (full := f"cadvision {name}") not in self.document.layers:
            self.document.layers.add(full, color=_COLOURS[name.split()[0]])
        return full

    def _line(self, layer: str, points: Any, closed: bool = False) -> None:
        self.model.add_lwpolyline(self.frame(points), close=closed, dxfattribs=dict(layer=self._layer(layer)))

    def _text(
        self,
        layer: str,
        text: str,
        place: list,
        height: float,
        angle: float = 0.0,
        align: TextEntityAlignment = TextEntityAlignment.MIDDLE_CENTER,
    ) -> None:
        if text and height > 0:
            # CAD programs act on %% and ^ in a text, and evaluate a field after %<.
            literal = re.sub("%(?=[%<])|(?<=%)%", "%%%", one_line(text)).replace("^", "^ ")
            style = dict(layer=self._layer(layer), style=_STYLE, height=height, rotation=math.degrees(angle))
            self.model.add_text(literal, dxfattribs=style).set_placement(place, align=align)
