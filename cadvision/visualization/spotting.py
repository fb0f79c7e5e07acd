"""The picture of a spotting sample."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from cadvision.geometry.footprints import footprints, main_body
from cadvision.structures.crop import Crop
from cadvision.structures.drawing import Drawing
from cadvision.structures.samples import SpottingSample
from cadvision.visualization.picture import IGNORED_COLOUR


def compare_drawings(data_sample: SpottingSample) -> np.ndarray:
    """The truth beside the prediction, if there is one, with a box around each symbol."""
    drawings = [data_sample.get(key) for key in ("gt_drawing", "pred_drawing") if key in data_sample]
    figure = Figure((8 * len(drawings), 9), 120, layout="constrained")
    panels = figure.subplots(1, len(drawings), squeeze=False)[0]
    for axes, drawing, title in zip(panels, drawings, ("truth", "prediction")):
        _draw(axes, drawing)
        axes.set_title(title)
    shown = {
        d.classes[label].name: d.classes[label].colour
        for d in drawings
        for label in np.unique(d.label[d.label > 0])
    }
    keys = [Line2D([], [], color=colour, linewidth=3) for colour in shown.values()]
    if keys:
        legend = figure.legend(
            keys, list(shown), loc="outside lower center", ncols=5 * len(drawings), frameon=False
        )
        for text in legend.get_texts():
            text.set_parse_math(False)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.array(canvas.buffer_rgba())[..., :3]


def _draw(axes: Axes, drawing: Drawing) -> None:
    x0, y0, x1, y1 = drawing.frame if isinstance(drawing, Crop) else main_body(drawing)
    tolerance = max(x1 - x0, y1 - y0) / 4000
    colours = np.array([*(entry.colour for entry in drawing.classes.entries), IGNORED_COLOUR])
    segments, owner = drawing.segments(tolerance)
    order = np.argsort(drawing.label[owner], kind="stable")
    symbols = footprints(drawing, tolerance)
    boxes, tints = list(symbols.corners), colours[drawing.label[symbols.first]].tolist()
    axes.add_collection(PolyCollection(boxes, facecolors=tints, edgecolors=tints, alpha=0.15))
    axes.add_collection(
        LineCollection(
            list(segments[order]), colors=colours[drawing.label[owner[order]]].tolist(), linewidths=0.8
        )
    )
    axes.set(
        xlim=(x0, x1), ylim=(y1, y0) if drawing.y_down else (y0, y1), aspect="equal", xticks=[], yticks=[]
    )
