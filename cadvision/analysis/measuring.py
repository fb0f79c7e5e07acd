"""The stage that lists the symbols."""

from cadvision.analysis.request import Request
from cadvision.geometry.symbols import with_symbols
from cadvision.registry import STAGES
from cadvision.structures.plan import Plan


@STAGES.register_module()
class MeasureSymbols:
    """Reads the drawing's labels; writes ``symbols`` and ``footprints``. It follows every change of label."""

    def __call__(self, plan: Plan, request: Request) -> Plan:
        return with_symbols(plan)
