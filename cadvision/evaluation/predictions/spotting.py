"""Predicted symbols as JSON or as labelled SVG."""

from pathlib import Path

import numpy as np
import orjson
from scipy.spatial import KDTree

from cadvision.errors import CadvisionError
from cadvision.evaluation.predictions.files import first_file
from cadvision.io.files import whole_file
from cadvision.io.readers.svg import read_svg
from cadvision.io.writers.labels import write_labels
from cadvision.structures.classes import BACKGROUND
from cadvision.structures.drawing import Drawing
from cadvision.structures.samples import SpottingSample

_SAME_METRES = 0.002


def save(data_sample: SpottingSample, stem: Path) -> None:
    """A tile to look at or train on, and the JSON that also keeps the scores."""
    found = data_sample.pred_drawing
    write_labels(found, f"{stem}.labels.svg")
    rows = zip(found.label.tolist(), found.symbol.tolist(), found.score.tolist())
    primitives = [
        {"class": found.classes.names[label], "symbol": None if symbol < 0 else symbol, "score": score}
        for label, symbol, score in rows
    ]
    with whole_file(Path(f"{stem}.json")) as scratch:
        scratch.write_bytes(orjson.dumps({"primitives": primitives}))


def load(data_sample: SpottingSample, stem: Path) -> None:
    path, truth = first_file(stem, (".json", ".labels.svg", ".svg")), data_sample.gt_drawing
    data_sample.pred_drawing = _from_json(path, truth) if path.suffix == ".json" else _from_svg(path, truth)


def _from_json(path: Path, truth: Drawing) -> Drawing:
    """Reads what ``save`` writes, and the results of ``spot``, whose scores are the symbols'."""
    labels = {name: label for label, name in enumerate(truth.classes.names)}
    try:
        content = orjson.loads(path.read_bytes())
        scores = {each.get("id", n): each["score"] for n, each in enumerate(content.get("symbols", []))}
        primitives = content["primitives"]
        ids = [each.get("id", row) for row, each in enumerate(primitives)]
        if unknown := {each["class"] for each in primitives} - labels.keys():
            raise CadvisionError(f"{path}: the truth has no class {unknown.pop()!r}. Use its class names.")
        label = np.array([labels[each["class"]] for each in primitives], np.int64)
        symbols = [each.get("symbol") for each in primitives]
        symbol = np.array([-1 if number is None else number for number in symbols], np.int64)
        score = np.array([float(each.get("score", scores.get(each.get("symbol"), 1))) for each in primitives])
    except (AttributeError, KeyError, OSError, OverflowError, TypeError, ValueError) as error:
        raise CadvisionError(
            f'{path}: is not a prediction. Write {{"primitives": [{{"class", "symbol", "score"}}, …]}}.'
        ) from error
    if len(label) != len(truth):
        raise CadvisionError(
            f"{path}: has {len(label):,} primitives, and the truth {len(truth):,}. List each, in its order."
        )
    if ids not in (truth.id.tolist(), list(range(len(truth)))):
        raise CadvisionError(
            f"{path}: its ids are not the truth's. List the truth's primitives, in its order."
        )
    return truth.replace(label=label, symbol=symbol, score=score)


def _from_svg(path: Path, truth: Drawing) -> Drawing:
    """Primitives may come in any order. Those that are left out count as background."""
    found = read_svg(path).drawing
    if found.metres_per_unit is None:  # it has no labels at all
        found = found.replace(metres_per_unit=truth.metres_per_unit, classes=truth.classes)
    rows = _same_rows(truth, found)
    if (rows < 0).any():
        raise CadvisionError(
            f"{path}: {(rows < 0).sum():,} of its primitives are not in the truth. Label the truth's own."
        )
    label, symbol = np.full(len(truth), BACKGROUND), np.full(len(truth), -1)
    label[rows], symbol[rows] = found.label.clip(BACKGROUND), found.symbol
    return truth.replace(classes=found.classes, label=label, symbol=symbol, score=np.ones(len(truth)))


def _same_rows(truth: Drawing, found: Drawing) -> np.ndarray:
    """The truth's row for each found primitive, or -1. Duplicates pair up in their order."""
    if not (len(truth) and len(found)):
        return np.full(len(found), -1)
    true_places, found_places = _places(truth), _places(found)
    tree = KDTree(true_places)
    distance, nearest = tree.query(found_places)
    copies: dict[int, list[int]] = {}
    for row, first in reversed(list(enumerate(tree.query(true_places)[1].tolist()))):
        copies.setdefault(first, []).append(row)
    firsts = np.where(distance < _SAME_METRES, tree.query(true_places[nearest])[1], -1)
    return np.array([copies[first].pop() if copies.get(first) else -1 for first in firsts.tolist()])


def _places(drawing: Drawing) -> np.ndarray:
    """Each primitive's box and midpoint, in metres from the frame's corner."""
    drawing = drawing.in_metres()
    return (np.hstack([drawing.boxes, drawing.midpoints]) - np.tile(drawing.extent[:2], 3)).round(5)
