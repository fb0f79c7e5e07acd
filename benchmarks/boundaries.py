"""The boundary job: ops, models, data, metric, writers and the command."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from boundary_oracles import direct_attention, direct_render, random_field
from harness import Case, count_flops

from cadvision.apis.boundaries import BoundaryInferencer
from cadvision.apis.zoo import get_model
from cadvision.datasets.boundaries import AddNoise, Kaleidoshapes, PackBoundaryInputs
from cadvision.evaluation.boundaries.fscore import count_matches, even_thresholds
from cadvision.io.readers.image import read_image
from cadvision.io.writers.png import write_png
from cadvision.ops.neighborhood_attention import neighborhood_attention
from cadvision.ops.render import render

MODELS = {"lite": "boundary_attention_lite", "paper": "boundary_attention"}


def photo(height: int, width: int) -> np.ndarray:
    """Kaleidoshapes side by side, under noise of σ 0.2."""
    shapes = Kaleidoshapes(size=200, antialias=1)
    rows = [
        np.hstack([shapes[(3 * y + x) % 16]["img"] for x in range(-(-width // 200))])
        for y in range(-(-height // 200))
    ]
    clean = {"img": np.vstack(rows)[:height, :width], "rng": np.random.default_rng(0)}
    return AddNoise((0.2, 0.2), {"gaussian": 1})(clean)["img"]


def ops() -> Iterator[Case]:
    for side in (32, 109):
        parts = [*torch.randn(3, 1, side, side, 4, 18), *torch.randn(2, 11, 11, 4, 18)]
        fast, direct = (
            torch.no_grad()(partial(op, *parts)) for op in (neighborhood_attention, direct_attention)
        )
        yield Case(f"neighbourhood attention, {side}×{side}", fast, direct, "direct form", large=side > 32)
        inputs = random_field(0, side, side, batch=1, dtype=torch.float32)
        fast, direct = (partial(op, *inputs) for op in (render, direct_render))
        yield Case(f"render, gather and slice, {side}×{side}", fast, direct, "direct form", large=side > 32)


def models() -> Iterator[Case]:
    sample = PackBoundaryInputs()(Kaleidoshapes(size=64, pipeline=[AddNoise()])[0])

    def step(model: torch.nn.Module) -> None:
        model.zero_grad()
        sum(model([sample["inputs"]], [sample["data_samples"]], mode="loss").values()).backward()

    for label, name in MODELS.items():
        model = get_model(name)
        for side in (125, 216):
            run = torch.no_grad()(partial(model, torch.from_numpy(photo(side, side)).movedim(-1, 0)[None]))
            yield Case(
                f"{label} boundary model, {side}×{side}", run, flops=count_flops(run), large=side > 125
            )
        yield Case(f"{label} boundary model, 64×64, forward and backward", partial(step, model.train()))


def data_and_metric() -> Iterator[Case]:
    shapes = Kaleidoshapes(pipeline=[AddNoise(), PackBoundaryInputs()])
    yield Case("Kaleidoshapes, 100 samples", lambda: [shapes[index] for index in range(100)])
    sample = AddNoise()(Kaleidoshapes()[0])
    found = BoundaryInferencer()(sample["img"]).boundaries
    score = partial(count_matches, found, sample["gt_boundaries"], even_thresholds(99), 2)
    yield Case("boundary F-score, 125×125 at 99 thresholds", score)


def entrances(folder: Path) -> Iterator[Case]:
    inferencer, small, large = BoundaryInferencer(), folder / "1.png", folder / "12.png"
    write_png(small, photo(1000, 1000))
    yield Case("read a PNG, 1 megapixel", partial(read_image, small))
    yield Case("find_boundaries, 1 megapixel", lambda: inferencer(small).boundaries, large=True)
    result = inferencer(photo(400, 400))
    for kind in ("png", "npz", "svg", "dxf"):
        # A new result has rendered nothing yet.
        yield Case(f"render and write {kind}, 400×400", lambda kind=kind: replace(result).save(folder, kind))

    def command(path: Path) -> None:
        program = Path(sys.executable).with_name("cadvision")
        subprocess.run(
            [program, "boundaries", path, "--out", folder / "out"], check=True, capture_output=True
        )

    yield Case("cadvision boundaries, 1 megapixel", partial(command, small), large=True)
    write_png(large, photo(3000, 4000))
    yield Case("cadvision boundaries, 12 megapixels", partial(command, large), large=True)


def cases() -> Iterator[Case]:
    yield from ops()
    yield from models()
    yield from data_and_metric()
    with tempfile.TemporaryDirectory() as folder:
        yield from entrances(Path(folder))
