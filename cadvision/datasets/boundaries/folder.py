"""Images on disk with BSDS-style or PNG truth."""

import logging
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
from mmengine.dataset import Compose
from mmengine.logging import print_log
from scipy.ndimage import distance_transform_edt
from torch.utils.data import Dataset

from cadvision.errors import CadvisionError
from cadvision.io.readers.image import SUFFIXES, read_image
from cadvision.registry import DATASETS


@DATASETS.register_module()
class BoundaryFolder(Dataset):
    """Gives the pipeline the same keys as :class:`GeneratedShapes`, from these files::

        images/NAME.*                       or images/SPLIT/NAME.*, and likewise below
        truth/NAME.png, bright on a boundary, or groundTruth/NAME.mat as in BSDS500
        clean/NAME.png                      optional; else the image itself
        exact/NAME.npz                      optional distance, corners and segments; else from the truth

    If no image has a truth of its own name, every ``VERSION_NAME`` takes that of ``NAME``.

    Args:
        crop: Side of a random square to cut, for training. Smaller images are mirrored out to it.
    """

    def __init__(
        self,
        data_root: str | Path,
        pipeline: Sequence[dict] = (),
        split: str = "train",
        crop: int | None = None,
    ) -> None:
        self.root, self.crop, self.pipeline = Path(data_root), crop, Compose(pipeline)
        choices = (split, "val", "test") if split != "train" else (split,)
        self.split = next((name for name in choices if (self.root / "images" / name).is_dir()), "")
        folder = self.root / "images" / self.split
        self.images = sorted(p for p in folder.glob("[!.]*") if p.suffix.lower() in SUFFIXES)
        if not self.images:
            raise CadvisionError(f"{folder}: holds no images to {split} on. Put them there or in {split}/.")
        if split not in ("train", self.split):
            message = f"{self.root} has no images/{split}: scoring {folder}, which is then not held out."
            print_log(message, logger="current", level=logging.WARNING)
        shared = not any(self._truth_named(image.stem) for image in self.images)
        self.truths = []
        for image in self.images:
            if not (truth := self._truth_named(image.stem.partition("_")[2] if shared else image.stem)):
                raise CadvisionError(
                    f"{image}: has no truth. Add truth/{image.stem}.png or groundTruth/{image.stem}.mat."
                )
            self.truths.append(truth)

    def _truth_named(self, name: str) -> Path | None:
        places = product(("truth", "groundTruth"), ("png", "mat"))
        paths = (self.root / folder / self.split / f"{name}.{suffix}" for folder, suffix in places)
        return next(filter(Path.is_file, paths), None)

    def __len__(self) -> int:
        return len(self.images)

    def __getitem__(self, index: int) -> Any:
        path, truth = self.images[index], self.truths[index]
        image, boundaries = read_image(path), read_truth(truth)
        if boundaries.shape[1:] != image.shape[:2]:
            raise CadvisionError(f"{truth}: differs in size from {path}. Save both at one size.")
        clean = self.root / "clean" / self.split / f"{truth.stem}.png"
        exact = self.root / "exact" / self.split / f"{truth.stem}.npz"
        rng = np.random.default_rng(np.random.randint(2**31))  # the engine seeds the global generator
        geometry = (
            dict(np.load(exact)) if exact.is_file() else _geometry(boundaries[rng.integers(len(boundaries))])
        )
        sample = {
            "name": path.stem,
            "rng": rng,
            "img": image,
            "gt_clean": read_image(clean) if clean.is_file() else image,
            "gt_boundaries": boundaries,
            **{f"gt_{key}": value for key, value in geometry.items()},
        }
        return self.pipeline(_crop(sample, self.crop) if self.crop else sample)


def read_truth(path: Path) -> np.ndarray:
    """A×H×W booleans, one map for each annotator."""
    if path.suffix == ".png":
        gray = read_image(path).max(2)
        marked = gray > gray.max() / 2
        if marked.mean() > 0.5:
            raise CadvisionError(f"{path}: is mostly bright. Draw boundaries bright on black.")
        return marked[None]
    try:
        return np.stack([one["Boundaries"][0, 0] > 0 for one in scipy.io.loadmat(path)["groundTruth"][0]])
    except (OSError, ValueError, LookupError, TypeError, scipy.io.matlab.MatReadError) as error:
        raise CadvisionError(f"{path}: holds no BSDS groundTruth cell. Save the truth as PNG.") from error


def _geometry(boundary: np.ndarray) -> dict[str, np.ndarray]:
    distance = (
        distance_transform_edt(~boundary) if boundary.any() else np.full(boundary.shape, sum(boundary.shape))
    )
    return {
        "distance": distance.astype(np.float32),
        "corners": np.zeros((0, 2), np.float32),
        "segments": np.zeros(boundary.shape, np.uint8),
    }


def _crop(sample: dict, size: int) -> dict:
    shape = sample["gt_distance"].shape
    top, left = (sample["rng"].integers(max(side - size, 0) + 1) for side in shape)
    rows, columns = np.ix_(
        *(
            np.pad(np.arange(side), (0, size), "symmetric")[start:][:size]
            for side, start in zip(shape, (top, left))
        )
    )
    cropped = {key: sample[key][rows, columns] for key in ("img", "gt_clean", "gt_distance", "gt_segments")}
    cropped["gt_boundaries"] = sample["gt_boundaries"][:, rows, columns]
    cropped["gt_corners"] = sample["gt_corners"] - np.array([left, top], np.float32)
    return sample | cropped
