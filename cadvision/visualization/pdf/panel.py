"""The legend beside the drawing. It is laid out in its own units, with y up from its top edge."""

from collections.abc import Sequence
from typing import NamedTuple

from reportlab.pdfgen.canvas import Canvas

from cadvision.visualization.legend import WARNING_COLOUR, Entry
from cadvision.visualization.pdf.fonts import width_of, wrapped, write

COLUMN = 290.0
_MARGIN, _SIZE, _TITLE_SIZE, _LEADING, _GUTTER, _KEY = 16.0, 7.5, 11.0, 1.45, 7.0, 12.0
_TEXT = COLUMN - 2 * _MARGIN
_LEAST_NAME = 40.0


class _Line(NamedTuple):
    """``rights`` are where the entry's figures end. A line that goes on from the last has none."""

    entry: Entry
    size: float
    rights: Sequence[float]
    x: float
    y: float


class Panel:
    """What does not fit in one column goes on in the next."""

    def __init__(self, entries: Sequence[Entry], height: float) -> None:
        self.height = height
        self.lines: list[_Line] = []
        x, down = _MARGIN, _MARGIN
        rights: list[float] = []
        heading, room = Entry("heading", ""), _TEXT
        for number, entry in enumerate(entries):
            if entry.kind == "heading":
                heading, (rights, room) = entry, _columns(entries[number:])
            size = _TITLE_SIZE if entry.kind == "title" else _SIZE
            width = max(room - _KEY * bool(entry.colour), _LEAST_NAME) if entry.figures else _TEXT
            down += size * {"heading": 1.2, "row": 0}.get(entry.kind, 0.4)
            for text in wrapped(entry.text, width, size, _is_bold(entry)):
                down += size * _LEADING
                if down > height - _MARGIN:
                    x, down = x + COLUMN, _MARGIN + size * _LEADING
                    if entry.kind == "row":
                        self.lines.append(_Line(heading, size, rights, x, -down))
                        down += size * _LEADING
                self.lines.append(_Line(entry._replace(text=text), size, rights, x, -down))
                entry = entry._replace(figures=(), colour="")
        self.width = x - _MARGIN + COLUMN

    def draw(self, canvas: Canvas) -> None:
        canvas.setFillColor("#f6f6f4")
        canvas.rect(0, -self.height, self.width, self.height, stroke=0, fill=1)
        for entry, size, rights, x, y in self.lines:
            if entry.colour:
                canvas.setFillColor(entry.colour)
                canvas.rect(x, y - 1, size, size, stroke=0, fill=1)
            canvas.setFillColor(WARNING_COLOUR if entry.kind == "warning" else "#222222")
            write(canvas, entry.text, x + _KEY * bool(entry.colour), y, size, bold=_is_bold(entry))
            for figure, right in zip(entry.figures, rights):
                write(canvas, figure, x + right, y, size, align=1, bold=_is_bold(entry))


def _is_bold(entry: Entry) -> bool:
    return entry.kind in ("title", "heading", "warning")


def _columns(entries: Sequence[Entry]) -> tuple[list[float], float]:
    """Where the figures of the table at the start of these end, and the room that they leave for names."""
    rows = next((k for k, entry in enumerate(entries[1:], 1) if entry.kind != "row"), len(entries))
    widths = ([width_of(text, _SIZE, _is_bold(entry)) for text in entry.figures] for entry in entries[:rows])
    rights, edge = [], _TEXT
    for column in reversed(list(zip(*widths))):
        rights.append(edge)
        edge -= max(column) + _GUTTER
    return rights[::-1], edge
