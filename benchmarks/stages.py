"""Each stage of ``spot``, on a small sheet and on a site of many buildings."""

from collections.abc import Iterator
from functools import partial

from files import site
from harness import Case

import cadvision
from cadvision.analysis.request import Request, Stage
from cadvision.datasets.sheets.compose import generate_sheet
from cadvision.structures.plan import Plan
from cadvision.structures.sheet import Sheet


def afresh(stage: Stage, plan: Plan, request: Request) -> Plan:
    """On copies, which have cached nothing."""
    sheet = plan.sheet.replace(drawing=plan.sheet.drawing.replace())
    return stage(plan.replace(sheet=sheet, drawing=plan.drawing.replace()), request)


def cases() -> Iterator[Case]:
    inferencer = cadvision.SpottingInferencer()
    request = Request(inferencer.model, inferencer.surveyor)
    for count in (5_000, 50_000):
        plan = Plan.of(Sheet(site(count).replace(metres_per_unit=None)))
        for stage in (stage for phase in inferencer.pipeline.phases.values() for stage in phase):
            before, plan = plan, stage(plan, request)
            if plan is not before:
                name = f"{type(stage).__name__}, {count:,} primitives"
                yield Case(name, partial(afresh, stage, before, request), large=count > 5_000)
    yield Case("generate 10 sheets", lambda: [generate_sheet(0, index) for index in range(10)])
