"""Kaleidoshapes as files, in the layout that :class:`BoundaryFolder` reads."""

from pathlib import Path

import numpy as np

from cadvision.datasets.boundaries.kaleidoshapes import Kaleidoshapes
from cadvision.datasets.boundaries.noise import AddNoise
from cadvision.io.files import whole_file
from cadvision.io.writers.png import write_png


def write_shapes(count: int, seed: int, out: str | Path) -> None:
    """Write ``count`` noisy 125×125 crops with their clean images and truth."""
    out, shapes, add_noise = Path(out), Kaleidoshapes(length=count, seed=seed), AddNoise()
    for index in range(count):
        sample = add_noise(shapes[index])
        name = f"{seed}-{sample['name']}"  # sets of several seeds can share a folder
        with whole_file(out / "exact" / f"{name}.npz") as scratch:
            np.savez(scratch, **{key: sample[f"gt_{key}"] for key in ("distance", "corners", "segments")})
        write_png(out / "truth" / f"{name}.png", sample["gt_boundaries"][0])
        write_png(out / "clean" / f"{name}.png", sample["gt_clean"])
        write_png(out / "images" / f"{name}.png", sample["img"])  # last, so that no image lacks its truth
