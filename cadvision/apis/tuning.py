"""Fine-tuning that is measured against the weights that it started from."""

import copy
import json
import shutil
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from mmengine.config import Config
from mmengine.dist import master_only
from mmengine.hooks import Hook

from cadvision.datasets.spotting.generated import GeneratedPlans
from cadvision.datasets.spotting.tuning import TuningDrawings, in_classes
from cadvision.engine.checkpoints import adopt_classes, load_weights, read_checkpoint
from cadvision.evaluation.spotting.panoptic import PanopticMetric, quality
from cadvision.evaluation.spotting.segments import primitive_weights
from cadvision.evaluation.spotting.semantic import SemanticF1Metric, f1_scores
from cadvision.io.files import whole_file
from cadvision.registry import HOOKS, MODELS
from cadvision.structures.classes import BACKGROUND, IGNORE
from cadvision.structures.drawing import Drawing

BEST, REPORT = "best_tuned.pth", "tuning.json"
OWN, SILENT, GENERATED = "your labels", "your ignored lines", "generated plans"
_NEW_ROW_LENGTH = 0.01
_NOTABLE_LOSS, _NOTABLE_CLASS_LOSS = 0.02, 0.1
_LEAST_CLASS_WEIGHT = 50
"""Of its true primitives: a handful of doors, under which a class's F1 is noise."""


@HOOKS.register_module()
class TuningHook(Hook):
    """Keeps ``load_from`` as the teacher of a ``TuningDrawings``, and as the score to beat.

    The start is validated before the first step, so a later best checkpoint is one that beat it. At the end,
    that one is copied to ``BEST``, and the scores before and after go into ``REPORT``.

    Args:
        generated: The arguments of the ``GeneratedPlans`` on which forgetting is measured.
    """

    priority = "LOWEST"

    def __init__(self, generated: dict[str, Any]) -> None:
        self.generated = GeneratedPlans(**generated)
        self.start: Any = None

    def before_train(self, runner: Any) -> None:
        if not runner.cfg.get("load_from"):
            return
        self.start = _model(runner.cfg, runner.cfg.load_from)
        if isinstance(drawings := runner.train_dataloader.dataset.dataset, TuningDrawings):
            drawings.teacher = self.start.spot
        if runner.iter == 0:
            _loosen_new_classes(runner.bare_model, self.start.classes.names)
        if runner.iter == 0 and runner.val_loop:
            runner.logger.info("Scoring the starting weights")
            runner.val_loop.run()

    def before_train_iter(self, runner: Any, batch_idx: int, data_batch: Any = None) -> None:
        """Batch statistics stay the start's. Those of a few drawings would shift every other's features."""
        for module in runner.model.modules() if self.start else ():
            if isinstance(module, torch.nn.BatchNorm2d | torch.nn.SyncBatchNorm):
                module.eval()

    @master_only
    def after_train(self, runner: Any) -> None:
        own = runner.val_loop and runner.val_dataloader.dataset.dataset
        if self.start is None or not isinstance(own, TuningDrawings):
            return
        work_dir = Path(runner.work_dir)
        best = next((p for p in work_dir.glob("best_*_iter_*.pth") if not p.stem.endswith("_iter_0")), None)
        tuned = _model(runner.cfg, best).to(runner.device) if best else runner.bare_model.eval()
        scores = self._scores(own, self.start.to(runner.device), tuned)
        before, after = (scores[OWN][when]["PQ"] for when in ("before", "after"))
        won = best if after > before else None
        if won:
            with whole_file(work_dir / BEST) as scratch:
                shutil.copyfile(won, scratch)
        else:
            (work_dir / BEST).unlink(missing_ok=True)

        warnings = _losses(scores)
        if dropped := [name for name in self.start.classes.names if name not in tuned.classes.names]:
            warnings.append(
                f"The tuned model lacks {len(dropped)} of the start's classes, such as {dropped[0]}."
            )
        if set(own.files) & set(getattr(runner.train_dataloader.dataset.dataset, "files", ())):
            warnings.append("Your labels were scored on drawings that were trained on. Put others in val/.")
        with whole_file(work_dir / REPORT) as scratch:
            content = dict(best=won and won.name, scores=scores, warnings=warnings)
            scratch.write_text(json.dumps(content, indent=2), encoding="utf-8")

        runner.logger.info(_table(scores, best.name if best else "the last step"))
        for warning in warnings:
            runner.logger.warning(warning)
        if won:
            runner.logger.info(f"The best checkpoint is {won.name}. Use --weights {work_dir / BEST}")
        else:
            runner.logger.warning("No checkpoint beat the starting weights on your labels. Keep using those.")

    def _scores(self, own: TuningDrawings, start: Any, tuned: Any) -> dict[str, dict[str, dict]]:
        """On ignored lines the start's answers are the truth, so what is lost there is what has changed."""
        tallies: dict[str, dict[str, list]] = defaultdict(lambda: defaultdict(list))
        for name, count in ((OWN, len(own)), (GENERATED, len(self.generated))):
            for index in range(count):
                truth = own.labelled(index) if name == OWN else self.generated[index]["drawing"]
                truth, answers = in_classes(truth, own.classes), start.spot(truth)
                found = dict(before=answers, after=tuned.spot(truth))
                truths = {name: truth}
                if name == OWN and (silent := truth.label == IGNORE).any():
                    answers = answers.replace(label=np.where(silent, answers.label, IGNORE))
                    truths[SILENT] = in_classes(answers, own.classes)
                for when, drawing in found.items():
                    for key, true in truths.items():
                        tallies[key][when].append(_tally(true, in_classes(drawing, own.classes, BACKGROUND)))
        return {
            key: {when: _figures(rows, own.classes.names) for when, rows in tallies[key].items()}
            for key in (OWN, SILENT, GENERATED)
            if key in tallies
        }


def _model(cfg: Config, weights: str | Path) -> Any:
    """With the classes of the weights, and on the CPU, where a loader's workers can use it."""
    cfg, checkpoint = copy.deepcopy(cfg), read_checkpoint(weights)
    adopt_classes(cfg, checkpoint["meta"])
    model = MODELS.build(cfg.model)
    load_weights(model, checkpoint, weights)
    return model.eval()


@torch.no_grad()
def _loosen_new_classes(model: Any, known: tuple[str, ...]) -> None:
    """Only a row's direction counts, so a short row turns fast at a rate that leaves the known ones be."""
    new = [label for label, name in enumerate(model.classes.names) if name not in known]
    for key in model.class_tensors:
        model.get_parameter(key)[new] *= _NEW_ROW_LENGTH


def _tally(truth: Drawing, found: Drawing) -> tuple[np.ndarray, ...]:
    counted = truth.label != IGNORE
    pair = truth.take(counted), found.take(counted)
    weights = np.bincount(pair[0].label, primitive_weights(pair[0]), len(truth.classes))
    return PanopticMetric().compare(*pair), SemanticF1Metric().compare(*pair), weights


def _figures(tallies: list[tuple[np.ndarray, ...]], names: tuple[str, ...]) -> dict[str, Any]:
    symbols, primitives, weights = (np.sum(part, 0) for part in zip(*tallies))
    by_class = {
        name: f1_scores(primitives[..., label])["wF1"]
        for label, name in enumerate(names)
        if label and weights[label] >= _LEAST_CLASS_WEIGHT
    }
    pooled = f1_scores(primitives[..., 1:].sum(-1))["wF1"]
    return dict(PQ=quality(*symbols.sum(1))["PQ"], wF1=pooled, wF1_by_class=by_class)


def _losses(scores: dict[str, dict[str, dict]]) -> list[str]:
    warnings = []
    for name, both in scores.items():
        before, after = both["before"], both["after"]
        falls = [("wF1", before["wF1"], after["wF1"])] * (before["wF1"] - after["wF1"] > _NOTABLE_LOSS)
        falls += [
            (kind, was, now)
            for kind, was in before["wF1_by_class"].items()
            if was - (now := after["wF1_by_class"][kind]) > _NOTABLE_CLASS_LOSS
        ]
        if falls:
            listed = ", ".join(f"{what} from {was:.2f} to {now:.2f}" for what, was, now in falls)
            warnings.append(f"{'Changed' if name == SILENT else 'Worse'} on {name}: {listed}.")
    return warnings


def _table(scores: dict[str, dict[str, dict]], after: str) -> str:
    columns = [(key, when) for key in ("PQ", "wF1") for when in ("before", "after")]
    lines = [" " * len(SILENT) + "".join(f"{key} {when}".rjust(12) for key, when in columns)]
    for name, both in scores.items():
        lines.append(name.ljust(len(SILENT)) + "".join(f"{both[when][key]:12.3f}" for key, when in columns))
    return "\n".join([f"The starting weights against {after}:", *lines])
