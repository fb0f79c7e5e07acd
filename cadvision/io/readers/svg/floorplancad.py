"""FloorPlanCAD's labels, in both releases, and the attributes that ``write_labels`` adds to them."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from cadvision.io.readers.limits import MAX_COORDINATE, UnreadableError
from cadvision.io.readers.svg.coordinates import Attributes
from cadvision.structures.classes import BACKGROUND, FLOORPLANCAD, IGNORE, ClassTable
from cadvision.structures.drawing import Drawing

METRES_PER_UNIT = 0.1
CHAIN = "data-chain"
"""On a path whose straight pieces are one primitive."""
IGNORED, INSERT, ORIGINAL = "data-ignore", "data-insert", "data-original"
FILLED, WIDTH = "data-filled", "data-width"
ID = "data-id"
"""A primitive's id in the drawing that was labelled. Reading is fastest if it is the last attribute."""
CLASSES, INSERTS = "data-classes", "data-inserts"
"""On the root, as JSON: a user's class table, and each block instance's name and parent."""

_V1_OF_V2 = np.array([0, 33, 34, *range(1, 18), 20, 21, 18, 19, *range(22, 31), 35, 31, 32])

MARKS = frozenset(
    ["semanticId", "instanceId", "semantic-id", "instance-id", IGNORED, INSERT, ORIGINAL, FILLED, WIDTH]
)
Marks = tuple[tuple[str, str], ...]
"""An element's attributes that are in ``MARKS``."""


def is_tile(root: Any) -> bool:
    """Whether there are labels or, since a tile may have none, the root is that of either release."""
    second_release = {"viewBox": "0 0 100.0 100.0", "style": "background-color: #000;"}
    if root.get("tag") == "svg" or second_release.items() <= set(root.items()):
        return True
    return root.xpath("boolean(//*[@semanticId or @semantic-id])")


def with_ids(drawing: Drawing, ids: Mapping[int, str], rows: np.ndarray) -> Drawing:
    """With the ``ids`` of these ``rows``. What an editor has added or copied since gets new ones."""
    if not ids:
        return drawing.numbered()
    table = np.full(max(max(ids), rows.max(initial=0)) + 1, -1)
    try:
        table[list(ids)] = np.array(list(map(int, ids.values())), np.int32)
    except (ValueError, OverflowError) as error:
        raise UnreadableError(f"has a {ID} that is not a whole number. Correct it.") from error
    found, new = table[rows], np.ones(len(rows), bool)
    new[np.unique(found, return_index=True)[1]] = False
    new |= found < 0
    found[new] = table.max() + 1 + np.arange(new.sum())
    return drawing.replace(id=found)


def with_labels(drawing: Drawing, root: Attributes, marks: Sequence[Marks], tags: np.ndarray) -> Drawing:
    """Fill the columns from the ``marks`` to which ``tags`` point (-1 for none)."""
    elements = [*map(dict, marks), {}]

    def column(name: str, absent: float) -> np.ndarray:
        kind = type(absent)
        try:
            return np.array([kind(element.get(name, absent)) for element in elements], kind)
        except (ValueError, OverflowError) as error:
            raise UnreadableError(
                f"has a {name} that is not a {'whole ' * (kind is int)}number. Correct it."
            ) from error

    classes = _classes(root)
    first, second = column("semanticId", BACKGROUND), column("semantic-id", BACKGROUND)
    for ids, count in ((first, len(classes)), (second, len(_V1_OF_V2))):
        if (wrong := ids[(ids < 0) | (ids >= count)]).size:
            raise UnreadableError(
                f"has the class id {wrong[0]}, but ids run from 0 to {count - 1}. Correct it."
            )
    label = np.where(second > 0, _V1_OF_V2[second].clip(max=len(classes) - 1), first)
    label[column(IGNORED, 0) > 0] = IGNORE
    instance = np.maximum(column("instanceId", -1), column("instance-id", -1))
    counted = (label > 0) & classes.is_thing[label] & (instance >= 0)
    symbol = np.full(len(label), -1)
    symbol[counted] = np.unique(instance[counted] * len(classes) + label[counted], return_inverse=True)[1]
    drawing = drawing.replace(
        label=label[tags], symbol=symbol[tags], classes=classes, metres_per_unit=METRES_PER_UNIT
    )
    width = np.nan_to_num(column(WIDTH, 0.0)).clip(0, MAX_COORDINATE)
    drawing = drawing.replace(filled=column(FILLED, 0)[tags] > 0, width=width[tags])
    if INSERTS in root:
        drawing = _with_inserts(drawing, root[INSERTS], column(INSERT, -1)[tags], column(ORIGINAL, -1)[tags])
    return drawing


def _classes(root: Attributes) -> ClassTable:
    try:
        return ClassTable.from_plain(json.loads(root[CLASSES])) if CLASSES in root else FLOORPLANCAD
    except (ValueError, TypeError) as error:
        raise UnreadableError(f"has a damaged {CLASSES} attribute. Write the labels again.") from error


def _with_inserts(drawing: Drawing, table: str, insert: np.ndarray, original: np.ndarray) -> Drawing:
    try:
        rows = json.loads(table)
        names, parents = [str(name) for name, _ in rows], np.array([parent for _, parent in rows], np.int64)
        if ((parents < -1) | (parents >= np.arange(len(rows)))).any() or (insert >= len(rows)).any():
            raise ValueError("an instance is out of range")
    except (ValueError, TypeError, OverflowError) as error:
        raise UnreadableError(f"has a damaged {INSERTS} attribute. Write the labels again.") from error
    return drawing.replace(
        insert=insert.clip(-1), original=original, insert_names=names, insert_parents=parents
    )
