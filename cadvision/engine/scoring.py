"""Scoring predictions that are on disk, with no model."""

from pathlib import Path

from mmengine.config import Config
from mmengine.evaluator import Evaluator
from mmengine.logging import MMLogger

from cadvision.engine.checkpoints import plain
from cadvision.engine.config import building
from cadvision.engine.experiments import check_writable, run_name, write_scores
from cadvision.engine.outputs import sample_name
from cadvision.engine.seeding import SeededDataset
from cadvision.evaluation.predictions import load_prediction
from cadvision.registry import DATASETS


def score_predictions(cfg: Config, predictions: Path, out: Path | None = None) -> dict:
    """The config's test metrics on its test set. ``out`` gets ``metrics.json``, the log and its plots."""
    if out:
        check_writable(out, "--out")
    MMLogger.get_instance(run_name(cfg), log_file=out and str(out / "score.log"))
    with building(cfg):
        dataset = SeededDataset(DATASETS.build(cfg.test_dataloader.dataset))
        evaluator = Evaluator(cfg.test_evaluator)
        evaluator.dataset_meta = dataset.metainfo
        for index in range(len(dataset)):
            sample = dataset[index]["data_samples"]
            load_prediction(sample, predictions / sample_name(sample, index))
            evaluator.process([sample])
        scores = plain(evaluator.evaluate(len(dataset)))
    if out:
        write_scores(scores, out)
    return scores
