"""The checkpoints in a run's folder."""

import re
import tempfile
from pathlib import Path
from typing import Any

from mmengine.dist import master_only
from mmengine.hooks import Hook
from mmengine.logging import MessageHub

POINTER = "last_checkpoint"
_REMEMBERED = ("best_ckpt", "best_score", "keep_ckpt_ids")


def numbered_checkpoints(work_dir: Path, unit: str) -> dict[int, Path]:
    """The ``UNIT_N.pth`` files of a folder, in order of N. The unit is ``iter`` or ``epoch``."""
    matches = (re.fullmatch(rf"{unit}_(\d+)\.pth", path.name) for path in work_dir.iterdir())
    return dict(sorted((int(match[1]), work_dir / match[0]) for match in matches if match))


def newest_first(work_dir: Path, epoch_length: int) -> list[Path]:
    """The checkpoints to resume from.

    The pointer file counts only for those under other names, since a kill can leave it a save behind.
    """
    by_step = numbered_checkpoints(work_dir, "iter")
    by_step |= {epoch * epoch_length: path for epoch, path in numbered_checkpoints(work_dir, "epoch").items()}
    if not by_step and (work_dir / POINTER).is_file():
        named = Path((work_dir / POINTER).read_text("utf-8", "replace").strip())
        return [named] if named.is_file() else []
    return [by_step[step] for step in sorted(by_step, reverse=True)]


def bookkeeping(hub: MessageHub) -> dict:
    """What MMEngine's ``CheckpointHook`` remembers of its files and best scores."""
    return {key: value for key, value in hub.runtime_info.items() if key.startswith(_REMEMBERED)}


def restore_bookkeeping(hub: MessageHub, saved: dict, work_dir: Path) -> None:
    """The hook deletes the files that it remembers, so a checkpoint may name only the run's own."""
    own = {path.name: str(path) for path in work_dir.glob("best_*.pth")}
    for key, value in saved.items():
        if key.startswith("best_ckpt"):
            hub.update_info(key, own.get(Path(value).name))
        elif key.startswith(_REMEMBERED):
            hub.update_info(key, list(map(int, value)) if key == "keep_ckpt_ids" else float(value))


class TidyWorkDirHook(Hook):
    """Removes saves that were cut short, and sees that a forgotten ``--resume`` costs no earlier run."""

    priority = "HIGHEST"

    @master_only
    def before_train(self, runner: Any) -> None:
        work_dir = Path(runner.work_dir)
        for cut_short in work_dir.glob(".*.part.pth"):
            cut_short.unlink()
        if runner.iter > 0:
            return
        (work_dir / POINTER).unlink(missing_ok=True)
        earlier = [
            path for unit in ("iter", "epoch") for path in numbered_checkpoints(work_dir, unit).values()
        ]
        if earlier := [*earlier, *work_dir.glob("best_*.pth")]:
            aside = Path(tempfile.mkdtemp(prefix="earlier_run_", dir=work_dir))
            for path in earlier:
                path.rename(aside / path.name)
            runner.logger.warning(f"Starting anew. An earlier run's checkpoints were moved to {aside}.")
