"""What a class is to a take-off. Only its name can say, since users bring their own tables."""

import re

import numpy as np

from cadvision.structures.classes import ClassTable

_ROLES = dict(
    wall=(False, r"walls?"),
    door=(True, r"doors?"),
    window=(True, r"windows?"),
    doorway=(True, r"opening symbol"),
)
"""For each role, whether its classes are things, and the words that their names end in."""
OPENINGS = ("door", "window", "doorway")


def roles_of(classes: ClassTable) -> np.ndarray:
    """Each label's role or "", with a last entry for ``IGNORE``. A "wall light" is no wall."""

    def role(name: str, thing: bool) -> str:
        fitting = (
            key
            for key, (counted, words) in _ROLES.items()
            if counted == thing and re.search(rf"(?i)(?:^|[\s_-]){words}$", name)
        )
        return next(fitting, "")

    return np.array([*(role(entry.name, entry.thing) for entry in classes.entries), ""])
