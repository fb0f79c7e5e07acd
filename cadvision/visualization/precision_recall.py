"""The precision-recall plot of the boundary F-score."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from cadvision.io.files import whole_file


def draw_precision_recall(
    recall: np.ndarray, precision: np.ndarray, scores: dict[str, float], path: Path
) -> None:
    """The curve over lines of equal F."""
    figure = Figure(figsize=(5, 5), layout="constrained")
    axes = figure.subplots()
    steps = np.linspace(0.01, 1, 100)
    f_scores = 2 * steps * steps[:, None] / (steps + steps[:, None])
    axes.clabel(axes.contour(steps, steps, f_scores, np.arange(1, 10) / 10, colors="0.75", linewidths=0.6))
    axes.plot(recall, precision, marker=".")
    title = "   ".join(f"{name} {value:.3f}" for name, value in scores.items())
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1), title=title)
    with whole_file(path) as scratch:
        figure.savefig(scratch, dpi=120)
