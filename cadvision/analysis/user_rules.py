"""The stage in which a user's rules outrank the model."""

import numpy as np

from cadvision.analysis.edits import scraps
from cadvision.analysis.labelling import apply_rules
from cadvision.analysis.request import Request
from cadvision.geometry.groups import dense_ids
from cadvision.registry import STAGES
from cadvision.structures.classes import BACKGROUND, IGNORE, ClassTable
from cadvision.structures.drawing import Drawing
from cadvision.structures.plan import Plan


@STAGES.register_module()
class ApplyRules:
    """What a rule matches in a plan gets that rule's class. The rest, and ``ignore``, keep the model's."""

    def __call__(self, plan: Plan, request: Request) -> Plan:
        rows = np.flatnonzero(plan.counted)
        if request.rules is None or not len(rows):
            return plan
        drawing, ruled = plan.drawing, apply_rules(plan.drawing.take(rows), request.rules, request.model)
        own = [entry for entry in request.rules.classes.entries if entry.name not in drawing.classes.names]
        classes = ClassTable((*drawing.classes.entries, *own))
        place = np.array([classes.names.index(name) for name in request.rules.classes.names])
        decided = ~ruled.unmatched & (ruled.drawing.label != IGNORE)
        rows, said = rows[decided], ruled.drawing.take(decided)
        if not len(rows):
            return plan.replace(
                notes=[*plan.notes, "No rule gave a class to anything in a plan. Check the names."]
            )

        label, symbol, score = drawing.label.copy(), drawing.symbol.copy(), drawing.score.copy()
        left = scraps(drawing, rows)
        label[left], symbol[left] = BACKGROUND, -1
        label[rows], score[rows] = place[said.label], 1.0
        grouped = _symbols(said.replace(label=label[rows]), drawing.take(rows))
        symbol[rows] = np.where(said.symbol < 0, -1, symbol.max() + 1 + grouped)
        symbol[symbol >= 0] = dense_ids(symbol[symbol >= 0])
        return plan.replace(drawing=drawing.replace(classes=classes, label=label, symbol=symbol, score=score))


def _symbols(said: Drawing, found: Drawing) -> np.ndarray:
    """Rules take loose strokes that touch for one symbol. Where the model knows them all, it parts them."""
    clump = said.symbol + 1
    unknown = (found.label != said.label) | (said.insert >= 0)
    parted = np.where(np.bincount(clump, unknown)[clump] == 0, found.symbol, -1)
    return dense_ids(clump * (parted.max() + 2) + parted + 1)
