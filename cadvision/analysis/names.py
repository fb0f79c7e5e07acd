"""Names of layers and blocks, and the tags of doors and windows, as evidence beside the model's."""

import unicodedata
from collections.abc import Sequence

import numpy as np
from scipy.spatial import cKDTree

from cadvision.analysis.name_words import DOORS, WINDOWS, classes_named
from cadvision.analysis.takeoff.marks import MARKS
from cadvision.geometry.groups import dense_ids
from cadvision.structures.classes import ClassTable
from cadvision.structures.drawing import Drawing, length_weight
from cadvision.structures.sheet import Text

NAME_ODDS = 12.0
"""The most by which names multiply a class's odds, so one that the model finds far less likely never wins."""
TAG_ODDS = 4.0
TAG_METRES = 1.2
_FULL_AGREEMENT = 0.6
"""A name counts in full when the model gives its classes this share of all that bears it."""


def tipped(scores: np.ndarray, drawing: Drawing, texts: Sequence[Text] = ()) -> np.ndarray:
    """N×C probabilities of ``drawing.classes``, leaning towards what names say. The unit must be known."""
    weights = length_weight(drawing.lengths * (drawing.metres_per_unit or 1.0)) + 1e-6
    odds = np.ones_like(scores)
    for names, column in ((drawing.layer_names, drawing.layer), _named_blocks(drawing)):
        rows = np.flatnonzero((column >= 0) & (column < len(names)))
        said = _masks(drawing.classes, [classes_named(name) for name in names])[column[rows]]
        name = dense_ids(column[rows])
        agreed = np.bincount(name, weights[rows] * (scores[rows] * said).sum(1)) / np.bincount(
            name, weights[rows]
        )
        strength = NAME_ODDS ** np.minimum(1, agreed / _FULL_AGREEMENT)
        odds[rows] *= np.where(said, strength[name, None], 1).astype(odds.dtype)
    scores = _tagged(scores, drawing, texts) * np.minimum(odds, NAME_ODDS)
    return scores / scores.sum(1, keepdims=True).clip(1e-30)


def _masks(classes: ClassTable, meanings: Sequence[frozenset[str]]) -> np.ndarray:
    return np.array([[name in said for name in classes.names] for said in meanings], bool).reshape(
        -1, len(classes)
    )


def _named_blocks(drawing: Drawing) -> tuple[list[str], np.ndarray]:
    """The block names that say something, and for each primitive the innermost of those around it, or -1."""
    names = [name for name in dict.fromkeys(drawing.insert_names) if classes_named(name)]
    place = {name: index for index, name in enumerate(names)}
    own = np.array([*(place.get(name, -1) for name in drawing.insert_names), -1])
    found, parents = own.copy(), np.append(drawing.insert_parents, -1)
    around = parents
    while (around >= 0).any():
        found, around = np.where(found < 0, own[around], found), parents[around]
    return names, found[np.where(drawing.insert < len(own), drawing.insert, -1)]


def _tagged(scores: np.ndarray, drawing: Drawing, texts: Sequence[Text]) -> np.ndarray:
    """A tag such as D2 or W11 says which kind of opening is beside it, and not that there is one."""
    words = [unicodedata.normalize("NFKC", text.text).strip() for text in texts]
    tags = [
        (text.centre, kind)
        for text, word in zip(texts, words)
        for kind, pattern in enumerate((MARKS["door"], MARKS["window"]))
        if pattern.fullmatch(word)
    ]
    if not tags:
        return scores
    kinds, (centres, kind) = _masks(drawing.classes, [frozenset(DOORS), frozenset(WINDOWS)]), zip(*tags)
    reach = TAG_METRES / (drawing.metres_per_unit or 1.0)
    nearest = cKDTree(centres).query(drawing.midpoints, distance_upper_bound=reach)[1]
    rows, opening = np.flatnonzero(nearest < len(tags)), kinds.any(0)
    before = scores[rows] * opening
    after = before * np.where(kinds[np.array(kind)[nearest[rows]]], TAG_ODDS, 1)
    scores = scores.copy()
    scores[rows] += after * (before.sum(1) / after.sum(1).clip(1e-30))[:, None] - before
    return scores
