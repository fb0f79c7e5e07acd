"""What a stage is, and what it is told."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cadvision.structures.plan import Plan


@dataclass(frozen=True)
class Request:
    """What the user asked for, for one sheet.

    Attributes:
        model: The spotter.
        units: A unit, a page's scale or the metres in one drawing unit. Inferred if None.
        ignore_names: Whether classes come from geometry alone.
        progress: Called with the tiles done and the tiles in all.
    """

    model: Any
    units: str | float | None = None
    ignore_names: bool = False
    progress: Callable[[int, int], None] | None = None


Stage = Callable[[Plan, Request], Plan]
"""Registered in ``STAGES`` as a class, and listed in a config."""
