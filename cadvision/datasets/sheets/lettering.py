"""Titles, room labels and dimensions, as an office writes them."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
import shapely

from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.pen import PI, Pen
from cadvision.datasets.plans.symbols import clutter
from cadvision.datasets.sheets.figure import Figure
from cadvision.structures.sheet import Dimension, Text

TITLES = dict(
    plan=("Ground floor plan", "FIRST FLOOR", "Planta baixa", "Grundriss EG", "План 1 этажа", "二层平面图"),
    elevation=("North elevation", "FRONT VIEW", "Fachada", "Ansicht Süd", "Фасад 1-5", "南立面图"),
    section=("Section A-A", "SECTION 2", "Corte AA", "Schnitt B-B", "Разрез 1-1", "1-1剖面图"),
    detail=("Detail 3", "EAVES DETAIL", "Detalhe", "Detail Sockel", "Узел 2", "节点详图"),
    roof=("Roof plan", "ROOF", "Planta de cobertura", "Dachaufsicht", "План кровли", "屋顶平面图"),
    schedule=("Door schedule", "SCHEDULE", "Quadro de áreas", "Türliste", "Экспликация", "门窗表"),
    legend=("Legend", "KEY", "Legenda", "Legende", "Условные обозначения", "图例"),
    diagram=("Wiring diagram", "RISER DIAGRAM", "Diagrama unifilar", "Schema", "Схема", "系统图"),
)
"""For each thing that a view can show, its title in the words of six offices."""
ODDS = dict(title=0.6, room_labels=0.6, dimensions=0.6, exploded=0.45, stroked=0.2, areas=0.5)


@dataclass(frozen=True)
class Office:
    """One sheet's habits. ``figures`` is the unit that dimensions are printed in; ``height`` is in metres."""

    language: int
    figures: str
    height: float
    habits: frozenset[str]

    @classmethod
    def of(cls, d: Dice) -> Self:
        figures = d.weighted({"mm": 4, "cm": 2, "m": 3, "ft": 1.5})
        return cls(d.randrange(6), figures, d(0.12, 0.35), frozenset(k for k in ODDS if d.chance(ODDS[k])))

    def printed(self, metres: float) -> str:
        feet, inches = divmod(round(metres / 0.0254), 12)
        return dict(
            mm=f"{metres * 1000:.0f}",
            cm=f"{metres * 100:.0f}",
            m=f"{metres:.2f}".replace(".", "," if self.language in (2, 3, 4) else "."),
            ft=f"{feet}'-{inches}\"",
        )[self.figures]


def lettered(d: Dice, office: Office, figure: Figure) -> Figure:
    """The figure, which is in metres and upright, with all that this office writes on it."""
    if "room_labels" in office.habits:
        figure = _with_room_labels(office, figure)
    if "dimensions" in office.habits and figure.to_scale:
        figure = _with_dimensions(d, office, figure)
    if "title" in office.habits and figure.what:
        x0, y0, x1, _ = figure.drawing.bounds.tolist()
        title, height = TITLES[figure.what][office.language], office.height * d(1.4, 2.5)
        x, y = (x0 + x1) / 2, y0 - height * d(1.5, 4)
        rule = Pen().line(x - 5 * height, y - height, x + 5 * height, y - height)
        figure = figure.plus(rule, [Text(title, (x, y), height)]).replace(title=title)
    if "stroked" in office.habits:
        strokes = Pen()
        for text in figure.texts[:60]:
            strokes.put(clutter.text(d, text.height, min(len(text.text), 10)), *text.centre, text.angle)
        figure = figure.plus(strokes)
    return figure


def _with_room_labels(office: Office, figure: Figure) -> Figure:
    texts = []
    for room in figure.rooms:
        x, y = shapely.Polygon(room.polygon, room.holes).buffer(0).point_on_surface().coords[0]
        area = f"{room.area_m2 / 0.3048**2:.0f} SF" if office.figures == "ft" else f"{room.area_m2:.2f} m²"
        texts.append(Text(room.name.capitalize(), (x, y + 0.8 * office.height), office.height))
        texts += [Text(area, (x, y - 0.8 * office.height), office.height)] * ("areas" in office.habits)
    rooms = [replace(room, name=room.name.capitalize()) for room in figure.rooms]
    return figure.plus(Pen(), texts).replace(rooms=rooms)


def _with_dimensions(d: Dice, office: Office, figure: Figure) -> Figure:
    """Chains along the sides, between some of the drawing's own corners."""
    pen, texts, dimensions = Pen(), [], []
    corners = figure.drawing.ends[figure.drawing.lengths > 1].reshape(-1, 2)
    low, high = np.reshape(figure.body.bounds, (2, 2))
    tick, spacing = office.height * d(0.3, 0.6), office.height * d(2.5, 4)
    for axis, side in d.sample([(0, -1), (0, 1), (1, -1), (1, 1)], d.randint(1, 4)):
        inner = corners[(corners[:, axis] > low[axis]) & (corners[:, axis] < high[axis]), axis].tolist()
        edge = (low if side < 0 else high)[1 - axis] + side * d(0.6, 2.5)
        for tier in range(d.randint(1, 3)):
            stops = sorted([low[axis], high[axis], *d.sample(inner, min(len(inner), (10, 3, 0)[tier]))])
            level, order = edge + side * tier * spacing, slice(None, None, -1 if axis else 1)
            for start, end in ((a, b) for a, b in pairwise(stops) if b - a > 0.1):
                first, last = (start, level)[order], (end, level)[order]
                if "exploded" not in office.habits:
                    dimensions.append(Dimension(office.printed(end - start), first, last))
                    continue
                above = ((start + end) / 2, level + office.height * (-0.8 if axis else 0.8))[order]
                texts.append(Text(office.printed(end - start), above, office.height, axis * PI / 2))
                pen.line(*first, *last)
                for at, (x, y) in ((start, first), (end, last)):
                    pen.line(x - tick, y - tick, x + tick, y + tick)
                    pen.line(*(at, level + side * tick)[order], *(at, level - side * spacing * 0.8)[order])
    return figure.plus(pen, texts, dimensions)
