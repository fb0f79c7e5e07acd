"""What a picture of a result says beside it, whatever its format."""

from typing import Literal, NamedTuple

from cadvision.io.writers.text import scale_in_words, takeoff_tables
from cadvision.structures.plan import Plan
from cadvision.structures.summary import Summary

WALL_COLOUR, OPENING_COLOUR, ROOM_COLOUR, LEFT_OUT_COLOUR = "#f57c00", "#00897b", "#1e66d0", "#777777"
WARNING_COLOUR, IGNORED_COLOUR = "#b3261e", "#f1dca0"


class Entry(NamedTuple):
    """One row. In a table, ``figures`` follow the text. A key has the ``colour`` that it explains."""

    kind: Literal["title", "heading", "row", "note", "warning"]
    text: str
    figures: tuple[str, ...] = ()
    colour: str = ""


def legend_of(plan: Plan) -> list[Entry]:
    """Doubts come first, so that nobody takes the figures without them."""
    summary = Summary.of(plan)
    scales = [f"Scale: {scale_in_words(plan.scale)}"] if plan.plans else ["No plan was found on this sheet."]
    scales += [f"{view.name}: {scale_in_words(view.scale)}" for view in plan.plans if view.scale]
    entries = [
        Entry("title", summary.name),
        *(Entry("note", scale) for scale in scales),
        *(Entry("warning", warning) for warning in plan.warnings),
    ]
    if plan.totals:
        entries.append(Entry("heading", "class", ("amount",)))
        entries += [
            Entry("row", total.kind.name, (total.amount,), total.kind.colour) for total in plan.totals
        ]
    if any(not total.kind.thing for total in plan.totals):
        entries.append(Entry("note", "These lengths are of drawn line."))
    keys = [
        ("wall's centre line", plan.walls, WALL_COLOUR),
        ("opening, jamb to jamb", plan.openings, OPENING_COLOUR),
        ("room", plan.rooms, ROOM_COLOUR),
        ("view that is not counted", summary.left_out, LEFT_OUT_COLOUR),
    ]
    if shown := [Entry("row", name, (f"{len(found):,}",), colour) for name, found, colour in keys if found]:
        entries += [Entry("heading", "mark", ("count",)), *shown]
    if summary.left_out:
        entries.append(Entry("note", f"Not counted: {'; '.join(summary.left_out)}."))
    for header, rows in takeoff_tables([summary]):
        entries.append(Entry("heading", header[0], tuple(header[1:])))
        entries += [Entry("row", row[0], tuple(row[1:])) for row in rows]
    return entries
