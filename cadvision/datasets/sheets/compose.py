"""A whole sheet from a seed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.pen import PI, Pen
from cadvision.datasets.plans.plan import generate_building
from cadvision.datasets.sheets import diagrams, facades, floors
from cadvision.datasets.sheets.figure import Figure
from cadvision.datasets.sheets.lettering import Office, lettered
from cadvision.datasets.sheets.wear import worn
from cadvision.geometry.pose import rotation
from cadvision.geometry.symbols import with_symbols
from cadvision.structures.building import Room
from cadvision.structures.drawing import Drawing
from cadvision.structures.plan import Plan
from cadvision.structures.scale import Scale
from cadvision.structures.sheet import Paper, Sheet, Text
from cadvision.structures.units import METRES, unit_name
from cadvision.structures.view import PLAN, View

PLANS_ON_A_SHEET = {0: 0.6, 1: 5, 2: 2.5, 3: 1.2, 4: 0.7}
OTHERS_ON_A_SHEET = {0: 2, 1: 1.5, 2: 2, 3: 2, 5: 2, 7: 1}
OTHERS = dict(
    elevation=5,
    section=7,
    room=1.5,
    detail=3,
    glazing=1.2,
    table=2,
    legend=2,
    joinery=1.5,
    circuit=1.5,
    roof=0.7,
)
ODDS = dict(turned=0.15, enlarged=0.06, framed=0.45, axes_between=0.15, paper=0.3, fitted=0.45, note=0.7)
UNITS = {"mm": 5, "m": 3, "cm": 1.5, "in": 1.2, "ft": 0.4}
HEADERS = dict(right=0.5, mm=0.3, inches=0.08, none=0.12)
_POINT = 0.0254 / 72


def generate_sheet(seed: int, index: int = 0) -> Plan:
    """Sheet ``index`` of the series ``seed``, as a file would hold it, with all that is true of it."""
    d = Dice(f"file {seed} {index}")
    figures = lay_out(seed, index, whole=True)
    return _merged(*_on_paper(d, figures) if d.chance(ODDS["paper"]) else _in_model_space(d, figures))


@np.errstate(invalid="ignore")  # GEOS warns when it shrinks a thin roof to nothing.
def lay_out(seed: int, index: int, whole: bool) -> list[Figure]:
    """A sheet's figures, in metres. Floors that are not ``whole`` vary more, and have no take-off."""
    d = Dice(f"sheet {seed} {index}")
    office, building = Office.of(d), generate_building(seed, index, surroundings=False)
    count, figures = d.weighted(PLANS_ON_A_SHEET), []
    floor = floors.whole_floor(building) if whole else floors.varied_floor(d, building)
    turn = rotation(d(0, 2 * PI) if d.chance(ODDS["turned"]) else d.pick(0, 0, PI / 2))
    for number in range(count):
        storey = floors.varied_floor(d, building) if number and not whole and d.chance(0.6) else floor
        grown = d.pick(2.0, 0.5) if number == count - 1 > 1 and d.chance(ODDS["enlarged"]) else 1.0
        figures.append(lettered(d, office, storey).moved(turn * grown).replace(enlarged=grown))
    for _ in range(d.weighted(OTHERS_ON_A_SHEET) + (count == 0)):
        figures.append(lettered(d, office, worn(d, _other(d, floor), building.drawing)))
    figures = _arranged(d, figures)
    if d.chance(ODDS["framed"]):
        low, high = Drawing.concatenate([figure.drawing for figure in figures]).bounds.reshape(2, 2)
        x0, y0, x1, y1 = np.hstack([low - d(0.3, 5), high + d(0.3, 5)]).tolist()
        figures += diagrams.frame(d, (x0, y0, x1, y1))
    return figures


def _other(d: Dice, floor: Figure) -> Figure:
    return dict(
        elevation=facades.elevation,
        section=facades.section,
        room=lambda d: facades.room_elevation(d).moved(np.eye(2) * d.pick(1, 2, 4)),
        detail=diagrams.detail,
        table=diagrams.table,
        legend=lambda d: diagrams.legend(d, floor.drawing),
        joinery=diagrams.joinery,
        circuit=diagrams.circuit,
        glazing=facades.glazing,
        roof=lambda d: floors.roof(d, floor),
    )[d.weighted(OTHERS)](d)


def _arranged(d: Dice, figures: list[Figure]) -> list[Figure]:
    """In rows. On a tight sheet one view's axes and dimensions run into the next view's."""
    d.shuffle(figures) if d.chance(0.6) else None
    gap, tight, per_row = d.pick(0.3, 1, 2, d(2, 10)), d.chance(0.35), d.randint(1, 4)
    placed, top = [], 0.0
    for first in range(0, len(figures), per_row):
        left, bottom = 0.0, top
        for figure in figures[first : first + per_row]:
            x0, y0, x1, y1 = figure.body.buffer(1).bounds if tight else figure.drawing.bounds.tolist()
            drop = d.maybe(0.4, 0, 3)
            if d.chance(ODDS["axes_between"]) and figure.to_scale:
                figure = figure.plus(Pen().rungs(x0 - 2, y0, x1 + gap + 12, y1, d(3, 7)))
            placed.append(figure.moved(np.eye(2), (left - x0, top - drop - y1)))
            left, bottom = left + x1 - x0 + gap * d(1, 1.5), min(bottom, top - drop - (y1 - y0))
        top = bottom - gap * d(1, 1.5)
    return placed


class _File(NamedTuple):
    """Figures in a file's own units, the metres in one of those, and what the file says of itself."""

    figures: Sequence[Figure]
    metres: float
    header_unit: float | None = None
    paper: Paper | None = None


def _in_model_space(d: Dice, figures: Sequence[Figure]) -> _File:
    metres = METRES[d.weighted(UNITS)]
    header = dict(right=metres, mm=METRES["mm"], inches=METRES["in"], none=None)[d.weighted(HEADERS)]
    shift = np.array([d(-1, 1), d(-1, 1)]) * d.pick(0, 100, 1e6) / metres
    return _File([figure.moved(np.eye(2) / metres, shift) for figure in figures], metres, header)


def _on_paper(d: Dice, figures: Sequence[Figure]) -> _File:
    """Plotted in points with y down. A plot that was fitted to its page keeps the note of another scale."""
    stated = d.pick(50, 100, 100, 200, 48, 96)
    metres = _POINT * stated * (d(0.6, 2.2) if d.chance(ODDS["fitted"]) else 1)
    x0, y0, x1, y1 = Drawing.concatenate([figure.drawing for figure in figures]).bounds.tolist()
    note = {48: '1/4" = 1\'-0"', 96: '1/8" = 1\'-0"'}.get(stated, f"1:{stated}")
    notes = [Text(f"Scale {note}", (x1 - 3, y0 - 1), 0.3)] * d.chance(ODDS["note"])
    matrix, shift = np.diag([1, -1]) / metres, np.array([2 - x0, y1 + 2]) / metres
    moved = [figure.moved(matrix, shift) for figure in [*figures[:-1], figures[-1].plus(Pen(), notes)]]
    return _File(moved, metres, None, Paper((0, 0, (x1 - x0 + 4) / metres, (y1 - y0 + 4) / metres), _POINT))


def _merged(figures: Sequence[Figure], metres: float, header: float | None, paper: Paper | None) -> Plan:
    """One plan of all the figures. Floors share their layers and blocks, but not their symbols."""
    floor = next((figure.drawing for figure in figures if figure.kind == PLAN), figures[0].drawing)
    blocks, symbols = len(floor.insert_names), int(floor.symbol.max()) + 1
    parts, view_of, walls, openings = [], [], [], []
    views: list[View] = []
    rooms: list[Room] = []
    for number, figure in enumerate(figures):
        part, view = figure.drawing, len(views) if figure.kind else -1
        parts.append(
            part.replace(
                layer=part.layer if figure.kind == PLAN else np.full(len(part), len(floor.layer_names)),
                insert=np.where(part.insert < 0, -1, part.insert + number * blocks),
                symbol=np.where(part.symbol < 0, -1, part.symbol + number * symbols),
            )
        )
        view_of.append(np.full(len(part), view))
        if figure.kind:
            own = _true_scale(metres / figure.enlarged) if figure.enlarged != 1 else None
            views.append(
                View(view, figure.kind, figure.body.bounds, figure.title, own, float(figure.kind == PLAN))
            )
        openings += [replace(gap, symbol=gap.symbol + number * symbols) for gap in figure.openings]
        walls += [replace(wall, view=view) for wall in figure.walls]
        rooms += [replace(room, id=len(rooms) + at, view=view) for at, room in enumerate(figure.rooms)]
    parents = floor.insert_parents
    drawing = Drawing.concatenate(parts).replace(
        layer_names=[*floor.layer_names, "other views"],
        insert_names=[*floor.insert_names] * len(figures),
        insert_parents=np.concatenate(
            [np.where(parents < 0, -1, parents + n * blocks) for n in range(len(figures))]
        ),
        metres_per_unit=None,
        y_down=paper is not None,
    )
    drawing, none = drawing.numbered(), np.full(len(drawing), -1)
    sheet = Sheet(
        drawing.replace(label=none + 1, symbol=none),
        texts=[text for figure in figures for text in figure.texts],
        dimensions=[dimension for figure in figures for dimension in figure.dimensions],
        header_unit=header,
        paper=paper,
    )
    plan = Plan("generated", sheet, drawing, _true_scale(metres), views, np.concatenate(view_of))
    return with_symbols(plan).replace(walls=walls, openings=openings, rooms=rooms)


def _true_scale(metres: float) -> Scale:
    return Scale(metres, unit_name(metres), "as generated", sure=True)
