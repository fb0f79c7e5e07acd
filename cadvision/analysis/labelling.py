"""Training data from drawings whose layers and blocks already say what is what."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from cadvision.errors import CadvisionError
from cadvision.geometry.groups import components, dense_ids, group_boxes, group_sum
from cadvision.geometry.pose import main_direction, rotation
from cadvision.geometry.tiling import covering_windows, touching
from cadvision.io.readers.rules import Rule, Rules
from cadvision.structures.classes import BACKGROUND, IGNORE
from cadvision.structures.crop import Crop
from cadvision.structures.drawing import Drawing, length_weight
from cadvision.structures.ragged import expand

TILE_METRES, MARGIN_METRES = 20.0, 2.0
SYMBOL_SPAN, SYMBOL_GAP = 6.0, 0.25
"""In a class's radii: the largest block taken for one symbol, and the widest gap inside a loose one."""
_UNMATCHED = -1
_CELLS_A_GAP, _MAX_CELLS_A_SEGMENT = 3, 2000


class Labelled(NamedTuple):
    """A drawing with labels and symbols, the rules that gave them, and the mask of what no rule matched."""

    drawing: Drawing
    used: set[Rule]
    unmatched: np.ndarray


def apply_rules(drawing: Drawing, rules: Rules, model: Any = None) -> Labelled:
    """The innermost block that has a rule decides, and otherwise the layer. The unit must be known.

    Args:
        model: The spotter, which chooses where a rule names several classes. Without it they are ignored.
    """
    choices = sorted({rule.labels for rule in (*rules.layers, *rules.blocks)})
    layer_rules, block_rules = (
        _first(rules.layers, drawing.layer_names),
        _first(rules.blocks, drawing.insert_names),
    )
    layer_choices, block_choices = (
        np.array([*(choices.index(rule.labels) if rule else _UNMATCHED for rule in found), _UNMATCHED])
        for found in (layer_rules, block_rules)
    )
    choice, owner = np.full(len(drawing), _UNMATCHED), np.full(len(drawing), -1)
    for instance in _outwards(drawing):
        choice = np.where(choice == _UNMATCHED, block_choices[instance], choice)
        # A door's handle may be a block that the door's rule matches too. The outer one is the symbol.
        owner = np.where((choice != _UNMATCHED) & (choice == block_choices[instance]), instance, owner)
    by_layer = choice == _UNMATCHED
    choice[by_layer] = layer_choices[drawing.layer[by_layer]]
    unmatched = choice == _UNMATCHED
    label = np.array([*(labels[0] if len(labels) == 1 else IGNORE for labels in choices), BACKGROUND])[choice]

    used = [layer_rules[i] for i in np.unique(drawing.layer[by_layer])]
    used += [block_rules[i] for i in np.unique(owner[~by_layer])]
    drawing = drawing.replace(label=label, classes=rules.classes)
    if model is not None and np.array([*(len(labels) > 1 for labels in choices), False])[choice].any():
        allowed = np.array([np.isin(range(len(rules.classes)), labels) for labels in (*choices, ())])[choice]
        drawing, owner = _chosen(drawing, allowed, owner, model)
    return Labelled(
        drawing.replace(symbol=_symbols(drawing.in_metres(), owner)), set(filter(None, used)), unmatched
    )


def cut_tiles(drawing: Drawing) -> Iterator[Drawing]:
    """Overlapping framed tiles, turned upright as the spotter turns a sheet. Primitives stay whole."""
    sheet = drawing.in_metres()
    sheet = sheet.transform(rotation(-main_direction(sheet)))
    sheet = sheet.transform(np.eye(2), -sheet.bounds[:2])
    for window, rows in covering_windows(sheet, TILE_METRES, MARGIN_METRES):
        near = sheet.take(np.sort(rows))
        tile = near.take(touching(near, window))
        if (tile.label != IGNORE).any():
            yield Crop.of(tile, window)


def _chosen(
    drawing: Drawing, allowed: np.ndarray, owner: np.ndarray, model: Any
) -> tuple[Drawing, np.ndarray]:
    """Where a row of ``allowed`` (N×classes) has several classes, the model's likeliest, and its symbols."""
    rows, names = np.flatnonzero(allowed.sum(1) > 1), model.classes.names
    labels = np.flatnonzero(allowed[rows].any(0))
    if unknown := [name for label in labels if (name := drawing.classes.names[label]) not in names]:
        raise CadvisionError(
            f"a rule lets the model choose '{unknown[0]}', which it has not learnt. Give it a rule alone."
        )
    theirs = np.array([names.index(drawing.classes.names[label]) for label in labels])
    sheet = model.place(drawing)
    scores, centres = model.score(sheet)
    likely = (scores[rows][:, theirs] + 1e-12) * allowed[rows][:, labels]
    likely /= likely.sum(1, keepdims=True)
    restricted = np.zeros((len(rows), len(names)), np.float32)
    restricted[:, theirs] = likely
    found = model.grouper(sheet.take(rows), restricted, centres[rows])

    # A matched block, or else a symbol of the model's, takes one class as a whole.
    owner, blocks = owner.copy(), len(drawing.insert_names)
    owner[rows] = np.where((owner[rows] < 0) & (found.symbol >= 0), blocks + found.symbol, owner[rows])
    whole = dense_ids(np.where(owner[rows] >= 0, owner[rows], -1 - rows))
    votes = group_sum(likely, whole, length_weight(sheet.lengths[rows]) + 1e-6)[whole]
    label = drawing.label.copy()
    label[rows] = labels[(votes * allowed[rows][:, labels]).argmax(1)]
    return drawing.replace(label=label), owner


def _first(rules: Sequence[Rule], names: Sequence[str]) -> list[Rule | None]:
    found = {name: next((rule for rule in rules if rule.matches(name)), None) for name in set(names)}
    return [found[name] for name in names]


def _outwards(drawing: Drawing) -> Iterator[np.ndarray]:
    """Each primitive's block instance, then the one around that, and so on; -1 once there is none."""
    instance, parents = drawing.insert, np.append(drawing.insert_parents, -1)
    while (instance >= 0).any():
        yield instance
        instance = parents[instance]


def _symbols(sheet: Drawing, owner: np.ndarray) -> np.ndarray:
    """Number the things. ``owner`` is equal among primitives that are known to be one symbol, or else -1."""
    is_thing = (sheet.label > 0) & sheet.classes.is_thing[sheet.label]
    group = np.where(owner >= 0, owner, _symbol_blocks(sheet))
    first_free = group.max(initial=-1) + 1
    for label in np.unique(sheet.label[is_thing & (group < 0)]):
        loose = (sheet.label == label) & (group < 0)
        group[loose] = first_free + _clumps(sheet.take(loose), SYMBOL_GAP * sheet.classes[label].radius)
    symbol = np.full(len(sheet), -1)
    symbol[is_thing] = dense_ids((group * len(sheet.classes) + sheet.label)[is_thing])
    return symbol


def _symbol_blocks(sheet: Drawing) -> np.ndarray:
    """Each primitive's outermost instance that is mostly of its class and of a symbol's size, or -1."""
    found, levels = np.full(len(sheet), -1), list(_outwards(sheet))
    if not levels:
        return found
    instance, row = np.concatenate(levels), np.tile(np.arange(len(sheet)), len(levels))
    instance, row = instance[instance >= 0], row[instance >= 0]
    part = dense_ids(instance * (len(sheet.classes) + 1) + sheet.label[row] + 1)
    boxes = group_boxes(sheet.boxes[row], part)
    span = (boxes[:, 2:] - boxes[:, :2]).max(1)[part]
    radius = np.array([entry.radius for entry in sheet.classes.entries])[sheet.label[row]]
    fits = (span <= SYMBOL_SPAN * radius) & (2 * np.bincount(part)[part] > np.bincount(instance)[instance])
    found[row[fits]] = instance[fits]  # The last value for a row stays, and outer levels come last.
    return found


def _clumps(strokes: Drawing, gap: float) -> np.ndarray:
    """Join strokes that come within ``gap``. Comparing the cells that they cross keeps crowds cheap."""
    cell = gap / _CELLS_A_GAP
    segments, stroke = strokes.segments(cell / 4)
    start, end = (segments @ [1, 1j] / cell).T
    steps = np.ceil(np.abs(end - start)).clip(1, _MAX_CELLS_A_SEGMENT).astype(np.int64)
    segment, step = expand(steps + 1)
    crossed = (start[segment] + (end - start)[segment] * step / steps[segment]).round()
    cells, cell_of = np.unique(crossed, return_inverse=True)
    near = cKDTree(np.stack([cells.real, cells.imag], 1)).query_pairs(
        _CELLS_A_GAP + 0.5, output_type="ndarray"
    )
    edges = np.vstack([np.stack([cell_of, len(cells) + stroke[segment]], 1), near])
    return components(len(cells) + len(strokes), *edges.T)[len(cells) :]
