"""Units of length that drawings come in."""

import math

from cadvision.errors import UsageError

METRES = {"mm": 0.001, "cm": 0.01, "m": 1.0, "in": 0.0254, "ft": 0.3048}


def metres_per(units: str | float) -> float:
    """Metres in one drawing unit, given a unit's name or that number itself.

    >>> metres_per("ft"), metres_per("0.05")
    (0.3048, 0.05)
    """
    try:
        metres = METRES.get(str(units).lower()) or float(units)
    except ValueError:
        metres = math.nan
    if not 1e-7 <= metres <= 1e3:
        raise UsageError(
            f"'{units}' is not a unit. Give {', '.join(METRES)}, or the metres in one drawing unit."
        )
    return metres
