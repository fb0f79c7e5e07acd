"""Training data from drawings whose layers and blocks already say what is what."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

from cadvision.geometry.groups import components, dense_ids, group_boxes
from cadvision.geometry.pose import main_direction, rotation
from cadvision.geometry.tiling import covering_windows, touching
from cadvision.io.readers.rules import Rule, Rules
from cadvision.structures.classes import BACKGROUND, IGNORE
from cadvision.structures.crop import Crop
from cadvision.structures.drawing import Drawing
from cadvision.structures.ragged import expand

TILE_METRES, MARGIN_METRES = 20.0, 2.0
SYMBOL_SPAN, SYMBOL_GAP = 6.0, 0.25
"""In a class's radii: the largest block taken for one symbol, and the widest gap inside a loose one."""
_UNMATCHED = -2
_CELLS_A_GAP, _MAX_CELLS_A_SEGMENT = 3, 2000


class Labelled(NamedTuple):
    """A drawing with labels and symbols, the rules that gave them, and the mask of what no rule matched."""

    drawing: Drawing
    used: set[Rule]
    unmatched: np.ndarray


def apply_rules(drawing: Drawing, rules: Rules) -> Labelled:
    """The innermost block that has a rule decides, and otherwise the layer. The unit must be known."""
    layer_rules, block_rules = (
        _first(rules.layers, drawing.layer_names),
        _first(rules.blocks, drawing.insert_names),
    )
    layer_labels, block_labels = (
        np.array([*(rule.label if rule else _UNMATCHED for rule in found), _UNMATCHED])
        for found in (layer_rules, block_rules)
    )
    label, owner = np.full(len(drawing), _UNMATCHED), np.full(len(drawing), -1)
    for instance in _outwards(drawing):
        label = np.where(label == _UNMATCHED, block_labels[instance], label)
        # A door's handle may be a block that the door's rule matches too. The outer one is the symbol.
        owner = np.where((label != _UNMATCHED) & (label == block_labels[instance]), instance, owner)
    by_layer = label == _UNMATCHED
    label[by_layer] = layer_labels[drawing.layer[by_layer]]
    unmatched = label == _UNMATCHED
    label[unmatched] = BACKGROUND

    used = [layer_rules[i] for i in np.unique(drawing.layer[by_layer])]
    used += [block_rules[i] for i in np.unique(owner[~by_layer])]
    drawing = drawing.replace(label=label, classes=rules.classes)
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
    """Number the things. ``owner`` is the instance that a block rule made a primitive's symbol, or -1."""
    is_thing = (sheet.label > 0) & sheet.classes.is_thing[sheet.label]
    group = np.where(owner >= 0, owner, _symbol_blocks(sheet))
    for label in np.unique(sheet.label[is_thing & (group < 0)]):
        loose = (sheet.label == label) & (group < 0)
        group[loose] = len(sheet.insert_names) + _clumps(
            sheet.take(loose), SYMBOL_GAP * sheet.classes[label].radius
        )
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
