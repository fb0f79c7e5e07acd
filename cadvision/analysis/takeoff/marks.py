"""The stage that reads the marks of doors and windows."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from cadvision.analysis.request import Request
from cadvision.geometry.symbols import with_places
from cadvision.registry import STAGES
from cadvision.structures.plan import Plan
from cadvision.structures.roles import roles_of
from cadvision.structures.sheet import Text

_CODE = r"[-. ]?\d{1,4}(?:[-.]\d{1,2})?[A-Za-zА-я]?"
MARKS = dict(
    door=re.compile(rf"(?:[A-Z]{{0,2}}[DM]|D[A-Z]|P[A-Z]?|T|Д[А-Я]?|[A-Z]M[甲乙丙]){_CODE}"),
    window=re.compile(rf"(?:[A-Z]?[WC]|W[A-Z]|V[A-Z]?|[FJ]|О[А-Я]?|OK){_CODE}"),
)
"""By the word's first letter: door, men, porte, Tür; window, chuang, ventana, Fenster."""
_ANY_MARK = re.compile(rf"[^\W\d]{{0,4}}{_CODE}")
_MARK_ATTRIBUTE = re.compile(r"(?i)mark|tag|n(?:o|r|um)\b|number|ref|sym|code|type|id\b|编号")
_NUMBER = re.compile(r"\d{1,3}[A-Z]?")
_REACH, _NUMBER_REACH, _OTHER_KIND = 1.5, 0.9, 0.7
"""Metres from an opening to a mark and to a bare number in a tag, and added for the other kind's letter."""


@STAGES.register_module()
class MarkOpenings:
    """Reads ``openings`` and the sheet's texts; writes each opening's ``mark``."""

    def __call__(self, plan: Plan, request: Request) -> Plan:
        texts = [t._replace(text=unicodedata.normalize("NFKC", t.text).strip()) for t in plan.sheet.texts]
        texts = [text for text in texts if _ANY_MARK.fullmatch(text.text)]
        if not (texts and plan.openings):
            return plan
        first = plan.footprints.first[np.searchsorted(plan.footprints.id, [o.symbol for o in plan.openings])]
        marks: dict[int, str] = {}
        used = set()
        for _, opening, text in sorted([*_attributes(plan, first, texts), *_tags(plan, first, texts)]):
            if opening not in marks and text not in used:
                marks[opening] = texts[text].text
                used.add(text)
        openings = [
            replace(opening, mark=marks.get(index, "")) for index, opening in enumerate(plan.openings)
        ]
        return with_places(plan.replace(openings=openings))


def _attributes(plan: Plan, first: np.ndarray, texts: list[Text]) -> Iterator[tuple[float, int, int]]:
    """Of the block that an opening is drawn by, or of one around it. They come before every tag."""
    held: dict[int, int] = {}
    for index, text in enumerate(texts):
        lettered = any(pattern.fullmatch(text.text) for pattern in MARKS.values())
        if text.tag and (lettered or _MARK_ATTRIBUTE.search(text.tag)):
            held.setdefault(text.insert, index)
    for opening, insert in enumerate(plan.drawing.insert[first].tolist()):
        for rank in (-2.0, -1.0):
            if insert >= 0:
                if insert in held:
                    yield rank, opening, held[insert]
                insert = int(plan.drawing.insert_parents[insert])


def _tags(plan: Plan, first: np.ndarray, texts: list[Text]) -> Iterator[tuple[float, int, int]]:
    """Each opening and mark that are near each other, led by how far apart they are."""
    jambs, unit = np.array([opening.jambs for opening in plan.openings]), plan.units[first]
    roles = roles_of(plan.drawing.classes)[plan.drawing.label[first]]
    spans, middles = shapely.linestrings(jambs), shapely.points(jambs.mean(1))
    centres = shapely.points([text.centre for text in texts])
    opening, text = shapely.STRtree(centres).query(spans, "dwithin", _REACH / unit)
    apart = (
        shapely.distance(spans[opening], centres[text]) + shapely.distance(middles[opening], centres[text])
    ) / 2
    for metres, own, index in zip((apart * unit[opening]).tolist(), opening.tolist(), text.tolist()):
        found = texts[index]
        kinds = [kind for kind, pattern in MARKS.items() if pattern.fullmatch(found.text)]
        if kinds and (cost := metres + _OTHER_KIND * (roles[own] not in kinds)) < _REACH:
            yield cost, own, index
        elif found.insert >= 0 and _NUMBER.fullmatch(found.text) and metres < _NUMBER_REACH:
            yield _REACH + metres, own, index
