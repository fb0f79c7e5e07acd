"""The spotting ops, the lite model, the generator and the Python interface."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import direct_spotting as direct
import numpy as np
import torch
from files import site
from harness import Case, count_flops
from research import tile
from sklearn.cluster import MeanShift

import cadvision
from cadvision.datasets.plans.plan import generate_plan
from cadvision.geometry.mean_shift import mean_shift
from cadvision.ops.knn import endpoint_knn
from cadvision.ops.knn_attention import knn_attention
from cadvision.ops.rasterise import rasterise
from cadvision.structures.drawing import Drawing


@torch.no_grad()
def attention_in_runs(*inputs: Any) -> torch.Tensor:
    """A thousand queries at a time, as the transformer asks."""
    query, key, value, neighbours, offsets, encoding = inputs
    runs = zip(*(part.split(1000) for part in (query, neighbours, offsets)))
    return torch.cat([knn_attention(run, key, value, *near, encoding) for run, *near in runs])


def ops(count: int) -> Iterator[Case]:
    drawing, size, case = tile(count), f"{count:,} primitives", partial(Case, large=count > 2_000)
    ends = drawing.ends
    yield case(
        f"k-NN, {size}",
        partial(endpoint_knn, ends, 16),
        partial(direct.endpoint_knn, ends, 16),
        "direct form",
    )
    encoding = tuple(torch.randn(shape) for shape in ((384, 2), (384,), (384, 384), (384,)))
    neighbours = torch.tensor(endpoint_knn(ends, 16))
    inputs = (*torch.randn(3, count, 6, 64), neighbours, torch.randn(count, 16, 2), encoding)
    yield case(
        f"k-NN attention, {size}",
        partial(attention_in_runs, *inputs),
        partial(direct.knn_attention, *inputs),
        "direct form",
    )
    yield case(f"rasterise, {size}", partial(rasterise, ends * 50, np.ones((count, 1)), (700, 700)))
    peer = MeanShift(bandwidth=0.4, bin_seeding=True)
    yield case(
        f"mean shift, {size}",
        partial(mean_shift, drawing.midpoints, 0.4),
        partial(peer.fit, drawing.midpoints),
        "scikit-learn's, with bin seeding",
    )


def lite_model() -> Iterator[Case]:
    inferencer = cadvision.SpottingInferencer()
    model = inferencer.model

    def spot(drawing: Drawing) -> object:
        return inferencer(drawing.replace())  # a copy, which has cached nothing

    def step(drawing: Drawing) -> None:
        model.zero_grad()
        sum(model([drawing.replace()], mode="loss").values()).backward()

    for count in (2_000, 12_000):
        run = partial(spot, tile(count))
        yield Case(f"lite spotter, tile of {count:,} primitives to symbols", run, flops=count_flops(run))
    for count in (50_000, 500_000):
        yield Case(
            f"SpottingInferencer, sheet of {count:,} primitives",
            partial(spot, site(count)),
            large=count > 50_000,
        )
    model.train()
    yield Case("lite spotter, 2,000 primitives, forward and backward", partial(step, tile(2_000)))


def cases() -> Iterator[Case]:
    for count in (2_000, 12_000):
        yield from ops(count)
    yield from lite_model()
    yield Case("generate 20 plans", lambda: [generate_plan(0, index) for index in range(20)])
