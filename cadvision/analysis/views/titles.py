"""Which text is a view's title, and what the title says that the view is."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from cadvision.structures.sheet import Text
from cadvision.structures.view import View

_OTHER = re.compile(
    r"\b(sections?|elevations?|details?|schedules?|legend[ae]?|key|diagrama?|facades?|roof(?! level)"
    r"|(front|rear|side|left|right) view|cortes?|secc?ion|seccio|elevac[aiõ]\w*|alzados?|fachadas?"
    r"|detal[hl]es?|leyenda|quadro|cuadro|cobertura|vista|coupe|toiture|sezione|prospetto|copertura"
    r"|\w*schnitt|\w*ansicht|\w*liste|dachaufsicht|doorsnede|\w*gevel|przekroj|schema|elewacja|kesit\w*|gorunus\w*"
    r"|potongan|tampak|mat (cat|dung)|разрез|фасад|узел|сечение|схема|экспликация|кровли|спецификация"
    r"|условные)\b|剖面|立面|详图|大样|图例|门窗|系统图|屋顶|屋面|断面|詳細|입면|단면"
)
_PLAN = re.compile(
    r"\b((floor)?plans?|(floor|storey)(?! (slab|level|finish))|basement|mezzanine|layout|planta|plano"
    r"|pavimento|terreo|grundriss|\w*geschoss|etage|rez-de-chaussee|pianta|plattegrond|verdieping|rzut"
    r"|pudorys|kat plani|denah|mat bang|план|этаж\w*)\b|平面|평면"
)
_REACH = 0.45
"""How far from a view its title may stand, as a share of its size."""
_LONGEST = 60


def title_says(title: str) -> int:
    """1 for a floor plan, -1 for another view and 0 for neither. A roof plan is another view.

    >>> [title_says(title) for title in ("Planta baixa", "C O R T E  A-A", "Roof plan", "Kitchen")]
    [1, -1, -1, 0]
    """
    words = re.sub(r"(?<=\b\w) (?=\w\b)", "", title).casefold()
    words = "".join(c for c in unicodedata.normalize("NFD", words) if not "\u0300" <= c <= "\u036f")
    words = unicodedata.normalize("NFC", words)
    return -1 if _OTHER.search(words) else int(bool(_PLAN.search(words)))


def titles_of(views: Sequence[View], texts: Sequence[Text], y_down: bool) -> list[str]:
    """Each view's title, or an empty one: large lettering beside it that names a kind of drawing."""
    worded = [t for t in texts if len(t.text) <= _LONGEST and sum(map(str.isalpha, t.text)) >= 2]
    titles, merits = [""] * len(views), np.zeros(len(views))
    if not (worded and views):
        return titles
    usual = np.median([text.height for text in worded]) + 1e-30
    low, high = np.reshape([view.box for view in views], (-1, 2, 2)).transpose(1, 0, 2)
    size = np.sqrt((high - low).prod(1)) + 1e-30
    for text in worded:
        says, large = title_says(text.text), text.height / usual
        if not says and large < 1.5:
            continue
        outside = np.maximum(low - text.centre, text.centre - high)
        above = text.centre[1] < low[:, 1] if y_down else text.centre[1] > high[:, 1]
        distance = np.hypot(*(outside.clip(0) * (2, 1)).T) * np.where(above, 1.6, 1)
        nearest = int(distance.argmin())
        away = distance[nearest] / max(_REACH * size[nearest], 12 * text.height)
        # Within a plan, such words label its floors and mark where sections are cut.
        within = views[nearest].is_plan and outside[nearest].max() < -text.height
        merit = min(large, 3) * (3 if says else 1) * (1 - away / 2)
        if away < 1 and large > 0.95 and not within and merit > merits[nearest]:
            titles[nearest], merits[nearest] = text.text.strip(), merit
    return titles
