"""Stages, one after the other."""

from collections.abc import Mapping, Sequence
from typing import Any

from cadvision.analysis.request import Request, Stage
from cadvision.registry import STAGES
from cadvision.structures.plan import Plan

PHASES = ("survey", "spot", "measure")
"""``info`` runs the first, and ``label`` runs its rules in place of the second."""


class Pipeline:
    """Built from a config's ``stages``, which lists the stages of each phase."""

    def __init__(self, stages: Mapping[str, Sequence[Any]]) -> None:
        self.phases: dict[str, list[Stage]] = {
            phase: [STAGES.build(stage) for stage in stages[phase]] for phase in PHASES
        }

    def __call__(self, plan: Plan, request: Request, phases: Sequence[str] = PHASES) -> Plan:
        for phase in phases:
            for stage in self.phases[phase]:
                plan = stage(plan, request)
        return plan
