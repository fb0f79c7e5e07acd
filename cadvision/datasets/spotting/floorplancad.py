"""FloorPlanCAD, and any other folder of SVGs labelled in its manner."""

import glob
import logging
import re
from collections import Counter
from pathlib import Path
from typing import Any

from mmengine.dataset import BaseDataset
from mmengine.logging import print_log

from cadvision.errors import CadvisionError, UsageError
from cadvision.io.readers.svg import read_svg
from cadvision.registry import DATASETS
from cadvision.structures.classes import FLOORPLANCAD

SPLITS = ("train", "val", "test")
HOLD_OUT_EVERY = 10
_WAYS_ON = (
    "Fetch FloorPlanCAD with `cadvision download floorplancad`, or make data with "
    "`cadvision generate plans --count 100 --out DIR` or `cadvision label` and pass `--data-root DIR`."
)


@DATASETS.register_module()
class FloorPlanCADDataset(BaseDataset):
    """Reads either release straight from its SVGs, and hands ``drawing`` and ``name`` to the pipeline.

    Files are found at any depth. A folder called ``train``, ``val`` or ``test`` (or ``train-00`` …) puts its
    files in that split; ``choose_files`` says what stands in for a missing one. Files may carry their own
    class table, which becomes ``metainfo["classes"]``. Other arguments are ``BaseDataset``'s.
    """

    def __init__(self, data_root: str, split: str = "train", **kwargs: Any) -> None:
        if split not in SPLITS:
            raise UsageError(f"There is no split {split!r}. Use one of {', '.join(SPLITS)}.")
        self.root = Path(data_root)
        self.files = choose_files(self.root, split)
        paths = (self.root / file for file in self.files)
        example = next((path for path in paths if re.search(rb"semantic(Id|-id)", path.read_bytes())), None)
        if example is None:
            raise CadvisionError(
                f"{self.root}: holds no labelled SVG files for the {split} split. {_WAYS_ON}"
            )
        self.example, self.classes = example, read_svg(example).drawing.classes
        metainfo = {} if self.classes == FLOORPLANCAD else {"classes": self.classes.to_plain()}
        super().__init__(data_root=str(data_root), metainfo=metainfo, **kwargs)

    def load_data_list(self) -> list[dict]:
        # The second release repeats names across its archives.
        uses = Counter(file.stem for file in self.files)
        return [
            {
                "path": self.root / file,
                "name": file.stem if uses[file.stem] == 1 else "-".join(file.with_suffix("").parts),
            }
            for file in self.files
        ]

    def prepare_data(self, idx: int) -> Any:
        entry = self.get_data_info(idx)
        drawing = read_svg(entry["path"]).drawing
        if drawing.metres_per_unit is None:
            raise CadvisionError(
                f"{entry['path']}: has no labels and no known scale. Move it out of the folder."
            )
        if drawing.classes.names != self.classes.names:
            raise CadvisionError(
                f"{entry['path']}: has other classes than {self.example}. Label both with the same rules."
            )
        return self.pipeline({"drawing": drawing, "name": entry["name"]})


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
    """Sorted, through links to folders, and without hidden files such as the twins in a macOS archive."""
    paths = glob.glob("**/*.[sS][vV][gG]", root_dir=root, recursive=True)
    return sorted(Path(path) for path in paths if not path.endswith(".spotted.svg"))
