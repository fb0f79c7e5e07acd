"""The take-off's stages: their speed, and when run as a script their errors on generated buildings."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from harness import Case

from cadvision.analysis.request import Request
from cadvision.datasets.plans.plan import generate_building
from cadvision.evaluation.takeoff import OpeningWidthMetric, RoomMetric, WallLengthMetric
from cadvision.registry import STAGES
from cadvision.structures.drawing import Drawing
from cadvision.structures.plan import Plan
from cadvision.structures.sheet import Sheet

ORDER = ("FindBareLeaves", "JoinOpenings", "MeasureSymbols", "MeasureOpenings", "FindWallsAndRooms")


def estate(side: int) -> Drawing:
    """``side`` by ``side`` copies of one labelled building."""
    one = generate_building(0, 0, surroundings=False).drawing
    step, symbols = one.bounds[2:] - one.bounds[:2] + 5, one.symbol.max() + 1
    copies = [
        one.transform(np.eye(2), step * divmod(index, side)).replace(
            symbol=np.where(one.symbol < 0, -1, one.symbol + index * symbols)
        )
        for index in range(side**2)
    ]
    return Drawing.concatenate(copies).numbered()


def measure(drawing: Drawing) -> Plan:
    plan = Plan.of(Sheet(drawing))
    for name in ORDER:
        plan = STAGES.build(dict(type=name))(plan, Request(None))
    return plan


def cases() -> Iterator[Case]:
    for side in (1, 3, 8):
        drawing = estate(side)
        name = f"openings, walls and rooms of {len(drawing):,} primitives"
        yield Case(name, partial(measure, drawing), large=side > 3)


def main() -> None:
    """Each building has its true labels, so the errors are the take-off's own."""
    truths = [generate_building(11, index, surroundings=False) for index in range(40)]
    pairs = [(truth, measure(truth.drawing)) for truth in truths]
    for metric in (OpeningWidthMetric(), WallLengthMetric(), RoomMetric()):
        each = [metric.compare(*pair) for pair in pairs]
        for name, pooled in metric.compute_metrics(each).items():
            median = np.median([part / whole for part, whole in (row[name] for row in each) if whole])
            print(f"{name:24} pooled {pooled:.3f}, median building {median:.3f}")


if __name__ == "__main__":
    main()
