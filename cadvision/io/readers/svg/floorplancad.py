"""FloorPlanCAD's labels, in both releases, and the attributes that ``write_labels`` adds to them."""

import json
from collections.abc import Iterable, Sequence

import numpy as np

from cadvision.io.readers.limits import UnreadableError
from cadvision.io.readers.svg.coordinates import Attributes
from cadvision.structures.classes import BACKGROUND, FLOORPLANCAD, IGNORE, ClassTable
from cadvision.structures.drawing import Drawing

METRES_PER_UNIT = 0.1
CHAIN = "data-chain"
"""On a path whose straight pieces are one primitive."""
IGNORED, INSERT, ORIGINAL = "data-ignore", "data-insert", "data-original"
ID = "data-id"
"""A primitive's id in the drawing that was labelled."""
CLASSES, INSERTS = "data-classes", "data-inserts"
"""On the root, as JSON: a user's class table, and each block instance's name and parent."""

_V1_OF_V2 = np.array([0, 33, 34, *range(1, 18), 20, 21, 18, 19, *range(22, 31), 35, 31, 32])

MARKS = frozenset(["semanticId", "instanceId", "semantic-id", "instance-id", IGNORED, INSERT, ORIGINAL])
Marks = tuple[tuple[str, str], ...]
"""An element's attributes that are in ``MARKS``."""


def is_tile(root: Attributes, marks: Iterable[Marks]) -> bool:
    """Whether there are labels or, since a tile may have none, the root is that of either release."""
    if any(name in ("semanticId", "semantic-id") for mark in marks for name, _ in mark):
        return True
    second_release = {"viewBox": "0 0 100.0 100.0", "style": "background-color: #000;"}
    return root.get("tag") == "svg" or second_release.items() <= root.items()


def with_labels(drawing: Drawing, root: Attributes, marks: Sequence[Marks], tags: np.ndarray) -> Drawing:
    """Fill the columns from the ``marks`` to which ``tags`` point (-1 for none)."""
    elements = [*map(dict, marks), {}]

    def column(name: str, absent: int) -> np.ndarray:
        try:
            return np.array([int(element.get(name, absent)) for element in elements], np.int64)
        except (ValueError, OverflowError) as error:
            raise UnreadableError(f"has a {name} that is not a whole number. Correct it.") from error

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
