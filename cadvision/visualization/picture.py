"""A result as a coloured SVG with a legend."""

import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from rich.cells import cell_len, chop_cells

from cadvision.geometry.footprints import label_spot, main_body
from cadvision.io.files import whole_file
from cadvision.io.writers.markup import chain_data, escape, jpeg_address, rows_as_text
from cadvision.io.writers.text import Wording
from cadvision.structures.classes import BACKGROUND, IGNORE
from cadvision.structures.plan import Plan
from cadvision.structures.ragged import groups
from cadvision.structures.summary import is_imperial
from cadvision.visualization.legend import (
    IGNORED_COLOUR,
    LEFT_OUT_COLOUR,
    OPENING_COLOUR,
    ROOM_COLOUR,
    WALL_COLOUR,
    WARNING_COLOUR,
    Entry,
    legend_of,
)

_PLAN_WIDTH, _PLAN_HEIGHT, _PAGE_PIXELS = 1400, 1100, 3500
_LEGEND_WIDTH, _MARGIN, _LINE_HEIGHT, _FONT_SIZE = 480, 18, 19, 13
_LETTER_WIDTH = 0.58
"""Of an average letter, as a share of the font's size."""
_STROKE_METRES, _LETTER_METRES = 0.03, 0.28
_PRIMITIVES_A_PATH = 1000
"""XML parsers refuse very long attributes."""


def write_picture(plan: Plan, path: Path) -> None:
    picture = _Picture(plan)
    legend = list(_legend([*legend_of(plan), *picture.keys()]))
    height = max(picture.height, (len(legend) + 2) * _LINE_HEIGHT)
    whole = picture.width + _LEGEND_WIDTH
    with whole_file(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.write(
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'viewBox="0 0 {whole} {height}" font-family="sans-serif">\n'
            f"<title>{escape(plan.source)}</title>\n"
            f'<rect width="{whole}" height="{height}" fill="#fff"/>\n'
        )
        file.writelines(picture.elements())
        file.write(
            f'<g transform="translate({picture.width})" font-size="{_FONT_SIZE}" fill="#222">\n'
            f'<rect width="{_LEGEND_WIDTH}" height="{height}" fill="#f6f6f4"/>\n'
        )
        for number, line in enumerate(legend):
            file.write(f'<g transform="translate({_MARGIN} {(number + 1.5) * _LINE_HEIGHT})">{line}</g>\n')
        file.write("</g>\n</svg>\n")


class _Picture:
    """The sheet and the marks on it, in pixels."""

    def __init__(self, plan: Plan) -> None:
        self.plan, paper = plan, plan.sheet.paper
        self.render = paper.render if paper else None
        self.box = main_body(plan.drawing) if len(plan.drawing) or not paper else np.array(paper.box)
        x0, y0, x1, y1 = self.box
        self.zoom = min(_PLAN_WIDTH / (x1 - x0), _PLAN_HEIGHT / (y1 - y0))
        self.width, self.height = round((x1 - x0) * self.zoom), round((y1 - y0) * self.zoom)
        down = plan.drawing.y_down
        self.corner, self.stretch = (x0, y0 if down else y1), (self.zoom, self.zoom if down else -self.zoom)
        per_metre = self.zoom / plan.metres_per_unit
        self.decimals = int(np.clip(np.ceil(np.log10(1000 / per_metre)), 2, 6))
        self.stroke = float(np.clip(_STROKE_METRES * per_metre, 0.3, 2))
        self.letter = float(np.clip(_LETTER_METRES * per_metre, 1, 16))

    def elements(self) -> Iterator[str]:
        if self.render and (paper := self.plan.sheet.paper):
            corners = self._placed(np.reshape(paper.box, (2, 2)))
            (x, y), (width, height) = corners.min(0), np.ptp(corners, axis=0)
            yield (
                f'<image x="{x:.2f}" y="{y:.2f}" width="{width:.2f}" height="{height:.2f}" opacity="0.45" '
                f'preserveAspectRatio="none" xlink:href="{jpeg_address(self.render(_PAGE_PIXELS))}"/>\n'
            )
        yield f'<g fill="none" stroke-width="{self.stroke:.2f}" stroke-linejoin="round">\n'
        yield from self._floors()
        yield from self._primitives()
        yield from self._walls_and_openings()
        yield "</g>\n"
        yield from self._room_names()
        yield from self._left_out()

    def keys(self) -> Iterator[Entry]:
        """What this picture alone needs explained."""
        drawing, box = self.plan.drawing, self.box
        if not self.render and (drawing.label == BACKGROUND).any():
            yield Entry("row", "background", (), drawing.classes[0].colour)
        if (drawing.label == IGNORE).any():
            yield Entry("row", "ignored", (), IGNORED_COLOUR)
        if beyond := ((drawing.boxes[:, :2] > box[2:]) | (drawing.boxes[:, 2:] < box[:2])).any(1).sum():
            yield Entry("note", f"Far outside this picture: {beyond:,} primitives.")

    def _placed(self, points: Any) -> np.ndarray:
        return (np.asarray(points) - self.corner) * self.stretch

    def _data(self, points: np.ndarray) -> str:
        return "M " + " L ".join(rows_as_text(self._placed(points), self.decimals))

    def _floors(self) -> Iterator[str]:
        for room in self.plan.rooms:
            data = "".join(f"{self._data(ring)} Z " for ring in (room.polygon, *room.holes))
            tint = 0.03 if room.outdoor else 0.09
            yield f'<path d="{data}" fill="{ROOM_COLOUR}" fill-opacity="{tint}" fill-rule="evenodd"/>\n'

    def _primitives(self) -> Iterator[str]:
        """Background first, unless the page shows it, then stuff, then each symbol over a tint."""
        drawing, found = self.plan.flat, self.plan.footprints
        drawing = drawing.take(drawing.label != BACKGROUND) if self.render else drawing
        data = chain_data(drawing.replace(vertices=self._placed(drawing.vertices)), self.decimals)
        colours = [*(entry.colour for entry in drawing.classes.entries), IGNORED_COLOUR]

        def paths(rows: np.ndarray) -> Iterator[str]:
            for first in range(0, len(rows), _PRIMITIVES_A_PATH):
                part = rows[first : first + _PRIMITIVES_A_PATH].tolist()
                yield f'<path d="{"".join([data[row] for row in part])}"/>'

        yield '<g stroke-linecap="round">\n'
        loose, members = np.flatnonzero(drawing.symbol < 0), np.flatnonzero(drawing.symbol >= 0)
        for rows in groups(drawing.label[loose]):
            label = drawing.label[loose[rows[0]]]
            thinner = f' stroke-width="{0.6 * self.stroke:.2f}"' if label == BACKGROUND else ""
            yield f'<g stroke="{colours[label]}"{thinner}>{"".join(paths(loose[rows]))}</g>\n'
        outlines = rows_as_text(self._placed(found.corners).reshape(-1, 8), self.decimals)
        say = Wording(is_imperial(self.plan))
        for symbol, rows, outline in zip(self.plan.symbols, groups(drawing.symbol[members]), outlines):
            colour = colours[drawing.label[members[rows[0]]]]
            title = "{class} {id} ({score:.2f})".format_map(symbol)
            if symbol["opening_m"] is not None:
                title += f": {symbol['mark']} {say.width(symbol['opening_m'])}"
            yield (
                f'<g stroke="{colour}"><title>{escape(title)}</title>'
                f'<polygon points="{outline}" stroke="none" fill="{colour}" fill-opacity="0.12"/>'
                f"{''.join(paths(members[rows]))}</g>\n"
            )
        yield "</g>\n"

    def _walls_and_openings(self) -> Iterator[str]:
        say = Wording(is_imperial(self.plan))
        yield f'<g stroke="{WALL_COLOUR}" stroke-opacity="0.8" stroke-width="{1.5 * self.stroke:.2f}">\n'
        for wall in self.plan.walls:
            title = f"wall: {say.thickness(wall.thickness_m)}, {say.length(wall.length_m)}"
            yield f'<path d="{self._data(wall.points)}"><title>{title}</title></path>\n'
        yield f'</g>\n<g stroke="{OPENING_COLOUR}" stroke-width="{2.5 * self.stroke:.2f}">\n'
        for opening in self.plan.openings:
            title = escape(f"{opening.mark} {say.width(opening.width_m)}".strip())
            yield f'<path d="{self._data(opening.jambs)}"><title>{title}</title></path>\n'
        yield "</g>\n"

    def _room_names(self) -> Iterator[str]:
        say = Wording(is_imperial(self.plan))
        for room in self.plan.rooms:
            (centre, radius), lines = label_spot(room), (room.title, say.area(room.area_m2))
            widest = _LETTER_WIDTH * max(map(cell_len, lines))
            size = float(np.clip(2 * radius * self.zoom / widest, self.letter / 2, self.letter))
            x, y = self._placed(centre)
            colour = WARNING_COLOUR if room.differs_from_print else ROOM_COLOUR
            yield (
                f'<g transform="translate({x:.2f} {y:.2f}) scale({size:.2f})" font-size="1" fill="{colour}" '
                f'text-anchor="middle"><rect x="{-widest / 2 - 0.2:.2f}" y="-1.2" width="{widest + 0.4:.2f}" '
                f'height="2.5" fill="#fff" fill-opacity="0.8"/><text y="-0.2">{escape(lines[0])}</text>'
                f'<text y="0.95">{lines[1]}</text></g>\n'
            )

    def _left_out(self) -> Iterator[str]:
        for view in self.plan.views:
            if not view.is_plan:
                corners = self._placed(np.reshape(view.box, (2, 2)))
                (x, y), (width, height) = corners.min(0), np.ptp(corners, axis=0)
                text = f"Not counted: {view.name}"
                size = np.clip(width / (_LETTER_WIDTH * cell_len(text) + 1), 5, _FONT_SIZE)
                yield (
                    f'<g fill="{LEFT_OUT_COLOUR}"><rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" '
                    f'height="{height:.1f}" fill-opacity="0.12" stroke="{LEFT_OUT_COLOUR}" '
                    f'stroke-dasharray="6 4"/><text x="{x + 3:.1f}" y="{y + 1.2 * size:.1f}" '
                    f'font-size="{size:.1f}" font-weight="600">{escape(text)}</text></g>\n'
                )


def _legend(entries: Sequence[Entry]) -> Iterator[str]:
    """A line at a time. A table's columns are as wide as their widest cells."""
    letter, right = _LETTER_WIDTH * _FONT_SIZE, _LEGEND_WIDTH - 2 * _MARGIN
    widths = np.zeros(0)
    for index, (kind, text, figures, colour) in enumerate(entries):
        if kind == "heading":
            widths = letter * (1.5 + _column_widths(entries[index:]))
            yield ""
        style = ' font-weight="600"' * (kind not in ("row", "note"))
        style += f' fill="{WARNING_COLOUR}"' * (kind == "warning")
        indent, edges = 20 * bool(colour), right - (widths.sum() - widths.cumsum())
        room = max(int((right - indent - widths.sum() * bool(figures)) / letter), 8)
        first, *rest = [part for line in textwrap.wrap(text, room) for part in chop_cells(line, room)] or [""]
        cells = [f'<rect y="-11" width="13" height="13" rx="3" fill="{colour}"/>'] * bool(colour)
        cells += [
            f'<text x="{x:.0f}" text-anchor="end"{style}>{escape(f)}</text>' for x, f in zip(edges, figures)
        ]
        yield f'<text x="{indent}"{style}>{escape(first)}</text>{"".join(cells)}'
        yield from (f'<text x="{indent}"{style}>{escape(line)}</text>' for line in rest)


def _column_widths(table: Sequence[Entry]) -> np.ndarray:
    """In letters, for the figures of the table that the first entry heads."""
    widths = np.array([len(figure) for figure in table[0].figures])
    for entry in table[1:]:
        if entry.kind != "row" or len(entry.figures) != len(widths):
            break
        widths = np.maximum(widths, [len(figure) for figure in entry.figures])
    return widths
