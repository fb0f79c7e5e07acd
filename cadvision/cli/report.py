"""What the commands print about a plan."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from cadvision.cli import terminal
from cadvision.io.writers.text import scale_in_words, takeoff_tables
from cadvision.structures.plan import Plan
from cadvision.structures.summary import Summary, overall
from cadvision.structures.totals import Total


def survey(path: Path, plan: Plan, headline: str) -> None:
    """Warnings, then the sheet's name, its scale, and what was left out of it."""
    name = f"{path}, page {plan.sheet.page}" if plan.sheet.pages > 1 else str(path)
    for warning in plan.warnings:
        terminal.warn(f"{name}: {warning}")
    terminal.heading(f"{name}: {headline if plan.plans else 'no floor plan'}")
    if plan.plans:
        terminal.fact("scale", scale_in_words(plan.scale))
    for view in plan.plans:
        if view.scale:
            terminal.fact("scale", f"of {view.name}: {scale_in_words(view.scale)}")
    others = Counter(view.title for view in plan.views if not view.is_plan)
    untitled = others.pop("", 0)
    left_out = [*others, *[f"{untitled} untitled view{'s' * (untitled > 1)}"] * bool(untitled)]
    terminal.fact("left out", "; ".join(left_out))
    terminal.fact("skipped", terminal.counts(plan.sheet.skipped))


def wrote(paths: Sequence[Path]) -> None:
    terminal.fact("wrote", ", ".join([*map(str, paths[:1]), *(path.name for path in paths[1:])]))


def takeoff(summaries: Sequence[Summary], failed: Sequence[str] = ()) -> None:
    totals(overall(summaries, failed).totals)
    for table in takeoff_tables(summaries, failed):
        terminal.table(*table)


def totals(found: Sequence[Total]) -> None:
    rows = [[t.kind.name, *([t.amount, ""] if t.kind.thing else ["", t.amount])] for t in found]
    terminal.table(["class", "count", "drawn line"], rows)
