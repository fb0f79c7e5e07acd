"""How large a drawing's unit is, and how we know."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Scale:
    """A decision, with what is needed to check it.

    Attributes:
        name: As a drafter would say it, and as ``--units`` takes it: ``mm``, ``1:100``, or ``0.0123 m``.
        reason: Words that follow the name, such as "from 41 dimensions".
        sure: Whether the user gave it, or independent cues agree on it and leave no likely rival.
        rivals: The names of other scales that the evidence leaves open, the likeliest first.
    """

    metres_per_unit: float
    name: str
    reason: str
    sure: bool
    rivals: Sequence[str] = ()

    def __str__(self) -> str:
        return f"{self.name}, {self.reason}"

    @property
    def doubt(self) -> str:
        """What every output says of an unsure scale; empty for a sure one."""
        if self.sure:
            return ""
        rivals = f" It could also be {' or '.join(self.rivals)}." if self.rivals else ""
        return (
            f"The scale is not sure, so counts and lengths may be wrong.{rivals} "
            "Check a known length, and set the scale with --units."
        )
