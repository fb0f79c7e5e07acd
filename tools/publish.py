#!/usr/bin/env python
"""Make a checkpoint the bundled weights of its config, and update the metafile and docs/models.md."""

import argparse
import re
import sys
import tempfile
from pathlib import Path

import yaml

from cadvision.apis.zoo import get_model, load_config
from cadvision.engine import catalog
from cadvision.engine.checkpoints import read_checkpoint, write_safetensors
from cadvision.engine.experiments import score_checkpoint
from cadvision.errors import CadvisionError
from cadvision.io.files import whole_file

MAX_BYTES = 8_000_000
MODELS_PAGE = Path(__file__).parents[1] / "docs" / "models.md"


def export(config: str, checkpoint: dict, path: Path, max_bytes: float) -> None:
    """Write the weights alone: in fp32 if they fit, or else with the kernels and matrices in fp16."""
    weights = checkpoint["state_dict"]
    meta = {
        key: checkpoint["meta"][key] for key in ("seed", "compute", "classes") if key in checkpoint["meta"]
    }
    write_safetensors(weights, meta, path)
    if path.stat().st_size > max_bytes:
        halved = {key: w.half() if w.ndim > 1 and w.is_floating_point() else w for key, w in weights.items()}
        write_safetensors(halved, meta, path)
    if path.stat().st_size > max_bytes:
        raise CadvisionError(f"{config}: the weights exceed {max_bytes:,} bytes even in fp16. Use --out.")


def bundle(config: str, checkpoint: dict) -> None:
    """The scores recorded are those of the published file itself, on the config's test set."""
    cfg, entries = load_config(config), catalog.read_metafile()
    name, meta = Path(cfg.filename).stem, checkpoint["meta"]
    if name not in entries or "compute" not in meta:
        raise CadvisionError(
            f"{config}: only a model in the metafile, trained by tools/train.py, is bundled. Use --out."
        )
    target = catalog.WEIGHTS / f"{name}.safetensors"
    with whole_file(target) as scratch, tempfile.TemporaryDirectory() as cfg.work_dir:
        export(config, checkpoint, scratch, MAX_BYTES)
        scores = score_checkpoint(cfg, str(scratch))
    entries[name] |= {
        "config": f"configs/{name}.py",
        "megabytes": round(target.stat().st_size / 1e6, 1),
        "seed": meta["seed"],
        "compute": {
            "steps": meta["compute"]["steps"],
            "cpu_minutes": round(meta["compute"]["cpu_seconds"] / 60),
        },
        "scores": {key: round(value, 4) for key, value in scores.items() if isinstance(value, float)},
    }
    with whole_file(catalog.METAFILE) as scratch:
        scratch.write_text(yaml.safe_dump(entries, sort_keys=False, width=120), encoding="utf-8")
    page = re.sub(
        r"(?m)^\| Model \|.*\n(\|.*\n)*", models_table(entries), MODELS_PAGE.read_text("utf-8"), count=1
    )
    with whole_file(MODELS_PAGE) as scratch:
        scratch.write_text(page, encoding="utf-8")


def models_table(entries: dict[str, dict]) -> str:
    rows = [["Model", "What", "Bundled weights", "Scores"], ["---"] * 4]
    for name, entry in entries.items():
        trained = ["none", ""]
        if "compute" in entry:
            trained = [
                f"{entry['megabytes']} MB; {catalog.describe_training(entry)}",
                catalog.describe_scores(entry),
            ]
        rows.append([f"`{name}`", entry["summary"], *trained])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config")
    parser.add_argument("checkpoint")
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="only write the weights, to FILE.safetensors"
    )
    args = parser.parse_args(argv)
    try:
        get_model(args.config, args.checkpoint)  # refuses weights that do not fit
        checkpoint = read_checkpoint(args.checkpoint)
        if args.out:
            export(args.config, checkpoint, args.out.with_suffix(".safetensors"), float("inf"))
        else:
            bundle(args.config, checkpoint)
    except CadvisionError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
