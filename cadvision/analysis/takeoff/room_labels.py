"""The stage that reads rooms' names, numbers and printed areas."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from scipy.spatial import KDTree

from cadvision.analysis.request import Request
from cadvision.analysis.takeoff.floor import as_complex
from cadvision.analysis.takeoff.room_words import (
    ROOM_NUMBER,
    could_name,
    is_a_room,
    is_outdoors,
    is_wide,
    split_area,
)
from cadvision.geometry.groups import components
from cadvision.io.writers.text import Wording
from cadvision.registry import STAGES
from cadvision.structures.building import AREA_TOLERANCE, Room
from cadvision.structures.plan import Plan
from cadvision.structures.ragged import groups
from cadvision.structures.sheet import Text
from cadvision.structures.summary import is_imperial

_LINE_SPACING = 2.6
"""The lines of one label are at most this many letter heights apart."""
_MOST_NAMES, _MOST_LISTED = 4, 5


@STAGES.register_module()
class NameRooms:
    """Reads ``rooms`` and the sheet's texts; writes each room's name, number and printed area."""

    def __call__(self, plan: Plan, request: Request) -> Plan:
        rooms, texts, imperial = list(plan.rooms), plan.sheet.texts, is_imperial(plan)
        if not (rooms and texts):
            return plan
        shapes = [shapely.Polygon(room.polygon, room.holes) for room in rooms]
        text, room = shapely.STRtree(shapes).query(shapely.points([text.centre for text in texts]), "within")
        marks = {opening.mark for opening in plan.openings}
        for own in groups(room):
            inside = [texts[index] for index in text[own] if texts[index].text.strip()]
            index = room[own[0]]
            rooms[index] = _labelled(rooms[index], inside, marks, plan.drawing.y_down, imperial)
        return plan.replace(rooms=rooms, notes=[*plan.notes, *_differences(rooms, Wording(imperial))])


def _labelled(room: Room, texts: Sequence[Text], marks: set[str], y_down: bool, imperial: bool) -> Room:
    """Labels that hold a word for a room or an area name it together. Failing those, the largest does."""
    known, others, areas = [], [], []
    for label in _labels(texts, y_down):
        lines, stated = zip(*(split_area(text.text, imperial) for text in label))
        words = [line for line in lines if could_name(line) and line not in marks]
        name = ("" if all(len(word) == 1 and is_wide(word) for word in words) else " ").join(words)
        number = next(filter(ROOM_NUMBER.fullmatch, lines), "")
        areas += [area for area in stated if area][:1]
        height = max(text.height for text in label)
        if is_a_room(name) or any(stated):
            known.append((height, name, number))
        elif (len(name) > 2 or is_wide(name)) and len(words) <= 3:
            others.append((height, name, number))
    if not known and len({name for _, name, _ in others}) > _MOST_NAMES:  # notes, as on a wiring plan
        others = []
    chosen = sorted(known, key=lambda label: -label[0]) or sorted(others)[-1:]
    names = list(dict.fromkeys(name for _, name, _ in chosen if name))[:_MOST_NAMES]
    number = next((number for *_, number in chosen if number), "")
    # Several areas are the parts of an open plan, unless one of them is the whole.
    printed = min([sum(areas), *areas], key=lambda area: abs(area - room.area_m2)) if areas else None
    outdoor = all(map(is_outdoors, names)) if any(map(is_a_room, names)) else room.outdoor
    return replace(room, name=" / ".join(names), number=number, printed_area_m2=printed, outdoor=outdoor)


def _labels(texts: Sequence[Text], y_down: bool) -> list[list[Text]]:
    """Lines that stand one above the other, in the order of reading."""
    texts = list({(text.text, text.centre): text for text in texts}.values())
    if not texts:
        return []
    centres = np.array([text.centre for text in texts])
    height, angle, count = np.array([(text.height, text.angle, len(text.text)) for text in texts]).T
    near = KDTree(centres).query(centres, list(range(1, min(len(texts), 8) + 1)))[1]
    one, other = np.arange(len(texts)).repeat(near.shape[1]), near.ravel()
    place = as_complex(centres)
    step, size = (
        (place[other] - place[one]) * np.exp(-1j * angle[one]),
        np.maximum(height[one], height[other]),
    )
    stacked = (
        (np.cos(angle[one] - angle[other]) > 0.98)
        & (np.abs(step.imag) < _LINE_SPACING * size)
        & (np.abs(step.real) < size * (0.5 + 0.4 * np.maximum(count[one], count[other])))
        & (np.minimum(height[one], height[other]) > 0.4 * size)
    )
    labels = []
    for own in groups(components(len(texts), one[stacked], other[stacked])):
        turned = (place[own] - place[own[0]]) * np.exp(-1j * angle[own[0]])
        line = np.round(turned.imag * (1 if y_down else -1) / max(height[own].min(), 1e-12))
        labels.append([texts[index] for index in own[np.lexsort((turned.real, line))]])
    return labels


def _differences(rooms: Sequence[Room], say: Wording) -> list[str]:
    listed = [
        f"{room.title} ({say.area(room.area_m2)}, printed {say.area(room.printed_area_m2 or 0)})"
        for room in rooms
        if room.differs_from_print
    ]
    more = f", and {len(listed) - _MOST_LISTED} more" if len(listed) > _MOST_LISTED else ""
    note = f"Areas that differ from the printed ones by over {AREA_TOLERANCE:.0%}: "
    return [f"{note}{', '.join(listed[:_MOST_LISTED])}{more}."] if listed else []
