"""Blocks to primitives. Each block is read once, and all its copies are made by array arithmetic."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from cadvision.geometry.clipping import windows_of
from cadvision.geometry.depth import view_of
from cadvision.io.readers.blocks import INHERITED_LAYER, Block, Fill
from cadvision.io.readers.lettering import Notes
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


class Size(NamedTuple):
    """What a block expands to."""

    primitives: int
    vertices: int
    instances: int
    notes: int
    depth: int


class Scene(NamedTuple):
    """All that a file paints, before anything is clipped or covered. A primitive's id indexes the arrays.

    Attributes:
        row: Its place among all blocks' rows, of which the root's come first.
        order: When it is painted.
        height: Its z, or NaN if it is not level.
        instance: Indexes ``maps`` and ``windows``. Unlike ``Drawing.insert``, it counts the root and groups.
        fill: Indexes ``fills`` if it outlines an area, or is -1.
        maps: 2×3, from each instance's x and y to the drawing's.
        windows: What the clips leave visible of each instance, or None.
        turned: Whether it is seen from another side than above.
    """

    drawing: Drawing
    row: np.ndarray
    tag: np.ndarray
    order: np.ndarray
    height: np.ndarray
    instance: np.ndarray
    fill: np.ndarray
    fills: Sequence[Fill]
    maps: np.ndarray
    windows: np.ndarray
    notes: Notes
    skipped: Counter[str]
    turned: bool


class _Instances(NamedTuple):
    """Placed blocks, as columns. Row 0 is the root, and a parent comes before its children.

    Attributes:
        matrix: 3×4, to the root's coordinates.
        named: The innermost one that is not a mere group: itself, or one around it.
        order: How many primitives are painted before it.
    """

    block: np.ndarray
    matrix: np.ndarray
    layer: np.ndarray
    source: np.ndarray
    parent: np.ndarray
    placement: np.ndarray
    named: np.ndarray
    order: np.ndarray

    @property
    def insert(self) -> np.ndarray:
        """As in ``Drawing``."""
        return (np.cumsum(self.named == np.arange(len(self.named))) - 2)[self.named]


def measure(root: Block) -> dict[Block, Size]:
    """Size up every block under ``root`` without expanding any. A block inside itself is taken out."""
    sizes: dict[Block, Size] = {}

    def visit(block: Block, outer: tuple[Block, ...]) -> Size:
        check_nesting(len(outer))
        primitives, vertices, instances, depth = len(block), len(block.coordinates) // 3, 0, 0
        notes, outer = len(block.notes), (*outer, block)
        for number, placement in enumerate(block.placements):
            if placement.block in outer:
                block.skipped["block inside itself"] += 1
                block.placements[number] = placement = placement._replace(block=Block(None), attributes=())
            inner = sizes.get(placement.block) or visit(placement.block, outer)
            copies = math.prod(placement.grid)
            primitives += copies * inner.primitives
            vertices += copies * inner.vertices
            instances += copies * (inner.instances + 1)
            notes += copies * (inner.notes + len(placement.attributes))
            depth = max(depth, inner.depth + 1)
        sizes[block] = Size(primitives, vertices, instances, notes, depth)
        return sizes[block]

    visit(root, ())
    return sizes


def explode(root: Block, hidden_layers: Collection[int] = (), window: object = None) -> Scene:
    """Everything under ``root``, seen from above or, if it all lies in another plane, square on to that.

    Args:
        window: A shapely area outside which nothing shows.
    """
    sizes = measure(root)
    check_nesting(sizes[root].depth)
    check_size(sizes[root].primitives, MAX_PRIMITIVES, "primitives")
    check_size(sizes[root].instances, MAX_PRIMITIVES, "block instances")
    check_size(sizes[root].vertices, MAX_VERTICES, "vertices")
    check_size(sizes[root].notes, MAX_TEXTS, "lines of text")
    blocks = list(reversed(sizes))
    # For each block, how many primitives its first n placements paint.
    placed = [
        np.cumsum([0, *(math.prod(p.grid) * sizes[p.block].primitives for p in block.placements)])
        for block in blocks
    ]
    instances = _place(blocks, sizes, placed)

    table = np.fromiter(chain.from_iterable(block.rows for block in blocks), np.float64).reshape(
        -1, Block.ROW
    )
    counts, layer, source, tag = table[:, [0, 2, 3, 4]].astype(np.int64).T
    instance, row = _members([len(block) for block in blocks], instances.block)
    owner, place = expand(counts[row])
    points = np.frombuffer(b"".join(block.coordinates for block in blocks)).reshape(-1, 3)
    x, y, z = points.T[:, offsets_of(counts)[row][owner] + place]
    at, first = instance[owner], offsets_of(counts[row])[:-1]
    vertices = np.stack(
        [a[at] * x + b[at] * y + c[at] * z + d[at] for a, b, c, d in instances.matrix.transpose(1, 2, 0)], 1
    )
    view = None
    if vertices[:, 2].any():  # An arc's second and last vertex lie along its two axes.
        view = view_of(
            (vertices[np.stack([first + 1, first + counts[row] - 1])] - vertices[first]).reshape(-1, 3)
        )
    if view is not None:
        vertices, instances = vertices @ view.T, instances._replace(matrix=view @ instances.matrix)
    inserts = np.unique(instances.named)[1:]
    insert = instances.insert[instance]
    drawing = Drawing.from_arrays(
        vertices[:, :2],
        counts[row],
        table[row, 1],
        layer=np.where(layer[row] == INHERITED_LAYER, instances.layer[instance], layer[row]),
        source=np.where(insert >= 0, instances.source[instance], source[row]),
        insert=insert,
        original=np.where(insert >= 0, row, -1),
        width=table[row, 5] * np.sqrt(abs(np.linalg.det(instances.matrix[:, :2, :2])))[instance],
        insert_names=[blocks[block].name for block in instances.block[inserts].tolist()],
        insert_parents=instances.insert[instances.parent[inserts]],
    )

    skipped: Counter[str] = Counter()
    for block, copies in zip(blocks, np.bincount(instances.block, minlength=len(blocks)).tolist()):
        skipped.update({kind: copies * count for kind, count in block.skipped.items()})
    hidden = np.isin(drawing.layer, list(hidden_layers))
    degenerate = _degenerate(drawing) & ~hidden
    skipped.update(hidden=int(hidden.sum()), degenerate=int(degenerate.sum()))
    if (hidden | degenerate).any():
        drawing = drawing.take(~(hidden | degenerate))
    clips = np.array([*(p.clip for block in blocks for p in block.placements), window], object)
    height, maps = vertices[first, 2], instances.matrix[:, :2, [0, 1, 3]]
    return Scene(
        drawing=drawing,
        row=row,
        tag=tag[row],
        order=instances.order[instance] + np.concatenate(list(map(_row_order, blocks, placed)))[row],
        height=np.where(np.isclose(height, vertices[first + 1, 2]), height, np.nan),
        instance=instance,
        fill=_fill_of_rows(blocks)[row],
        fills=[fill for block in blocks for _, _, fill in block.fills],
        maps=maps,
        windows=windows_of(clips[instances.placement], maps, instances.parent),
        notes=_notes(blocks, sizes, placed, instances, hidden_layers),
        skipped=skipped,
        turned=view is not None,
    )


def _members(counts: list[int], chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For every row of the ``chosen`` blocks, its block's place in ``chosen`` and its number among all."""
    owner, place = expand(np.array(counts)[chosen])
    return owner, offsets_of(np.array(counts))[chosen][owner] + place


def _place(blocks: list[Block], sizes: dict[Block, Size], placed: list[np.ndarray]) -> _Instances:
    """Expand the placements of ``blocks[0]``, level by level."""
    number = {block: i for i, block in enumerate(blocks)}
    placements = [placement for block in blocks for placement in block.placements]
    per_block = [len(block.placements) for block in blocks]
    table = [(number[p.block], *p.grid, p.pen.layer, p.pen.source, p.after) for p in placements]
    target, columns, rows, layer, source, order = np.array(table, np.int64).reshape(-1, 6).T
    order = order + np.concatenate([before[:-1] for before in placed])
    size = np.array([sizes[block].primitives for block in blocks])[target]
    is_group = np.array([block.name is None for block in blocks])[target]
    matrices = np.array([p.matrix for p in placements]).reshape(-1, 4, 4)
    steps = np.array([p.steps for p in placements]).reshape(-1, 2, 3)

    zero, none = np.array([0]), np.array([-1])
    levels = [_Instances(zero, np.eye(3, 4)[None], np.array([INHERITED_LAYER]), none, none, none, zero, zero)]
    first = 0
    for _ in range(sizes[blocks[0]].depth):
        outer = levels[-1]
        parent, used = _members(per_block, outer.block)
        copy, cell = expand(columns[used] * rows[used])
        parent, used = parent[copy], used[copy]
        local = matrices[used]
        row, column = np.divmod(cell, columns[used])
        local[:, :3, 3] += column[:, None] * steps[used, 0] + row[:, None] * steps[used, 1]
        levels.append(
            _Instances(
                block=target[used],
                matrix=outer.matrix[parent] @ local,
                layer=np.where(layer[used] == INHERITED_LAYER, outer.layer[parent], layer[used]),
                source=np.where(outer.named[parent] > 0, outer.source[parent], source[used]),
                parent=first + parent,
                placement=used,
                named=np.where(
                    is_group[used], outer.named[parent], first + len(outer.block) + np.arange(len(used))
                ),
                order=outer.order[parent] + order[used] + cell * size[used],
            )
        )
        first += len(outer.block)
    return _Instances(*map(np.concatenate, zip(*levels)))


def _row_order(block: Block, placed: np.ndarray) -> np.ndarray:
    rows = np.arange(len(block))
    return rows + placed[np.searchsorted([placement.after for placement in block.placements], rows, "right")]


def _fill_of_rows(blocks: list[Block]) -> np.ndarray:
    offsets = offsets_of(np.array([len(block) for block in blocks]))
    spans = [
        (at + first, last - first) for at, block in zip(offsets, blocks) for first, last, _ in block.fills
    ]
    first, counts = np.array(spans, np.int64).reshape(-1, 2).T
    fill, place = expand(counts)
    of_row = np.full(offsets[-1], -1)
    of_row[first[fill] + place] = fill
    return of_row


def _notes(
    blocks: list[Block],
    sizes: dict[Block, Size],
    placed: list[np.ndarray],
    instances: _Instances,
    hidden_layers: Collection[int],
) -> Notes:
    """Blocks hold notes, and so do placements: their attributes, which are painted over their block."""
    placements = [placement for block in blocks for placement in block.placements]
    holders = [*(block.notes for block in blocks), *(placement.attributes for placement in placements)]
    notes = list(chain.from_iterable(holders))
    order = [n.after[0] + before[n.after[1]] for block, before in zip(blocks, placed) for n in block.notes]
    order += [sizes[placement.block].primitives for placement in placements for _ in placement.attributes]
    every = np.arange(len(instances.block))
    held = np.append(instances.block, len(blocks) + instances.placement[1:])
    holder, row = _members([len(own) for own in holders], held)
    instance = np.append(every, every[1:])[holder]
    matrices = instances.matrix[instance, :2]
    frames = np.reshape([note.frame for note in notes], (-1, 3, 3))[row] @ matrices[..., :3].transpose(
        0, 2, 1
    )
    frames[:, 0] += matrices[..., 3]
    layer = np.array([note.layer for note in notes], np.int64)[row]
    layer = np.where(layer == INHERITED_LAYER, instances.layer[instance], layer)
    painted = instances.order[instance] + np.array(order, np.int64)[row]
    copies = Notes(
        np.fromiter(notes, object)[row], frames, layer, instances.insert[instance], instance, painted
    )
    return copies.take((abs(frames) < MAX_COORDINATE).all((1, 2)) & ~np.isin(layer, list(hidden_layers)))


def _degenerate(drawing: Drawing) -> np.ndarray:
    """Primitives with no extent beyond rounding, or with a coordinate that no drawing has."""
    if not len(drawing):
        return np.zeros(0, bool)
    first, (x, y) = drawing.offsets[:-1], drawing.vertices.T
    steps = np.abs(np.diff(x, append=0)) + np.abs(np.diff(y, append=0))
    steps[drawing.offsets[1:] - 1] = 0
    reach = np.maximum.reduceat(np.abs(x) + np.abs(y), first)
    return ~((np.add.reduceat(steps, first) > 1e-15 * reach) & (reach < MAX_COORDINATE))
