"""Take-offs for spreadsheets. Each file is one plain table, in metres."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from cadvision.io.files import whole_file
from cadvision.structures.plan import Plan
from cadvision.structures.scale import Scale
from cadvision.structures.summary import Summary, TakeOff, overall
from cadvision.structures.totals import Total

_SCALE = ("scale", "scale_reason", "scale_is_sure")
_SYMBOLS = (
    *("file", "id", "class", "x_m", "y_m", "width_m", "depth_m", "rotation_deg", "score"),
    *("handles", "layers", "blocks", "page", "plan", "opening_m", "mark", "hinge", "opens_into", "rooms"),
    *_SCALE,
)
_TOTALS = ("file", "class", "count", "drawn_line_length_m", "page", *_SCALE, "left_out", "warnings")
_TAKEOFF = (
    *("file", "page", "plan", "kind", "item", "mark", "opening_m", "thickness_m", "count"),
    *("drawn_line_length_m", "length_m", "net_length_m", "area_m2", *_SCALE),
)
_ROOMS = (
    *("file", "page", "plan", "id", "number", "name", "area_m2", "perimeter_m"),
    *("printed_area_m2", "differs_from_print", "outdoor", "symbols", *_SCALE),
)
# A formula at the start of a cell, also where a locale splits cells at semicolons; or a handle such as 1E5.
_MISREAD = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=\s*[-=+@])|^(?=\d+[eE]\d+$)")

Row = dict[str, Any]


def write_csv(plan: Plan, path: Path, totals_path: Path, takeoff_path: Path, rooms_path: Path) -> None:
    summary = Summary.of(plan)
    sheet = dict(file=summary.source, page=summary.page)
    places = {view.id: dict(plan=view.name, **_scale(plan.scale_of(view))) for view in plan.views}
    _write(totals_path, _TOTALS, _sheet_totals(summary))
    _write(path, _SYMBOLS, ({**sheet, **places.get(symbol["view"], {}), **symbol} for symbol in plan.symbols))
    _write(takeoff_path, _TAKEOFF, (sheet | row for row in _takeoff(summary)))
    rooms = (
        sheet | places[room.view] | vars(room) | dict(differs_from_print=room.differs_from_print)
        for room in plan.rooms
    )
    _write(rooms_path, _ROOMS, rooms)


def write_sums(summaries: Sequence[Summary], failed: Sequence[str], path: Path) -> None:
    """A row for each sheet and class, led by their sums, or else by the inputs that failed."""
    unsure = [f"The scale of {each.name} is not sure." for each in summaries if not each.is_sure]
    head = dict(file="all files", scale_is_sure=not unsure, warnings=unsure)
    sums = [head | {"class": total.kind.name} | _amount(total) for total in overall(summaries, ()).totals]
    # Under any other name, a script that skips "all files" would count the sums a second time.
    failures = [dict(file=name, warnings="Failed, so this table is incomplete.") for name in failed]
    _write(path, _TOTALS, chain(failures or sums, *map(_sheet_totals, summaries)))


def _sheet_totals(summary: Summary) -> Iterator[Row]:
    """One row for each class, so that a column can be summed."""
    sheet = dict(file=summary.source, page=summary.page, left_out=summary.left_out, warnings=summary.warnings)
    sheet |= _scale(summary.scale) | dict(scale_is_sure=summary.is_sure)
    return (sheet | {"class": total.kind.name} | _amount(total) for total in summary.whole.totals)


def _takeoff(summary: Summary) -> Iterator[Row]:
    main = _scale(summary.scale) | dict(scale_is_sure=summary.is_sure)
    yield from (main | dict(kind="warning", item=warning) for warning in summary.warnings)
    for scale, part in summary.plans:
        yield from (_scale(scale) | dict(plan=part.name) | row for row in _quantities(part))
    if len(summary.plans) > 1:
        yield from (main | dict(plan=summary.whole.name) | row for row in _quantities(summary.whole))
    yield from (dict(kind="left out", item=name) for name in summary.left_out)


def _quantities(part: TakeOff) -> Iterator[Row]:
    for total in part.totals:
        yield dict(kind="class", item=total.kind.name) | _amount(total)
    for row in part.schedule:
        yield dict(kind="opening", item=row.kind, mark=row.mark, opening_m=row.width_m, count=row.number)
    for wall in part.wall_totals:
        yield dict(kind="wall", item=wall.kind) | wall._asdict()
    yield dict(kind="floor", item="rooms", count=len(part.rooms), area_m2=part.floor_area_m2)


def _amount(total: Total) -> Row:
    return dict(count=total.count) if total.kind.thing else dict(drawn_line_length_m=round(total.metres, 2))


def _scale(scale: Scale) -> Row:
    return dict(zip(_SCALE, (scale.name, scale.reason, scale.sure)))


def _write(path: Path, header: Sequence[str], rows: Iterable[Row]) -> None:
    # Excel reads UTF-8 only behind a byte order mark.
    with whole_file(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        cells = ([_cell(name, row.get(name)) for name in header] for row in rows)
        csv.writer(file).writerows(chain([header], cells))


def _cell(column: str, value: Any) -> Any:
    """An apostrophe tells a spreadsheet that text follows."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return round(value, 3)
    if isinstance(value, list | tuple):
        value = " | ".join(map(str, value))
    if column == "scale" and value and ":" in value:
        return f"scale {value}"  # A spreadsheet would read 1:50 as a time.
    return _MISREAD.sub("'", value) if isinstance(value, str) else value
