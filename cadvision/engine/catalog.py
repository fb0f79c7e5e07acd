"""The package's configs and weights, and the metafile that describes them. Imports nothing heavy."""

from pathlib import Path

import yaml

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the configs inside the package; a checkout keeps them beside it.
CONFIGS = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"
WEIGHTS = _PACKAGE / "weights"
METAFILE = WEIGHTS / "metafile.yaml"


def config_names() -> list[str]:
    return sorted(path.stem for path in CONFIGS.glob("[!_]*.py"))


def bundled_weights(name: str) -> Path | None:
    path = WEIGHTS / f"{name}.safetensors"
    return path if name in config_names() and path.is_file() else None


def read_metafile() -> dict[str, dict]:
    """Each model's task, summary and data and, if its weights are bundled, seed, compute and scores."""
    return yaml.safe_load(METAFILE.read_text(encoding="utf-8"))


def describe_training(entry: dict) -> str:
    return "{data}, seed {seed}, {steps:,} steps, {cpu_minutes} CPU minutes".format(
        **entry, **entry["compute"]
    )


def describe_scores(entry: dict) -> str:
    """The pooled scores, without those of subsets such as ``PQ_things``."""
    return ", ".join(f"{name} {score:.3f}" for name, score in entry["scores"].items() if "_" not in name)
