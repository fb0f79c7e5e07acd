"""What the flags of ``train`` and ``test`` do to a config."""

import difflib
import math
from typing import Any

from mmengine.config import Config, DictAction

from cadvision.engine.config import arguments_of, class_of, dicts_in
from cadvision.errors import UsageError
from cadvision.registry import DATASETS, MODELS

# Read by the Runner, though a config need not set them.
OPTIONAL_KEYS = (
    "activation_checkpointing",
    "auto_scale_lr",
    "compile",
    "custom_hooks",
    "device",
    "experiment_name",
    "find_unused_parameters",
    "load_from",
    "model_wrapper_cfg",
    "param_scheduler",
    "sync_bn",
    "work_dir",
)
STEP_COUNTS = ("begin", "end", "T_max", "step_size", "total_steps", "milestones", "periods")


def merge_options(cfg: Config, options: list[str]) -> None:
    """Apply ``KEY=VALUE`` pairs, whose dotted keys reach into the config."""
    known = [*cfg.keys(), *OPTIONAL_KEYS]
    for option in options:
        key, equals, text = option.partition("=")
        if not equals:
            raise UsageError(f"--cfg-options {option}: write it as KEY=VALUE.")
        if (top := key.split(".")[0]) not in known:
            closest = difflib.get_close_matches(top, known, n=1, cutoff=0)[0]
            raise UsageError(
                f"--cfg-options {option}: the config has no key {top!r}. Did you mean {closest!r}?"
            )
        try:
            value = DictAction._parse_iterable(text)
            if isinstance(value, str) and isinstance(old := _look_up(cfg, key), int | float):
                raise UsageError(f"--cfg-options {option}: {value!r} is text. Give a value such as {old}.")
            cfg.merge_from_dict({key: value})
        except (AssertionError, KeyError, TypeError) as error:
            raise UsageError(f"--cfg-options {option}: {error}") from error


def _look_up(node: Any, key: str) -> Any:
    for part in key.split("."):
        if isinstance(node, list | tuple):
            node = {str(index): item for index, item in enumerate(node)}
        node = node.get(part) if isinstance(node, Config | dict) else None
    return node


def set_data_root(cfg: Config, data_root: str) -> None:
    """Read every split from this folder. The model's ``folder_dataset`` replaces one that reads none."""
    for split in ("train", "val", "test"):
        if (loader := cfg.get(f"{split}_dataloader")) is None:
            continue
        holder = loader
        while "dataset" in holder.dataset:  # a wrapper, such as RepeatDataset
            holder = holder.dataset
        if _reads_no_folder(holder.dataset):
            kind = getattr(class_of(cfg.model, MODELS), "folder_dataset", None)
            if kind is None:
                raise UsageError(f"--data-root: {holder.dataset.type} reads no folder. Leave the flag out.")
            holder.dataset = dict(type=kind, split=split, pipeline=holder.dataset.get("pipeline", []))
            if loader.get("sampler"):
                loader.sampler.shuffle = split == "train"
        holder.dataset.data_root = data_root


def _reads_no_folder(dataset: dict) -> bool:
    arguments = arguments_of(dataset, DATASETS)
    passes_on = any(argument.kind is argument.VAR_KEYWORD for argument in arguments.values())
    return bool(arguments) and "data_root" not in arguments and not passes_on


def set_max_iters(cfg: Config, max_iters: int) -> None:
    """Train for ``max_iters`` steps, with the schedule and any curriculum scaled to keep their shape."""
    if cfg.train_cfg.get("max_epochs"):
        raise UsageError("--max-iters: this config counts epochs. Use --cfg-options train_cfg.max_epochs=N.")
    ratio = max_iters / cfg.train_cfg.max_iters
    cfg.train_cfg.max_iters = max_iters
    schedulers = list(dicts_in(cfg.get("param_scheduler")))
    for scheduler in schedulers:
        for key in set(STEP_COUNTS) & set(scheduler):
            least, value = int(key != "begin"), scheduler[key]
            if isinstance(value, list | tuple):
                scheduler[key] = [max(least, round(steps * ratio)) for steps in value]
            else:
                scheduler[key] = max(least, round(value * ratio))
    for stage in dicts_in(cfg.get("custom_hooks")):
        if "begin" in stage:
            stage["begin"] = math.ceil(stage["begin"] * ratio)
    # A warm-up of one step would never leave its starting rate.
    cfg.param_scheduler = [
        s for s in schedulers if s.get("end", max_iters) - s.get("begin", 0) > (not s.get("by_epoch", True))
    ] or None


def drop_pretrained(cfg: Config) -> None:
    cfg.load_from = None
    for part in dicts_in(cfg.model):
        if "pretrained" in part or "pretrained" in arguments_of(part, MODELS):
            part["pretrained"] = None
        if inits := part.get("init_cfg"):
            inits = inits if isinstance(inits, list) else [inits]
            part["init_cfg"] = [init for init in inits if init["type"] != "Pretrained"] or None
