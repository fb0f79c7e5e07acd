"""A take-off in words, for the terminal and for legends."""

from collections.abc import Sequence
from typing import NamedTuple

from cadvision.structures.scale import Scale
from cadvision.structures.summary import Summary, TakeOff, overall
from cadvision.structures.units import METRES

_FOOT, _INCH = METRES["ft"], METRES["in"]


class Wording(NamedTuple):
    """Writes metres in the drawing's own system.

    >>> Wording(False).width(0.915), Wording(True).width(0.915), Wording(True).area(10)
    ('0.92 m', '3\\'-0"', '108 ft²')
    """

    imperial: bool

    def length(self, metres: float) -> str:
        return f"{metres / _FOOT:,.1f} ft" if self.imperial else f"{metres:,.1f} m"

    def area(self, square_metres: float) -> str:
        return f"{square_metres / _FOOT**2:,.0f} ft²" if self.imperial else f"{square_metres:,.1f} m²"

    def width(self, metres: float) -> str:
        feet, inches = divmod(round(2 * metres / _INCH) / 2, 12)
        return f"{feet:.0f}'-{inches:g}\"" if self.imperial else f"{metres:.2f} m"

    def thickness(self, metres: float) -> str:
        if not metres:
            return "single line"
        return f"{round(4 * metres / _INCH) / 4:g} in" if self.imperial else f"{1000 * metres:.0f} mm"


class Table(NamedTuple):
    """The first column holds names, and the others figures."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]


def scale_in_words(scale: Scale) -> str:
    return f"{scale} ({'sure' if scale.sure else 'NOT SURE'})"


def takeoff_tables(summaries: Sequence[Summary], failed: Sequence[str] = ()) -> list[Table]:
    """The schedule, the walls and the plans of one sheet, or of several together. None is empty."""
    say, whole = Wording(all(summary.imperial for summary in summaries)), overall(summaries, failed)
    if len(summaries) == 1:
        parts = [(part.name, part) for _, part in summaries[0].plans]
    else:
        parts = [(summary.name, summary.whole) for summary in summaries if summary.plans]
    parts += [(whole.name, whole)] * (len(parts) > 1)
    schedule = [
        [f"{row.mark} {row.kind}".strip(), say.width(row.width_m), f"{row.number:,}"]
        for row in whole.schedule
    ]
    walls = [
        [
            row.kind,
            "" if row.glazed else say.thickness(row.thickness_m),
            say.length(row.length_m),
            say.length(row.net_length_m),
        ]
        for row in whole.wall_totals
    ]
    plans = [[name, *_figures(part, say)] for name, part in parts]
    tables = [
        Table(["opening", "width", "count"], schedule),
        Table(["wall", "thickness", "gross", "net of openings"], walls),
        Table(["plan", "symbols", "openings", "wall", "rooms", "floor area"], plans),
    ]
    return [table for table in tables if table.rows]


def _figures(part: TakeOff, say: Wording) -> list[str]:
    openings = sum(symbol["opening_m"] is not None for symbol in part.symbols)
    wall = say.length(sum(wall.length_m for wall in part.walls))
    return [
        f"{len(part.symbols):,}",
        f"{openings:,}",
        wall,
        f"{len(part.rooms):,}",
        say.area(part.floor_area_m2),
    ]
