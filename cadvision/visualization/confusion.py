"""The confusion matrix as a picture."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from cadvision.io.files import whole_file


def draw_confusion(counts: np.ndarray, names: Sequence[str], path: Path) -> None:
    """Per cent of each true class's primitives, for the classes that occur."""
    present = np.flatnonzero(counts.any(0) | counts.any(1))
    if not len(present):
        return
    shares = (100 * counts / counts.sum(1, keepdims=True).clip(1))[np.ix_(present, present)]
    side = 3 + 0.25 * len(present)
    figure = Figure((side, side))
    axes = figure.add_axes((1.7 / side, 1.7 / side, 1 - 1.9 / side, 1 - 1.9 / side))
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=100)
    for row, column in np.argwhere(shares >= 0.5):
        share = shares[row, column]
        colour = "white" if share > 50 else "black"
        axes.text(column, row, f"{share:.0f}", color=colour, fontsize=7, ha="center", va="center")
    labels = [names[label] for label in present.tolist()]
    axes.set_xticks(range(len(labels)), labels, rotation=90, parse_math=False)
    axes.set_yticks(range(len(labels)), labels, parse_math=False)
    axes.set(xlabel="Predicted", ylabel="True")
    with whole_file(path) as scratch:
        figure.savefig(scratch, dpi=100)
