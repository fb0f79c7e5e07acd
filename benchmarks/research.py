"""The paper's spotting model, the metrics and data loading."""

import itertools
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from harness import Case, count_flops
from mmengine.logging import MMLogger
from mmengine.registry import DefaultScope

from cadvision.apis.zoo import build_model, load_config
from cadvision.cli.main import main
from cadvision.engine.overrides import set_data_root
from cadvision.registry import DATASETS, METRICS
from cadvision.structures.crop import Crop
from cadvision.structures.drawing import Drawing


def tile(count: int) -> Drawing:
    """A 14 m tile of short lines, labelled as symbols of 20 lines each."""
    rng = np.random.default_rng(0)
    symbol = np.arange(count) // 20
    lines = rng.uniform(1, 13, (count, 1, 2))[symbol] + rng.uniform(-0.4, 0.4, (count, 2, 2))
    return Crop.from_lines(
        lines, label=1 + symbol % 30, symbol=symbol, metres_per_unit=1.0, frame=(0, 0, 14, 14)
    )


def paper_model(label: str, config: str) -> Iterator[Case]:
    model = build_model(config).eval()

    @torch.no_grad()
    def logits(drawing: Drawing) -> object:
        return model([drawing.replace()])  # a copy, which has cached nothing

    def step(drawing: Drawing) -> None:
        model.zero_grad()
        sum(model([drawing.replace()], mode="loss").values()).backward()

    for count in (2_000, 12_000):
        run = partial(logits, tile(count))
        name = f"{label} spotter, {count:,} primitives to logits"
        yield Case(name, run, flops=count_flops(run), large=count > 2_000)
    model.train()
    yield Case(
        f"{label} spotter, 2,000 primitives, forward and backward", partial(step, tile(2_000)), large=True
    )


def metrics() -> Iterator[Case]:
    def score(name: str, samples: list[dict]) -> dict:
        metric = METRICS.build({"type": name})
        metric.process(
            None, [{key: drawing.replace() for key, drawing in sample.items()} for sample in samples]
        )
        return metric.compute_metrics(metric.results)

    for count, tiles in ((1_100, 100), (12_000, 100)):
        truth = tile(count)
        wrong = np.random.default_rng(1).random(count) < 0.1
        found = truth.replace(label=np.where(wrong, 0, truth.label), symbol=np.where(wrong, -1, truth.symbol))
        samples = [{"gt_drawing": truth, "pred_drawing": found}] * tiles
        for name in ("PanopticMetric", "SymPointMetric", "SemanticF1Metric", "BoxAPMetric"):
            yield Case(
                f"{name}, {tiles} tiles of {count:,}", partial(score, name, samples), large=count > 1_100
            )


def loading(folder: Path) -> Iterator[Case]:
    """Batches of the lite model, made on the fly and read from files, against the steps that they feed."""
    main(["generate", "plans", "--count", "8", "--seed", "0", "--out", str(folder)])
    cfg = load_config("cadtransformer_lite")
    model, loader = build_model(cfg), cfg.train_dataloader

    # Generated plans are each cropped several times, so only a whole cycle of batches shows their cost.
    count, indices = 16, itertools.count()

    def batches(dataset: Sequence[dict]) -> list[list[Drawing]]:
        np.random.seed(0)
        return [
            [dataset[next(indices) % len(dataset)]["inputs"] for _ in range(loader.batch_size)]
            for _ in range(count)
        ]

    def steps(loaded: list[list[Drawing]]) -> None:
        for inputs in loaded:
            model.zero_grad()
            with torch.autocast("cpu", torch.bfloat16):
                losses = model(inputs, mode="loss")
            sum(losses.values()).backward()

    generated = loader.dataset
    set_data_root(cfg, str(folder))
    for source, dataset_cfg in (("generated", generated), ("from SVGs", loader.dataset)):
        with DefaultScope.overwrite_default_scope("cadvision"):
            dataset = DATASETS.build(dataset_cfg)
        name = f"{count} batches for the lite spotter, {source}"
        yield Case(
            name,
            partial(batches, dataset),
            partial(steps, batches(dataset)),
            "their bf16 training steps",
            large=True,
        )


def cases() -> Iterator[Case]:
    MMLogger.get_instance("benchmarks", log_level="WARNING")
    yield from paper_model("paper", "cadtransformer_hrnet")
    yield from paper_model("ResNet", "cadtransformer_resnet")
    yield from metrics()
    with tempfile.TemporaryDirectory() as folder:
        yield from loading(Path(folder))
