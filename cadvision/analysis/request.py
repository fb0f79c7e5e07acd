"""What a stage is, and what it is told."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cadvision.io.readers.rules import Rules
from cadvision.structures.edits import Edits
from cadvision.structures.plan import Plan


@dataclass(frozen=True)
class Request:
    """What the user asked for, for one sheet.

    Attributes:
        model: The spotter.
        surveyor: The network behind the scale and the views.
        units: A unit, a page's scale or the metres in one drawing unit. Inferred if None.
        ignore_names: Whether classes come from geometry alone.
        progress: Called with the tiles done and the tiles in all.
        all_views: Whether to take the whole sheet for one plan.
        rules: The user's names for classes, which outrank the model.
        edits: Corrections that were made for this sheet.
    """

    model: Any
    surveyor: Any = None
    units: str | float | None = None
    ignore_names: bool = False
    progress: Callable[[int, int], None] | None = None
    all_views: bool = False
    rules: Rules | None = None
    edits: Edits | None = None


Stage = Callable[[Plan, Request], Plan]
"""Registered in ``STAGES`` as a class, and listed in a config."""
