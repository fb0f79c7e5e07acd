"""The take-off of all inputs as one workbook."""

import io
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import xlsxwriter

from cadvision.io.files import whole_file
from cadvision.structures.summary import Summary, TakeOff, overall
from cadvision.structures.units import METRES

_MAX_ROWS = 1_048_576
_NARROWEST, _WIDEST, _LINE_POINTS = 10, 44, 15
_SUMMARY_WIDTHS = (28, 20)
"""In characters. The summary's other columns hold figures."""
_FOOT = METRES["ft"]


class Unit(NamedTuple):
    name: str
    metric_size: float
    number_format: str


Quantity = tuple[Unit, Unit]
"""Its metric unit, and its imperial one."""
LENGTH = Unit("m", 1, "#,##0.00"), Unit("ft", _FOOT, "#,##0.00")
THICKNESS = Unit("mm", 0.001, "0"), Unit("in", METRES["in"], "0.00")
AREA = Unit("m²", 1, "#,##0.00"), Unit("ft²", _FOOT**2, "#,##0.0")
Column = str | tuple[str, Quantity]


class Row(NamedTuple):
    """``style`` is a key of ``_STYLES``."""

    cells: Sequence[Any]
    style: str = "plain"


_STYLES: dict[str, dict[str, Any]] = dict(
    plain={},
    title=dict(bold=True, font_size=14),
    header=dict(bold=True, bg_color="#1f3552", font_color="#ffffff"),
    total=dict(bold=True, top=1),
    doubt=dict(font_color="#9c0006", bg_color="#ffe3e3"),
)
_PLACE: list[Column] = ["File", "Plan"]
_WALL: list[Column] = [("Thickness", THICKNESS), ("Gross length", LENGTH), ("Net of openings", LENGTH)]


def write_workbook(summaries: Sequence[Summary], failed: Sequence[str], path: Path) -> None:
    """Only the summary holds sums, so any column of the other sheets can be added up."""
    plans = [(summary.name, part) for summary in summaries for _, part in summary.plans]
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, dict(in_memory=True)) as workbook:
        book = _Book(workbook, sorted({summary.imperial for summary in summaries} or {False}))
        _summary(book, summaries, failed)
        for name, columns, rows_of in _SHEETS:
            rows = (
                Row([file, part.name, *row.cells], row.style) for file, part in plans for row in rows_of(part)
            )
            book.list_sheet(name, [*_PLACE, *columns], rows)
    with whole_file(path) as scratch:
        scratch.write_bytes(content.getvalue())


class _Book:
    """Writes each quantity once for every system of units that an input uses."""

    def __init__(self, workbook: Any, systems: Sequence[bool]) -> None:
        self.workbook, self.systems = workbook, systems
        self.formats: dict[tuple[str, str, bool], Any] = {}

    def begin(self, name: str) -> None:
        self.sheet, self.row = self.workbook.add_worksheet(name), 0
        self.sheet.set_landscape()
        self.sheet.fit_to_pages(1, 0)

    def list_sheet(self, name: str, columns: Sequence[Column], rows: Iterable[Row]) -> None:
        lines = [Row(self._headings(columns), "header"), *(self._converted(columns, row) for row in rows)]
        for part, start in enumerate(range(1, max(len(lines), 2), _MAX_ROWS - 1), 1):
            self.begin(name if part == 1 else f"{name} {part}")
            shown = [lines[0], *lines[start : start + _MAX_ROWS - 1]]
            widths = [
                min(
                    max(
                        _NARROWEST,
                        len(heading) + 5,
                        *(int(1.2 * len(c)) + 2 for c in cells if isinstance(c, str)),
                    ),
                    _WIDEST,
                )
                for heading, *cells in zip(*(line.cells for line in shown))
            ]
            self.set_widths(widths)
            self._write_table(shown)
            self.sheet.freeze_panes(1, 0)
            self.sheet.repeat_rows(0)
            self.sheet.autofilter(0, 0, len(shown) - 1, len(widths) - 1)

    def set_widths(self, widths: Sequence[int]) -> None:
        self.widths = widths
        for column, width in enumerate(widths):
            self.sheet.set_column(column, column, width)

    def table(self, columns: Sequence[Column], rows: Sequence[Row]) -> None:
        if rows:
            self.row += 1
            self._write_table(
                [Row(self._headings(columns), "header"), *(self._converted(columns, row) for row in rows)]
            )

    def paragraph(self, text: str, style: str = "plain") -> None:
        """Across the sheet."""
        self.sheet.set_row(self.row, _LINE_POINTS * _lines(text, sum(self.widths)) + 6 * (style == "title"))
        self.sheet.merge_range(self.row, 0, self.row, len(self.widths) - 1, "", self._format(style))
        self.sheet.write_string(self.row, 0, text, self._format(style))
        self.row += 1

    def _units(self, column: Column) -> list[Unit | None]:
        return [None] if isinstance(column, str) else [column[1][imperial] for imperial in self.systems]

    def _headings(self, columns: Sequence[Column]) -> list[str]:
        return [f"{c[0]} ({unit.name})" if unit else str(c) for c in columns for unit in self._units(c)]

    def _converted(self, columns: Sequence[Column], row: Row) -> Row:
        cells = [
            (value / unit.metric_size, unit.number_format) if unit and value is not None else value
            for column, value in zip(columns, row.cells, strict=True)
            for unit in self._units(column)
        ]
        return Row(cells, row.style)

    def _write_table(self, rows: Sequence[Row]) -> None:
        """A heading stands to the right if its column holds figures."""
        figures = [
            any(isinstance(c, tuple | int) for c in column) for column in zip(*(row.cells for row in rows))
        ]
        for row in rows:
            texts = [(cell, width) for cell, width in zip(row.cells, self.widths) if isinstance(cell, str)]
            self.sheet.set_row(self.row, _LINE_POINTS * max((_lines(*text) for text in texts), default=1))
            for column, cell in enumerate(row.cells):
                value, number_format = cell if isinstance(cell, tuple) else (cell, "General")
                style = self._format(row.style, number_format, figures[column])
                if value is None or value == "":
                    self.sheet.write_blank(self.row, column, None, style)
                elif isinstance(value, str):  # never `write`, which makes formulas and links of users' text
                    self.sheet.write_string(self.row, column, value, style)
                else:
                    self.sheet.write_number(self.row, column, round(value, 3), style)
            self.row += 1

    def _format(self, style: str, number_format: str = "General", right: bool = False) -> Any:
        if (key := (style, number_format, right)) not in self.formats:
            place = dict(align="right" if right else "left", indent=1, valign="top", text_wrap=True)
            self.formats[key] = self.workbook.add_format(
                _STYLES[style] | place | dict(num_format=number_format)
            )
        return self.formats[key]


def _lines(text: str, width: int) -> int:
    """Not every program lets a row grow with its text."""
    return 1 if len(text) < 0.9 * width else max(len(textwrap.wrap(text, int(0.9 * width))), 1)


def _summary(book: _Book, summaries: Sequence[Summary], failed: Sequence[str]) -> None:
    whole = overall(summaries, failed)
    book.begin("Summary")
    book.set_widths([*_SUMMARY_WIDTHS, 12, 40, *[11] * (4 + 3 * len(book.systems))])
    book.paragraph("Take-off", "title")
    for name in failed:
        book.paragraph(f"{name}: failed, so the totals are incomplete.", "doubt")
    for summary in summaries:
        for warning in summary.warnings:
            book.paragraph(f"{summary.name}: {warning}", "doubt")
        if summary.left_out:
            book.paragraph(f"{summary.name}: left out, as not plans: {'; '.join(summary.left_out)}.")

    plans = [
        Row(
            [
                summary.name,
                part.name,
                scale.name,
                scale.reason,
                "yes" if scale.sure else "NO",
                *_figures(part),
            ],
            "plain" if scale.sure else "doubt",
        )
        for summary in summaries
        for scale, part in summary.plans
    ]
    plans += [Row([summary.name, "no plan", *[None] * 9]) for summary in summaries if not summary.plans]
    figures: list[Column] = ["Symbols", "Openings", "Rooms", ("Floor area", AREA), ("Wall, gross", LENGTH)]
    book.table(
        [*_PLACE, "Scale", "Reason for the scale", "Scale is sure", *figures, ("Wall, net", LENGTH)],
        [*plans, Row([whole.name.capitalize(), *[None] * 4, *_figures(whole)], "total")],
    )
    book.row += 1
    book.paragraph(f"Totals ({whole.name})", "title")
    book.table(["Opening", "Mark", ("Width", LENGTH), "Count"], list(_schedule(whole)))
    book.table(["Wall", *_WALL], list(_walls(whole)))
    book.table(["Class", "Count", ("Drawn line", LENGTH)], list(_counts(whole)))


def _figures(part: TakeOff) -> list[float]:
    openings = sum(row.number for row in part.schedule)
    gross, net = sum(wall.length_m for wall in part.walls), sum(wall.net_length_m for wall in part.walls)
    return [len(part.symbols), openings, len(part.rooms), part.floor_area_m2, gross, net]


def _counts(part: TakeOff) -> Iterator[Row]:
    for total in part.totals:
        yield Row([total.kind.name, *((total.count, None) if total.kind.thing else (None, total.metres))])


def _schedule(part: TakeOff) -> Iterator[Row]:
    return (Row([row.kind, row.mark, row.width_m, row.number]) for row in part.schedule)


def _walls(part: TakeOff) -> Iterator[Row]:
    for row in part.wall_totals:
        kind = row.kind if row.thickness_m or row.glazed else f"{row.kind}, single line"
        yield Row([kind, row.thickness_m or None, row.length_m, row.net_length_m])


def _rooms(part: TakeOff) -> Iterator[Row]:
    held: dict[int, Counter[str]] = {room.id: Counter() for room in part.rooms}
    for symbol in part.symbols:
        for room_id in symbol["rooms"]:
            held[room_id][symbol["class"]] += 1
    for room in part.rooms:
        contents = ", ".join(f"{count} × {kind}" for kind, count in sorted(held[room.id].items()))
        check = "differs from the printed area" if room.differs_from_print else ""
        measures = [room.area_m2, room.perimeter_m, room.printed_area_m2, "no" if room.outdoor else "yes"]
        yield Row(
            [room.id, room.number, room.name, *measures, check, contents], "doubt" if check else "plain"
        )


def _symbols(part: TakeOff) -> Iterator[Row]:
    titles: dict[int | None, str] = {room.id: room.title for room in part.rooms}
    for symbol in part.symbols:
        rooms = " | ".join(titles[room] for room in symbol["rooms"])
        names = [" | ".join(symbol["layers"]), " | ".join(symbol["blocks"])]
        yield Row(
            [
                *(symbol["id"], symbol["class"], symbol["mark"], symbol["width_m"], symbol["depth_m"], rooms),
                *(symbol["hinge"], titles.get(symbol["opens_into"]), symbol["x_m"], symbol["y_m"]),
                *(symbol["score"], *names),
            ]
        )


_SHEETS: list[tuple[str, list[Column], Any]] = [
    ("Schedules", ["Opening", "Mark", ("Width", LENGTH), "Count"], _schedule),
    (
        "Rooms",
        [
            *("Id", "Number", "Name", ("Area", AREA), ("Perimeter", LENGTH), ("Printed area", AREA)),
            *("In floor area", "Check", "Holds"),
        ],
        _rooms,
    ),
    ("Walls", ["Wall", *_WALL], _walls),
    ("Counts", ["Class", "Count", ("Drawn line", LENGTH)], _counts),
    (
        "Symbols",
        [
            *("Id", "Class", "Mark", ("Width", LENGTH), ("Depth", LENGTH), "Rooms", "Hinge", "Opens into"),
            *(("x", LENGTH), ("y", LENGTH), "Score", "Layers", "Blocks"),
        ],
        _symbols,
    ),
]
