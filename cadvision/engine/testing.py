"""Scoring a checkpoint."""

import json
from pathlib import Path

from mmengine.config import Config

from cadvision.engine.checkpoints import adopt_classes, plain, read_checkpoint
from cadvision.engine.runner import Runner
from cadvision.io.files import whole_file


def score_checkpoint(
    cfg: Config, checkpoint: str, out: str | None = None, show_dir: str | None = None
) -> dict:
    """Run the config's test set, and write the scores to ``metrics.json`` in the work folder and in ``out``."""
    adopt_classes(cfg, read_checkpoint(checkpoint)["meta"])
    cfg.load_from, cfg.resume = checkpoint, False
    runner = Runner.from_cfg(cfg)
    scores = plain(runner.test())
    if runner.rank == 0:
        for folder in filter(None, (cfg.work_dir, out)):
            with whole_file(Path(folder, "metrics.json")) as scratch:
                scratch.write_text(json.dumps(scores, indent=2), encoding="utf-8")
    return scores
