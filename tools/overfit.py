#!/usr/bin/env python
"""Check that the paper's model learns: fit it, on a pretrained HRNet-W18, to three small tiles."""

import argparse
from pathlib import Path

import numpy as np

from cadvision.datasets.plans.plan import generate_plan
from cadvision.datasets.spotting.transforms import CropDrawing
from cadvision.engine.config import load_config
from cadvision.engine.experiments import score_checkpoint, train
from cadvision.engine.overrides import set_data_root
from cadvision.geometry.groups import dense_ids, group_mean
from cadvision.io.writers.labels import write_labels
from cadvision.models.spotting.grouping import cluster
from cadvision.structures.drawing import Drawing

TILES, TILE_METRES, MAX_PRIMITIVES, STEPS = 3, 4.48, 250, 140


def separable(tile: Drawing) -> bool:
    """Whether perfect offsets would give the true symbols. The paper's bandwidths merge some close ones."""
    symbol, ones = dense_ids(tile.symbol), np.ones(len(tile))
    grouped = cluster(
        tile.classes, tile.label.clip(0), group_mean(tile.midpoints, symbol, ones)[symbol], ones
    )
    return len(set(grouped)) == len(set(tile.symbol))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work-dir", type=Path, default=Path("work_dirs/overfit"))
    work_dir = parser.parse_args().work_dir

    np.random.seed(0)
    for index in range(TILES):
        plan = generate_plan(0, index)
        crops = [CropDrawing(TILE_METRES)({"drawing": plan})["drawing"] for _ in range(40)]
        small = (crop for crop in crops if len(crop) <= MAX_PRIMITIVES and separable(crop))
        write_labels(max(small, key=lambda crop: len(set(crop.symbol))), work_dir / "tiles" / f"{index}.svg")

    cfg = load_config("cadtransformer_hrnet")
    set_data_root(cfg, str(work_dir / "tiles"))
    cfg.merge_from_dict(
        {
            "work_dir": str(work_dir),
            "model.backbone": dict(width=18, pretrained="timm/hrnet_w18.ms_aug_in1k"),
            "train_dataloader": dict(
                batch_size=TILES, num_workers=0, dataset=dict(pipeline=[dict(type="PackDrawing")])
            ),
            "train_cfg": dict(max_iters=STEPS, val_interval=STEPS),
            "optim_wrapper": dict(type="Bf16OptimWrapper", optimizer=dict(lr=3e-4)),
            "default_hooks.checkpoint.save_best": None,
            "param_scheduler": [
                dict(type="LinearLR", by_epoch=False, start_factor=0.1, end=10),
                dict(type="CosineAnnealingLR", by_epoch=False, begin=10),
            ],
        }
    )
    train(cfg)
    scores = score_checkpoint(cfg, str(work_dir / f"iter_{STEPS}.pth"), show_dir=str(work_dir / "pictures"))
    print(f"PQ on the training tiles: {scores['PQ']:.3f}")


if __name__ == "__main__":
    main()
