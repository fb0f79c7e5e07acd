"""Blocks to primitives. Each block is read once, and all its copies are made by array arithmetic."""

import math
from collections import Counter
from collections.abc import Collection
from itertools import chain
from typing import NamedTuple

import numpy as np

from cadvision.io.readers.blocks import INHERITED_LAYER, Block
from cadvision.io.readers.lettering import lettering_of
from cadvision.io.readers.limits import (
    MAX_COORDINATE,
    MAX_PRIMITIVES,
    MAX_TEXTS,
    MAX_VERTICES,
    check_nesting,
    check_size,
)
from cadvision.structures.drawing import Drawing
from cadvision.structures.ragged import expand, offsets_of
from cadvision.structures.sheet import Dimension, Sheet, Text


class Size(NamedTuple):
    """What a block expands to."""

    primitives: int
    vertices: int
    instances: int
    notes: int
    depth: int


class _Instances(NamedTuple):
    """Placed blocks, as columns. Row 0 is the root, and a parent comes before its children."""

    block: np.ndarray
    matrix: np.ndarray
    layer: np.ndarray
    source: np.ndarray
    parent: np.ndarray
    placement: np.ndarray


def measure(root: Block) -> dict[Block, Size]:
    """Size up every block under ``root`` without expanding any. A block inside itself is taken out."""
    sizes: dict[Block, Size] = {}

    def visit(block: Block, outer: tuple[Block, ...]) -> Size:
        check_nesting(len(outer))
        primitives, vertices, instances, depth = len(block), len(block.coordinates) // 3, 0, 0
        notes, outer = len(block.notes), (*outer, block)
        sound = [placement for placement in block.placements if placement.block not in outer]
        block.skipped += Counter({"block inside itself": len(block.placements) - len(sound)})
        block.placements = sound
        for placement in sound:
            inner, copies = (
                sizes.get(placement.block) or visit(placement.block, outer),
                math.prod(placement.grid),
            )
            primitives += copies * inner.primitives
            vertices += copies * inner.vertices
            instances += copies * (inner.instances + 1)
            notes += copies * (inner.notes + len(placement.attributes))
            depth = max(depth, inner.depth + 1)
        sizes[block] = Size(primitives, vertices, instances, notes, depth)
        return sizes[block]

    visit(root, ())
    return sizes


def explode(root: Block, hidden_layers: Collection[int] = ()) -> tuple[Sheet, np.ndarray]:
    """Everything that ``root`` shows, seen from above, and the tag of each primitive's pen."""
    sizes = measure(root)
    check_nesting(sizes[root].depth)
    check_size(sizes[root].primitives, MAX_PRIMITIVES, "primitives")
    check_size(sizes[root].instances, MAX_PRIMITIVES, "block instances")
    check_size(sizes[root].vertices, MAX_VERTICES, "vertices")
    check_size(sizes[root].notes, MAX_TEXTS, "lines of text")
    blocks = list(reversed(sizes))
    instances = _place(blocks, sizes[root].depth)

    table = np.fromiter(chain.from_iterable(block.rows for block in blocks), np.float64).reshape(
        -1, Block.ROW
    )
    counts, layer, source, tag = table[:, [0, 2, 3, 4]].astype(np.int64).T
    instance, row = _members([len(block) for block in blocks], instances.block)
    owner, place = expand(counts[row])
    points = np.frombuffer(b"".join(block.coordinates for block in blocks)).reshape(-1, 3)
    x, y, z = points.T[:, offsets_of(counts)[row][owner] + place]
    of_vertex = instance[owner]
    vertices = [
        a[of_vertex] * x + b[of_vertex] * y + c[of_vertex] * z + d[of_vertex]
        for a, b, c, d in instances.matrix.transpose(1, 2, 0)
    ]
    drawing = Drawing.from_arrays(
        np.stack(vertices, 1),
        counts[row],
        table[row, 1],
        layer=np.where(layer[row] == INHERITED_LAYER, instances.layer[instance], layer[row]),
        source=np.where(instance > 0, instances.source[instance], source[row]),
        insert=instance - 1,
        original=row,
        insert_names=np.array([block.name for block in blocks], object)[instances.block[1:]].tolist(),
        insert_parents=instances.parent[1:] - 1,
    )

    skipped: Counter[str] = Counter()
    for block, copies in zip(blocks, np.bincount(instances.block, minlength=len(blocks)).tolist()):
        skipped.update({kind: copies * count for kind, count in block.skipped.items()})
    hidden = np.isin(drawing.layer, list(hidden_layers))
    degenerate = _degenerate(drawing) & ~hidden
    skipped.update(hidden=int(hidden.sum()), degenerate=int(degenerate.sum()))
    if (hidden | degenerate).any():
        drawing = drawing.take(~(hidden | degenerate))
    clips = [placement.clip for block in blocks for placement in block.placements]
    if any(clip is not None for clip in clips):
        from cadvision.geometry.clipping import clip_instances

        placed = np.array(clips, object)[instances.placement[1:]]
        drawing, skipped["clipped"] = clip_instances(drawing, placed, instances.matrix[1:, :, [0, 1, 3]])
    original = np.where(drawing.insert >= 0, drawing.original, -1)
    sheet = Sheet(drawing.replace(original=original).numbered(), skipped=dict((+skipped).most_common()))
    texts, dimensions = _lettering(blocks, instances, hidden_layers)
    return sheet.replace(texts=texts, dimensions=dimensions), tag[drawing.original]


def _lettering(
    blocks: list[Block], instances: _Instances, hidden_layers: Collection[int]
) -> tuple[list[Text], list[Dimension]]:
    placements = [placement for block in blocks for placement in block.placements]
    holders = [*(block.notes for block in blocks), *(placement.attributes for placement in placements)]
    if not (notes := list(chain.from_iterable(holders))):
        return [], []
    held = np.append(instances.block, len(blocks) + instances.placement[1:])
    holder, row = _members([len(own) for own in holders], held)
    instance = np.append(np.arange(len(instances.block)), np.arange(1, len(instances.block)))[holder]
    matrices = instances.matrix[instance]
    frames = np.array([note.frame for note in notes])[row] @ matrices[:, :, :3].transpose(0, 2, 1)
    frames[:, 0] += matrices[:, :, 3]
    layer = np.array([note.layer for note in notes])[row]
    layer = np.where(layer == INHERITED_LAYER, instances.layer[instance], layer)
    shown = (np.abs(frames) < MAX_COORDINATE).all((1, 2)) & ~np.isin(layer, list(hidden_layers))
    if any(placement.clip is not None for placement in placements):
        from cadvision.geometry.clipping import within_clips

        clips = np.array([placement.clip for placement in placements], object)[instances.placement[1:]]
        maps = instances.matrix[1:, :, [0, 1, 3]]
        shown &= within_clips(frames[:, 0], instance - 1, instances.parent[1:] - 1, clips, maps)
    return lettering_of([notes[i] for i in row[shown]], frames[shown], layer[shown], instance[shown] - 1)


def _members(counts: list[int], chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For every row of the ``chosen`` blocks, its block's place in ``chosen`` and its number among all."""
    owner, place = expand(np.array(counts)[chosen])
    return owner, offsets_of(np.array(counts))[chosen][owner] + place


def _place(blocks: list[Block], depth: int) -> _Instances:
    """Expand the placements of ``blocks[0]``, level by level. Matrices are 2×4: z is dropped."""
    number = {block: i for i, block in enumerate(blocks)}
    placements = [placement for block in blocks for placement in block.placements]
    per_block = [len(block.placements) for block in blocks]
    table = np.array([(number[p.block], *p.grid, p.pen.layer, p.pen.source) for p in placements], np.int64)
    target, columns, rows, layer, source = table.reshape(-1, 5).T
    matrices = np.array([p.matrix for p in placements]).reshape(-1, 4, 4)
    steps = np.array([p.steps for p in placements]).reshape(-1, 2, 3)

    none = np.array([-1])
    levels = [_Instances(np.array([0]), np.eye(2, 4)[None], np.array([INHERITED_LAYER]), none, none, none)]
    first = 0
    for _ in range(depth):
        outer = levels[-1]
        parent, placed = _members(per_block, outer.block)
        copy, cell = expand(columns[placed] * rows[placed])
        parent, placed = parent[copy], placed[copy]
        local = matrices[placed]
        row, column = np.divmod(cell, columns[placed])
        local[:, :3, 3] += column[:, None] * steps[placed, 0] + row[:, None] * steps[placed, 1]
        levels.append(
            _Instances(
                block=target[placed],
                matrix=outer.matrix[parent] @ local,
                layer=np.where(layer[placed] == INHERITED_LAYER, outer.layer[parent], layer[placed]),
                source=outer.source[parent] if first else source[placed],
                parent=first + parent,
                placement=placed,
            )
        )
        first += len(outer.block)
    return _Instances(*map(np.concatenate, zip(*levels)))


def _degenerate(drawing: Drawing) -> np.ndarray:
    """Primitives with no extent beyond rounding, or with a coordinate that no drawing has."""
    if not len(drawing):
        return np.zeros(0, bool)
    first, (x, y) = drawing.offsets[:-1], drawing.vertices.T
    steps = np.abs(np.diff(x, append=0)) + np.abs(np.diff(y, append=0))
    steps[drawing.offsets[1:] - 1] = 0
    reach = np.maximum.reduceat(np.abs(x) + np.abs(y), first)
    return ~((np.add.reduceat(steps, first) > 1e-15 * reach) & (reach < MAX_COORDINATE))
