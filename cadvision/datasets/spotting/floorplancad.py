"""FloorPlanCAD, and any other folder of SVGs labelled in its manner."""

import glob
import json
import logging
import re
from collections import Counter
from pathlib import Path
from typing import Any

from mmengine.dataset import BaseDataset
from mmengine.logging import print_log

from cadvision.errors import CadvisionError, UsageError
from cadvision.io.svg import read_svg
from cadvision.registry import DATASETS
from cadvision.structures.classes import FLOORPLANCAD, ClassTable

SPLITS = ("train", "val", "test")
HOLD_OUT_EVERY = 10
_WAYS_ON = (
    "Fetch FloorPlanCAD with `cadvision download floorplancad`, or make plans with "
    "`cadvision generate plans --count 100 --out DIR` and pass `--data-root DIR`."
)


@DATASETS.register_module()
class FloorPlanCADDataset(BaseDataset):
    """Reads either release straight from its SVGs, and hands ``drawing`` and ``name`` to the pipeline.

    Files are found at any depth. A folder called ``train``, ``val`` or ``test`` (or ``train-00`` and the like)
    puts its files in that split; ``choose_files`` says what stands in for a missing one. A ``classes.json``
    in ``data_root`` replaces FloorPlanCAD's class table. Other arguments are ``BaseDataset``'s.
    """

    def __init__(self, data_root: str, split: str = "train", **kwargs: Any) -> None:
        if split not in SPLITS:
            raise UsageError(f"There is no split {split!r}. Use one of {', '.join(SPLITS)}.")
        self.root, self.split = Path(data_root), split
        self.classes = read_class_table(self.root / "classes.json")
        metainfo = {} if self.classes == FLOORPLANCAD else {"classes": self.classes.to_plain()}
        super().__init__(data_root=str(data_root), metainfo=metainfo, **kwargs)

    def load_data_list(self) -> list[dict]:
        files = choose_files(self.root, self.split)
        if not any(re.search(rb"semantic(Id|-id)", (self.root / file).read_bytes()) for file in files):
            raise CadvisionError(
                f"{self.root}: holds no labelled SVG files for the {self.split} split. {_WAYS_ON}"
            )
        # The second release repeats names across its archives.
        uses = Counter(file.stem for file in files)
        names = (
            file.stem if uses[file.stem] == 1 else "-".join(file.with_suffix("").parts) for file in files
        )
        return [{"path": self.root / file, "name": name} for file, name in zip(files, names)]

    def prepare_data(self, idx: int) -> Any:
        entry = self.get_data_info(idx)
        drawing = read_svg(entry["path"])
        return self.pipeline({"drawing": drawing.replace(classes=self.classes), "name": entry["name"]})


def read_class_table(path: Path) -> ClassTable:
    if not path.is_file():
        return FLOORPLANCAD
    try:
        return ClassTable.from_plain(json.loads(path.read_bytes()))
    except (TypeError, ValueError) as error:
        raise CadvisionError(
            f"{path}: is not a class table ({error}). Run `cadvision label` again."
        ) from error


def choose_files(root: Path, split: str) -> list[Path]:
    """A split's files, relative to ``root``.

    Without a ``train`` folder, the files outside any split are for training. Without a ``val`` folder, every
    tenth training file is held out. Without a ``test`` folder, a folder that has splits is tested on its
    validation files, and one that has none on all of its files.
    """
    found: dict[str | None, list[Path]] = {key: [] for key in (*SPLITS, None)}
    for file in find_svgs(root):
        folders = (
            re.fullmatch(r"(train|val|test)(ing|idation)?([-_]?\d+)?", part.lower()) for part in file.parts
        )
        found[next((match[1] for match in folders if match), None)].append(file)
    train = found["train"] or found[None]
    held_out = [] if found["val"] else train[HOLD_OUT_EVERY - 1 :: HOLD_OUT_EVERY]
    if split == "train":
        return sorted(set(train) - set(held_out))
    unsplit_test = split == "test" and not (found["train"] or found["val"])
    if files := found[split] or ([] if unsplit_test else found["val"] or held_out):
        return files
    if train:
        message = (
            f"{root} has no {split} folder: scoring all {len(train)} files, which training there also reads."
        )
        print_log(message, logger="current", level=logging.WARNING)
    return train


def find_svgs(root: Path) -> list[Path]:
    """Sorted, and through links to folders. Hidden files, such as the twins in a macOS archive, are left out."""
    paths = glob.glob("**/*.[sS][vV][gG]", root_dir=root, recursive=True)
    return sorted(Path(path) for path in paths if not path.endswith(".spotted.svg"))
