"""An office's habits: which layers and blocks it uses, and how carelessly it draws."""

import numpy as np

from cadvision.datasets.plans.dice import Dice
from cadvision.datasets.plans.pen import drawing_of_strokes
from cadvision.datasets.plans.sketch import Sketch, label_of
from cadvision.geometry.groups import dense_ids
from cadvision.structures.classes import FLOORPLANCAD
from cadvision.structures.drawing import Drawing
from cadvision.structures.ragged import expand

# What usually shares a layer. Any other kind has one to itself.
_TRADES = {
    "doors": (
        "single door",
        "double door",
        "sliding door",
        "folding door",
        "revolving door",
        "rolling door",
        "opening symbol",
    ),
    "windows": ("window", "bay window", "blind window"),
    "furniture": ("sofa", "bed", "chair", "table", "tv cabinet", "wardrobe", "cabinet", "row chairs", "rug"),
    "kitchen": ("gas stove", "refrigerator", "washing machine", "air conditioner", "counter"),
    "sanitary": ("sink", "bath", "bath tub", "squat toilet", "urinal", "toilet"),
    "lifts": ("elevator", "escalator"),
}
_TRADE_OF = {kind: trade for trade, kinds in _TRADES.items() for kind in kinds}
# How often an office puts the first on the layer of the second.
_MERGES = [
    ("doors", "windows", 0.45),
    ("kitchen", "furniture", 0.5),
    ("kitchen", "sanitary", 0.3),
    ("sanitary", "furniture", 0.25),
    ("partition", "sanitary", 0.6),
    ("lift door", "lifts", 0.8),
    ("lifts", "stairs", 0.5),
    ("railing", "stairs", 0.4),
    ("plant", "furniture", 0.4),
    ("column", "wall", 0.2),
    ("curtain wall", "windows", 0.4),
    ("bubble", "axis", 0.6),
    ("dimension", "axis", 0.3),
    ("fitting", "wire", 0.4),
    ("tag", "text", 0.5),
    ("stray", "tag", 0.3),
    ("paving", "hatch", 0.5),
    ("shutter", "windows", 0.5),
    ("hatch", "wall", 0.15),
]
_NEVER_BLOCKS = (
    "wall",
    "axis",
    "dimension",
    "hatch",
    "wire",
    "outline",
    "site",
    "railing",
    "curtain wall",
    "paving",
    "framing",
)


def draft(sketch: Sketch) -> Drawing:
    d = sketch.dice
    rng = np.random.default_rng(d.getrandbits(64))
    items = [(index, kind, pen.strokes) for index, group in enumerate(sketch.groups) for kind, pen in group]
    group, kinds = np.array([item[0] for item in items]), [item[1] for item in items]
    item = np.repeat(np.arange(len(items)), [len(strokes) for _, _, strokes in items])
    drawn, solid = np.concatenate([strokes for _, _, strokes in items]), np.isin(group, list(sketch.solid))
    place = np.arange(len(item)) - np.searchsorted(item, item)
    strokes, row = _roughen(d, rng, drawn, item, kinds, ~solid[item])
    item, place = item[row], place[row]

    label = np.array([label_of(kind) for kind in kinds])
    layer, layer_names = _layers(d, rng, kinds, item, strokes)
    insert = _inserts(d, rng, kinds, group)
    used, first = np.unique(insert, return_index=True)
    used, first = used[used >= 0], first[used >= 0]
    # Items of one kind whose strokes are equally long are copies of one block.
    blocks: dict[tuple[str, bytes], int] = {}
    shapes = [np.hypot(*(s[:, 2:4] - s[:, :2]).T).round(4).tobytes() for _, _, s in items]
    block = np.array([blocks.setdefault(key, len(blocks)) for key in zip(kinds, shapes)])
    copied = (insert >= 0) & (insert < 2 * len(kinds))
    return drawing_of_strokes(
        strokes,
        label=label[item],
        symbol=np.where(FLOORPLANCAD.is_thing[label], np.arange(len(items)), -1)[item],
        layer=layer,
        layer_names=layer_names,
        insert=np.where(insert < 0, -1, np.searchsorted(used, insert))[item],
        original=np.where(copied[item], dense_ids(block[item] * len(drawn) + place), -1),
        filled=solid[item],
        insert_names=[f"block {index}" for index in block[first]],
        insert_parents=np.full(len(used), -1),
        metres_per_unit=1.0,
    )


def _layers(
    d: Dice, rng: np.random.Generator, kinds: list[str], item: np.ndarray, strokes: np.ndarray
) -> tuple[np.ndarray, list[str]]:
    trades = [_TRADE_OF.get(kind, kind) for kind in kinds]
    names = sorted(set(trades))
    merges = [(a, b) for a, b, chance in _MERGES if d.chance(chance)]
    merges += [(d.choice(names), d.choice(names)) for _ in range(d.pick(0, 0, 0, 1, 2, 6))]
    for first, second in merges:
        trades = [second if trade == first else trade for trade in trades]
    names = sorted(set(trades))
    layer = np.array([names.index(trade) for trade in trades])
    count = len(names)
    # Some trades have a second layer: for some of their symbols, or for some strokes of each, such as swings.
    halved = (rng.random(count) < 0.2)[layer] & (rng.random(len(layer)) < 0.4)
    misfiled = rng.random(len(layer)) < d.maybe(0.35, 0.02, 0.25)
    layer = np.where(misfiled, rng.choice(rng.integers(count, size=2), len(layer)), layer + count * halved)[
        item
    ]
    manner = rng.choice(3, 2 * count, p=[0.86, 0.07, 0.07])[layer]
    apart = ((manner == 1) & (strokes[:, 6] > 0)) | ((manner == 2) & (rng.random(len(layer)) < 0.3))
    layer = np.where(apart, layer % count + count, layer)
    return dense_ids(layer), [[*names, *(f"{name} 2" for name in names)][index] for index in np.unique(layer)]


def _inserts(d: Dice, rng: np.random.Generator, kinds: list[str], group: np.ndarray) -> np.ndarray:
    """Each item's block instance: its own, its suite's, none, or one that holds the whole plan."""
    usual = d.pick(0.5, 0.9, 0.9, 1.0)
    chance = {
        kind: (kind not in _NEVER_BLOCKS)
        * d.chance(usual * (0.3 if kind in ("stairs", "column", "stray") else 1))
        * d.pick(1, 1, 0.8)
        for kind in sorted(set(kinds))
    }
    own = rng.random(len(kinds)) < [chance[kind] for kind in kinds]
    whole_suite = (rng.random(group.max() + 1) < d.pick(0, 0.3, 0.8))[group] & (np.bincount(group)[group] > 1)
    rest = 2 * len(kinds) if d.chance(0.1) else -1
    return np.where(whole_suite, len(kinds) + group, np.where(own, np.arange(len(kinds)), rest))


def _roughen(
    d: Dice,
    rng: np.random.Generator,
    strokes: np.ndarray,
    item: np.ndarray,
    kinds: list[str],
    loose: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Arcs as runs of lines or of shorter arcs; split and doubled lines; gaps and overshoots.

    Only ``loose`` strokes are doubled or moved. Returns the new strokes, and the row that each comes from.
    """
    kind = np.unique(kinds, return_inverse=True)[1][item]

    def some_kinds(share: float) -> np.ndarray:
        return (rng.random(kind.max() + 1) < share)[kind]

    start, u, v = strokes[:, :2], strokes[:, 2:4] - strokes[:, :2], strokes[:, 4:6] - strokes[:, :2]
    sweep, size = strokes[:, 6], np.hypot(*u.T)
    is_arc = sweep > 0
    chorded = is_arc & some_kinds(d.pick(0, 0.1, 0.3, 1))
    oval = is_arc & (np.abs(np.hypot(*v.T) - size) > 1e-3) & some_kinds(0.5)
    chords = np.ceil(sweep * np.sqrt(size / (8 * d.pick(0.001, 0.003, 0.008))))
    split = ~is_arc & (rng.random(len(item)) < d.maybe(0.4, 0.02, 0.4) * size.clip(0, 2))
    counts = np.select(
        [chorded, oval, split], [chords.clip(1, 32), np.ceil(sweep * 1.2), rng.integers(2, 4, len(item))], 1
    ).astype(int)
    row, step = expand(counts)
    skew = np.where(split, rng.uniform(0.5, 2, len(item)), 1)[row]
    first, last = ((step / counts[row]) ** skew)[:, None], (((step + 1) / counts[row]) ** skew)[:, None]
    start, u, v, sweep, is_arc = start[row], u[row], v[row], sweep[row, None], is_arc[row, None]

    def at(share: np.ndarray) -> np.ndarray:
        return start + np.where(is_arc, u * np.cos(share * sweep) + v * np.sin(share * sweep), u * share)

    a, b = at(first), at(last)
    if slack := d.maybe(0.2, 0.002, 0.025):
        heading = (b - a) / np.hypot(*(b - a).T).clip(0.3)[:, None] * loose[row, None]
        a, b = (
            end + heading * rng.normal(0, slack, (len(a), 1)) * (rng.random((len(a), 1)) < 0.3)
            for end in (a, b)
        )
    ahead = start + v * np.cos(first * sweep) - u * np.sin(first * sweep)
    arcs, lines = (
        np.hstack([start, at(first), ahead, sweep * (last - first)]),
        np.hstack([a, b, b, 0 * sweep]),
    )
    strokes = np.where(is_arc & ~chorded[row, None], arcs, lines)
    copies = 1 + loose[row] * ((rng.random(len(row)) < d.maybe(0.3, 0.02, 0.3)) | some_kinds(0.02)[row])
    copies *= np.hypot(*(strokes[:, 2:4] - strokes[:, :2]).T) > 1e-4
    return np.repeat(strokes, copies, 0), np.repeat(row, copies)
