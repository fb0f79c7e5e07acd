"""A labelled drawing as a coloured SVG with a legend."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from cadvision.geometry.footprints import main_body
from cadvision.io.files import whole_file
from cadvision.io.writers.markup import chain_data, escape, rows_as_text
from cadvision.structures.classes import BACKGROUND, IGNORE
from cadvision.structures.plan import Plan
from cadvision.structures.ragged import groups

IGNORED_COLOUR = "#f1dca0"
_PLAN_WIDTH, _PLAN_HEIGHT, _LEGEND_WIDTH, _LINE_HEIGHT = 1400, 1100, 300, 24
_STROKE_METRES = 0.04
_PRIMITIVES_A_PATH = 1000
"""XML parsers refuse very long attributes."""


def write_picture(plan: Plan, path: Path) -> None:
    x0, y0, x1, y1 = main_body(plan.drawing)
    scale = min(_PLAN_WIDTH / (x1 - x0), _PLAN_HEIGHT / (y1 - y0))
    legend = list(_legend(plan))
    width = round((x1 - x0) * scale)
    height = max(round((y1 - y0) * scale), (len(legend) + 2) * _LINE_HEIGHT)
    whole = width + _LEGEND_WIDTH
    with whole_file(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        file.write(
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {whole} {height}">\n'
            f"<title>{escape(plan.source)}</title>\n"
            f'<rect width="{whole}" height="{height}" fill="#fff"/>\n'
        )
        file.writelines(_plan(plan, scale))
        file.write(
            f'<g transform="translate({width})" font-family="sans-serif" font-size="15" fill="#222">\n'
            f'<rect width="{_LEGEND_WIDTH}" height="{height}" fill="#f6f6f4"/>\n'
        )
        for number, line in enumerate(legend):
            file.write(f'<g transform="translate(20 {(number + 1.5) * _LINE_HEIGHT})">{line}</g>\n')
        file.write("</g>\n</svg>\n")


def _plan(plan: Plan, scale: float) -> Iterator[str]:
    """Background first, then stuff, then each symbol over a tint of its rectangle."""
    drawing, found, (x0, y0, _, y1) = plan.flat, plan.footprints, main_body(plan.drawing)
    corner, stretch = ((x0, y0), (scale, scale)) if drawing.y_down else ((x0, y1), (scale, -scale))
    per_metre = scale / plan.metres_per_unit
    decimals = int(np.clip(np.ceil(np.log10(1000 / per_metre)), 2, 6))
    data = chain_data(drawing.replace(vertices=(drawing.vertices - corner) * stretch), decimals)
    colours = [*(entry.colour for entry in drawing.classes.entries), IGNORED_COLOUR]

    def paths(rows: np.ndarray) -> Iterator[str]:
        for first in range(0, len(rows), _PRIMITIVES_A_PATH):
            part = rows[first : first + _PRIMITIVES_A_PATH].tolist()
            yield f'<path d="{"".join([data[row] for row in part])}"/>'

    stroke = np.clip(_STROKE_METRES * per_metre, 0.4, 2)
    yield f'<g fill="none" stroke-width="{stroke:.2f}" stroke-linecap="round" stroke-linejoin="round">\n'
    loose, members = np.flatnonzero(drawing.symbol < 0), np.flatnonzero(drawing.symbol >= 0)
    for rows in groups(drawing.label[loose]):
        label = drawing.label[loose[rows[0]]]
        thinner = f' stroke-width="{0.6 * stroke:.2f}"' if label == BACKGROUND else ""
        yield f'<g stroke="{colours[label]}"{thinner}>{"".join(paths(loose[rows]))}</g>\n'
    outlines = rows_as_text(((found.corners - corner) * stretch).reshape(-1, 8), decimals)
    for symbol, rows, outline in zip(plan.symbols, groups(drawing.symbol[members]), outlines):
        colour = colours[drawing.label[members[rows[0]]]]
        title = escape("{class} {id} ({score:.2f})".format_map(symbol))
        yield (
            f'<g stroke="{colour}"><title>{title}</title>'
            f'<polygon points="{outline}" stroke="none" fill="{colour}" fill-opacity="0.12"/>'
            f"{''.join(paths(members[rows]))}</g>\n"
        )
    yield "</g>\n"


def _legend(plan: Plan) -> Iterator[str]:
    drawing = plan.drawing
    yield f'<text font-weight="600">{escape(_shortened(plan.source, 30))}</text>'
    rows = [(total.kind.name, total.kind.colour, total.amount) for total in plan.totals]
    for label, name, colour in (
        (BACKGROUND, "background", drawing.classes[0].colour),
        (IGNORE, "ignored", IGNORED_COLOUR),
    ):
        rows += [(name, colour, "")] * bool((drawing.label == label).any())
    for name, colour, amount in rows:
        yield (
            f'<rect y="-12" width="14" height="14" rx="3" fill="{colour}"/>'
            f'<text x="24">{escape(_shortened(name, 22))}</text>'
            f'<text x="{_LEGEND_WIDTH - 40}" text-anchor="end">{amount}</text>'
        )
    notes = ["Lengths are of drawn line."] * any(not total.kind.thing for total in plan.totals)
    body = main_body(drawing)
    beyond = ((drawing.boxes[:, :2] > body[2:]) | (drawing.boxes[:, 2:] < body[:2])).any(1).sum()
    notes += [f"Far outside this view: {beyond:,} primitives."] * bool(beyond)
    yield from (f'<text font-size="12" fill="#777">{note}</text>' for note in notes)


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
